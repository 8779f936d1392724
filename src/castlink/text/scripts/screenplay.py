"""Screenplays, where a speaker's name stands on a line of its own."""

import re

from castlink.script import ElementType
from castlink.text.scripts.lines import Line, Piece


def cut_screenplay(lines: list[Line]) -> list[Piece]:
    pieces: list[Piece] = []
    last: ElementType = "other"
    for before, line, after in zip([lines[0], *lines], lines, [*lines[1:], lines[-1]], strict=False):
        bare = re.sub(r"\(.*", "", line.text)
        kind: ElementType = "description"
        if re.match(r"(\w+\s+)?(INT|EXT)\b", line.text):
            kind = "heading"
        elif re.search(r"CONTINUED|\s{5}\d+\w?\.$|^\(MORE", line.text):
            kind = "other"
        elif bare.isupper() and re.search(r":$|^FADE|^ACT|^END", bare):
            kind = "transition"
        elif bare.isupper() and len(bare.split()) < 5 and not after.gap and last != "speaker" and bare[0].isalpha():
            kind = "speaker"
        elif last in ("speaker", "speech", "parenthetical") and not line.gap:
            if line.text[0] == "(" or (last == "parenthetical" and ")" not in before.text):
                kind = "parenthetical"
            elif last != "speech" or line.indent >= max(before.indent, 1):
                kind = "speech"
        if pieces and kind == last and not line.gap and line.indent and kind != "speaker":
            pieces[-1] = pieces[-1]._replace(end=line.end)
        else:
            pieces.append(Piece(kind, line.begin, line.end, kind == "heading"))
        last = kind
    return pieces
