"""Scene headings in a screenplay that never writes INT. or EXT."""

import re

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


def with_bare_headings(pieces: list[Piece], masked: str) -> list[Piece]:
    """Where headings are lacking, a place in capitals on a line of its own is one."""
    types = [piece.type for piece in pieces]
    if types.count("heading") >= MIN_HEADINGS_A_SPEECH * types.count("speaker"):
        return pieces
    return [piece._replace(type="heading", opens_scene=True) if _is_place(piece, masked) else piece for piece in pieces]


def _is_place(piece: Piece, masked: str) -> bool:
    name = cue_name(plain(masked[piece.begin : piece.end])) if piece.type == "description" else ""
    return bool(_PLACE.search(name)) and name.isupper() and not is_shot(name)
