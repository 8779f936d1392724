"""Scenes in a script that never writes INT. or EXT., and gives only the name of each place."""

import re
from collections import defaultdict

from castlink.text.scripts.conventions import is_shot
from castlink.text.scripts.lines import Piece, plain
from castlink.text.scripts.transcript.directions import changes_scene

MIN_HEADINGS_A_SPEECH = 0.01  # an ordinary feature has a heading for every five or ten speeches
MAX_PLACE_WORDS = 8
KNOWN_SHARE = 0.3  # of the titles that look alike; when so many are known places, the rest are places too

_PLACE = re.compile(
    r"""(?:room|\b(?:hall|hallway|corridor|office|lobby|kitchen|home|apartment|flat|hotel|building|elevator|basement
    |garage|street|road|alley|park|yard|garden|beach|field|forest|woods|bar|cafe|diner|restaurant|club|shop|store|school
    |hospital|church|station|lab|studio|roof|cell|headquarters|quarters|bridge|inside|outside|pub|library|castle|airport)
    |house)$""",
    re.VERBOSE | re.IGNORECASE,
)
_TITLE = re.compile(r"([^\w(]{0,8})([^\W_a-z][^!?\"“()\[\]]{1,70}?)[^\w.]{0,8}")
_PART = re.compile(r"\s?[,/:]\s?|\s[-–—]\s|\.\s|\s(?=\d)")
_VERB = re.compile(r"\s(?:\w{2,}(?:[^\W'’su]s|ed)|is|are|go|walk|enter|leave)\s", re.IGNORECASE)


def is_place(text: str) -> bool:
    """ "LAMP ROOM", "Mira's kitchen, later"; not "Mira enters the kitchen"."""
    return any(map(_PLACE.search, _PART.split(text))) and not _VERB.search(text) and not is_shot(text)


def with_places(masked: str, pieces: list[Piece]) -> list[Piece]:
    """The same pieces, with places as headings if the script has hardly any others."""
    speeches = sum(piece.type == "speaker" for piece in pieces)
    if sum(piece.opens_scene for piece in pieces) >= max(1, MIN_HEADINGS_A_SPEECH * speeches):
        return pieces
    pieces = list(pieces)
    alike: dict[tuple[str, bool], dict[int, str]] = defaultdict(dict)
    for index, piece in enumerate(pieces):
        text = plain(masked[piece.begin : piece.end]) if piece.type == "description" else ""
        if changes_scene(text):
            pieces[index] = piece._replace(opens_scene=True)
        elif (
            (title := _TITLE.fullmatch(text))
            and title[2][-1] != "."
            and title[2].count(" ") < MAX_PLACE_WORDS
            and not is_shot(title[2])
        ):
            alike[title[1], title[2].isupper()][index] = title[2]
    for titles in alike.values():
        known = {index for index, title in titles.items() if is_place(title)}
        for index, text in titles.items():
            if index in known or (len(known) >= max(2, KNOWN_SHARE * len(titles)) and not _VERB.search(text)):
                pieces[index] = pieces[index]._replace(type="heading", opens_scene=True)
    return pieces
