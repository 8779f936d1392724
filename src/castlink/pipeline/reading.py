"""A script on its own: its cast, and whom its mentions mean."""

from castlink.cast import Cast
from castlink.dialogue import Dialogue
from castlink.pipeline.material import Material
from castlink.pipeline.solving import solve_material
from castlink.result import NamedMention
from castlink.script import Script
from castlink.text.mentions import find_mentions


def resolve_script(script: Script) -> tuple[Cast, tuple[NamedMention, ...]]:
    material = Material(script=script, dialogue=Dialogue(script.cast, ()), mentions=find_mentions(script))
    result = solve_material(material).result
    return Cast(result.cast), result.mentions
