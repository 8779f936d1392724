"""Corrections that need the paragraphs around a line, or the whole script."""

import re
from collections import Counter

from castlink.text.scripts.conventions import cue_name, is_shot
from castlink.text.scripts.lines import Piece, plain

# An ordinary feature has a heading for every five or ten speeches.
MIN_HEADINGS_A_SPEECH = 0.01

_PLACE = re.compile(
    r"""(?:ROOM|HALL|HALLWAY|CORRIDOR|OFFICE|LOBBY|KITCHEN|HOUSE|HOME|APARTMENT|HOTEL|BUILDING|ELEVATOR|BASEMENT|GARAGE
    |STREET|ROAD|ALLEY|PARK|YARD|GARDEN|BEACH|FIELD|FOREST|WOODS|BAR|CAFE|DINER|RESTAURANT|CLUB|SHOP|STORE|SCHOOL
    |HOSPITAL|CHURCH|STATION|LAB|STUDIO|ROOF|CELL|INSIDE|OUTSIDE)$""",
    re.VERBOSE,
)


def correct_in_context(pieces: list[Piece], masked: str) -> list[Piece]:
    texts = [plain(masked[piece.begin : piece.end]) for piece in pieces]
    types = [piece.type for piece in pieces]
    cues = Counter(cue_name(text) for text, kind in zip(texts, types, strict=True) if kind == "speaker")
    lacks_headings = types.count("heading") < MIN_HEADINGS_A_SPEECH * cues.total()
    corrected = list(pieces)
    for index, (piece, text) in enumerate(zip(pieces[:-1], texts, strict=False)):
        if piece.type == "speaker" and cues[cue_name(text)] == 1 and _is_sign(texts[index + 1]):
            if types[index + 2 : index + 3] not in (["speech"], ["parenthetical"]):
                corrected[index : index + 2] = [part._replace(type="description") for part in pieces[index : index + 2]]
        elif lacks_headings and piece.type == "description" and _is_place(text):
            corrected[index] = piece._replace(type="heading", opens_scene=True)
    return corrected


def _is_sign(text: str) -> bool:
    """Words on a sign or a title card are centred like a speech, but have neither small letters nor punctuation."""
    return text.isupper() and text[-1].isalnum() and not any(mark in text for mark in "!?")


def _is_place(text: str) -> bool:
    """In a screenplay that never writes INT. or EXT., a place in capitals on a line of its own is a heading."""
    return text.isupper() and bool(_PLACE.search(cue_name(text))) and not is_shot(text)
