"""Corrections that need the paragraphs around a line, or the whole script."""

import re
from collections import Counter
from itertools import pairwise, takewhile

from castlink.script import ElementType
from castlink.text.scripts.conventions import cue_name, has_cue_extension
from castlink.text.scripts.lines import Line, Piece, plain
from castlink.text.scripts.places import is_place

RARE = 2  # speeches; a cue with more is a speaker, however odd its name
DESCRIPTION_WIDTH = 1.6  # in widths of a speech: 60 characters against 35

_FIRST_OR_SECOND_PERSON = re.compile(r"\b(?:I|[Mm]y|me|[Yy]our?)\b")
# Directions and the starts of sentences, which a line in capitals may be as well as a cue.
_NO_NAME = re.compile(
    r"""^(?:INTERCUT|MONTAGE|FLASHBACK|CONTINU|(?:OPENING\ |END\ )?CREDITS)|\b(?:INT|EXT)\.|\bP\ A\ G\ E\b
    |^(?:\S+\ ){3}\S+\.\ (?:\S+\ ){3}
    |^(?:DAY|NIGHT|LATER|AND|OR|BUT|THEN|WHEN|OUR|OKAY)$|^(?:I|WE|IT['’]S|WITH|TO|THROUGH)\ \w{2}""",
    re.VERBOSE | re.IGNORECASE,
)
_DETERMINED = re.compile(r"THE |\w+['’]S ")
_NO_SURNAME = re.compile(r"\b(?:ROOM|HALLWAY|CORRIDOR|LOBBY|KITCHEN|APARTMENT|BASEMENT|GARAGE)$", re.IGNORECASE)


def correct_in_context(pieces: list[Piece], masked: str) -> list[Piece]:
    texts = [plain(masked[piece.begin : piece.end]) for piece in pieces]
    types = [piece.type for piece in pieces]
    cues = Counter(cue_name(text) or text for text, kind in zip(texts, types, strict=True) if kind == "speaker")
    corrected = list(pieces)
    for index, (piece, text) in enumerate(zip(pieces, texts, strict=True)):
        if piece.type == "speaker" and (uses := cues[name := cue_name(text) or text]) <= RARE:
            under = list(takewhile(lambda at: types[at] in ("speech", "parenthetical"), range(index + 1, len(pieces))))
            is_room = (_DETERMINED.match(text) or _NO_SURNAME.search(name)) and is_place(name)  # HALL may be a name
            is_nobody = (is_room or _NO_NAME.search(name)) and not has_cue_extension(text)
            for at in [index, *under] if is_nobody or (uses == 1 and all(_is_sign(texts[at]) for at in under)) else ():
                corrected[at] = pieces[at]._replace(type="description")
    over_speech = False
    for index in reversed(range(len(pieces))):  # Transcribers put what happens between speeches in square brackets.
        if types[index] != "parenthetical":
            over_speech = types[index] == "speech"
        elif not over_speech and texts[index].startswith("[") and index and types[index - 1] != "speaker":
            corrected[index] = pieces[index]._replace(type="description")
    return corrected


def with_resumed_speeches(lines: list[Line], types: list[ElementType]) -> list[ElementType]:
    """Some books let a speech go on under a description, with no new cue. Without margins, only its words show it."""
    spoken = [line for line, kind in zip(lines, types, strict=True) if kind == "speech"]
    if not spoken or any(line.indent for line in spoken):
        return types
    width = sorted(len(line.text) for line in spoken)[len(spoken) * 99 // 100]
    starts = [at for at, line in enumerate(lines) if not at or line.gap or types[at] != types[at - 1]]
    types = list(types)
    for start, stop in pairwise([*starts, len(lines)]):
        if start and types[start] == "description" and types[start - 1] == "speech" and lines[start].gap:
            narrow = max((at + 1 for at in range(start, stop) if len(lines[at].text) > width), default=start + 1)
            ends = [at for at in range(narrow, stop) if _ends_paragraph(lines[at - 1], lines[at], width)]
            voiced = [at for at in range(narrow, stop) if _FIRST_OR_SECOND_PERSON.search(lines[at].text)]
            resumes = max((at for at in ends if voiced and at <= voiced[0]), default=stop)
            types[resumes:stop] = ["speech"] * (stop - resumes)
    return types


def _ends_paragraph(line: Line, below: Line, speech_width: int) -> bool:
    room = DESCRIPTION_WIDTH * speech_width - len(line.text)
    return line.text[-1] in ".-…" and not below.text.startswith(('"', "“")) and len(below.text.split()[0]) < room


def _is_sign(text: str) -> bool:
    """Words on a sign or a title card are centred like a speech, but have neither small letters nor punctuation."""
    return text.isupper() and text[-1].isalnum() and not any(mark in text for mark in "!?")
