"""The paragraphs of a transcript that nobody speaks, and which of them change the scene."""

import re

from castlink.text.scripts.conventions import is_act_title, is_scene_heading, is_transition
from castlink.text.scripts.lines import Piece, plain
from castlink.text.scripts.transcript.labels import CREDIT

SCENE_TAG = re.compile(
    r"[\[(\s]{0,5}(?:(?:new )?scene|setting|location|lieu|lugar|ort|место|地点|场景|場所|장소)"
    r"\s{0,3}(?:[:：;–—-]|[\])]?$)",
    re.IGNORECASE,
)

_BYLINE = re.compile(r"(?i)(?:written|directed|transcribed|created|teleplay|story) by\b|(?:special )?guest star")
_CLOSE_SHOT = r"(?! (?:a |an )?(?:extreme )?(?:close|tight|long |wide|reverse))"
_CUT = (
    r"(?:(?:we|quick|smash|jump|hard|camera|scene) )?"
    rf"(?:(?:cuts?|dissolves?|switch(?:es)?) (?:back )?to|fades? (?:in|up|to))\b{_CLOSE_SHOT}"
)
_CUT_WITHIN = re.compile(rf"(?:(?<=[.!?\"”])\s+)(?={_CUT})", re.IGNORECASE)
_NEW_PLACE_OR_TIME = re.compile(
    rf"""[\[(\s]*(?:{_CUT.replace(" ", "[ ]")}|time[ ](?:shift|lapse|passes|jump|skip)|meanwhile|elsewhere|flash[ ]?back
    |(?:\w+[ ]){{0,3}}later\s*(?:[,.:\])]|$|that|in|at)|the[ ]next[ ](?:day|morning|night)|back[ ](?:at|in)[ ]
    |(?:ex|in)terior\b|(?:next|new)[ ]scene|(?:the[ ])?scene[ ](?:changes|shifts|opens|switches))""",
    re.IGNORECASE | re.VERBOSE,
)
_INTERRUPTION = re.compile(
    r"""\W*(?:(?:opening|closing|end(?:ing)?|main)\ )?(?:credits?|titles|title\ sequence|theme(?:\ song)?)
    (?:\ sequence|\ roll)?\W*$
    |\W*(?:commercial(?:s|\ break)?|ad\ break|intermission|act\ drop)\W*$|([-=_*~\#])(?:\ ?\1){2,}$""",
    re.IGNORECASE | re.VERBOSE,
)


def is_marker(text: str) -> bool:
    """Whether a line is a heading or another mark between scenes, and so never continues the line above."""
    bare = text.strip("[]() ")
    by_convention = is_scene_heading(bare) or is_act_title(bare) or is_transition(bare)
    return (by_convention and not bare[0].islower()) or bool(SCENE_TAG.match(text) or _INTERRUPTION.match(text[:100]))


def cut_direction(masked: str, begin: int, end: int, is_title: bool) -> list[Piece]:
    """The pieces of a paragraph that has no speaker."""
    text = plain(masked[begin:end])
    bare = text.strip("[]() ")
    if _INTERRUPTION.match(text[:100]):
        return [Piece("other", begin, end, opens_scene=True)]
    if is_title or SCENE_TAG.match(text) or is_scene_heading(bare) or is_act_title(bare):
        return [Piece("heading", begin, end, opens_scene=True)]
    if is_credit(bare):
        return [Piece("other", begin, end)]
    cuts = [cut.end() for cut in _CUT_WITHIN.finditer(masked, begin, end)]
    return [_described(masked, start, stop) for start, stop in zip([begin, *cuts], [*cuts, end], strict=True)]


def is_credit(text: str) -> bool:
    role, colon, _ = text[:60].partition(":")
    return bool(_BYLINE.match(text) or (colon and CREDIT.match(role.strip())))


def changes_scene(text: str) -> bool:
    return bool(_NEW_PLACE_OR_TIME.match(text[:100]) or SCENE_TAG.match(text))


def _described(masked: str, begin: int, end: int) -> Piece:
    text = plain(masked[begin:end])
    bare = text.strip("[]() ")
    if is_transition(bare) or is_transition(bare.rstrip(".") + ":"):
        return Piece("transition", begin, end, opens_scene=changes_scene(text))
    return Piece("description", begin, end, opens_scene=changes_scene(text))
