"""From material and corrections to a result."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import TypeVar

from threadpoolctl import ThreadpoolController

from castlink.corrections import Correction
from castlink.dialogue import Line, Scene
from castlink.footage import Shot
from castlink.naming import rounding
from castlink.naming.beliefs import Beliefs
from castlink.naming.episode import Episode
from castlink.naming.methods import find_method, solve_episode
from castlink.naming.mixture import Memory, Mixture
from castlink.pipeline.correcting import corrected, describe
from castlink.pipeline.material import Material
from castlink.result import Passage, Result, TimedScript
from castlink.span import Span

Timed = TypeVar("Timed", Line, Scene, Shot, Span)

NO_DIALOGUE = "There is no dialogue to go on, so faces are grouped but not named. Give --subtitles or --gallery."
MORE = "Give --script for more."


@dataclass(frozen=True, slots=True, eq=False)
class Solution:
    episode: Episode
    beliefs: Beliefs
    result: Result
    misfits: tuple[str, ...]  # the corrections that fit nothing, in words


def solve_material(
    material: Material, corrections: Sequence[Correction] = (), memory: Memory | None = None
) -> Solution:
    """With a `memory`, which must be of this material alone, the next correction repeats less."""
    method = find_method(material.method)
    if isinstance(method, Mixture):
        method = replace(method, memory=memory)
    episode, unplaced = corrected(material, corrections)
    misfits = tuple(f"This correction is kept, but no longer fits: {describe(misfit)}." for misfit in unplaced)
    with _thread_pools().limit(limits=1):  # The matrices are small, and sums must not depend on the number of cores.
        beliefs, lines = solve_episode(episode, method)
    tracks = rounding.named_tracks(episode, beliefs)
    result = Result(
        title=material.title,
        cast=episode.cast.people,
        scenes=tuple(map(_to_milliseconds, episode.dialogue.scenes or material.scenes)),
        shots=tuple(map(_to_milliseconds, episode.footage.shots)),
        tracks=tracks,
        lines=tuple(replace(_to_milliseconds(line), confidence=round(line.confidence, 4)) for line in lines),
        mentions=rounding.named_mentions(episode, beliefs, tracks),
        ambiguity=rounding.ambiguity_network(episode, tracks),
        script=_timed_script(episode),
        sources=material.sources,
        media=material.media,
        window=material.window,
        method=material.method,
        models=material.models,
        notes=material.notes + _gaps(material) + misfits,
    )
    return Solution(episode, beliefs, result, misfits)


def _to_milliseconds(item: Timed) -> Timed:
    return replace(item, start=round(float(item.start), 3), end=round(float(item.end), 3))


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


def _gaps(material: Material) -> tuple[str, ...]:
    """What the names rest on, when that is less than a script and subtitles."""
    lines = material.dialogue.lines
    if material.script and (lines or material.script.form == "captions"):
        return ()
    if material.gallery or any(line.speaker for line in lines):
        return ()
    if lines:
        if not (spoken := len(material.dialogue.references)):
            return (f"There is no script, and no name was found in the dialogue. {MORE}",)
        return (f"There is no script, so names rest on the {spoken} times that the dialogue speaks one. {MORE}",)
    return (NO_DIALOGUE,) if material.footage.tracks else ()


def _timed_script(episode: Episode) -> TimedScript | None:
    if not episode.script:
        return None
    passages = []
    for index, element in enumerate(episode.script.elements):
        window, speaker = episode.window(index), episode.name_at(episode.column(element.speaker))
        window = window and _to_milliseconds(window)
        start, end = (window.start, window.end) if window else (None, None)
        passages.append(Passage(element.type, element.span, speaker, start, end))
    return TimedScript(episode.script.text, tuple(passages), round(episode.dialogue.matched, 4))
