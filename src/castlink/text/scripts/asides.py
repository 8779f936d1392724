"""Directions in brackets within a speech."""

import re
from collections.abc import Iterator

from castlink.text.scripts.lines import Piece

_BRACKET = re.compile(r"[()\[\]{}]")
_WORD = re.compile(r"\w")


def find_asides(text: str, begin: int, end: int) -> Iterator[tuple[int, int]]:
    """The outermost bracketed runs. One that is never closed runs to the end."""
    depth = opened = 0
    for bracket in _BRACKET.finditer(text, begin, end):
        if bracket[0] in "([{":
            opened = opened if depth else bracket.start()
            depth += 1
        elif depth and not (depth := depth - 1):
            yield opened, bracket.end()
    if depth:
        yield opened, end


def cut_speech(text: str, begin: int, end: int) -> list[Piece]:
    """The spoken runs and the parentheticals between them."""
    pieces = []
    at = begin
    for opened, closed in find_asides(text, begin, end):
        if _WORD.search(text, at, opened):
            pieces.append(Piece("speech", at, opened))
        pieces.append(Piece("parenthetical", opened, closed))
        at = closed + text.startswith((".", ",", ":"), closed, end) * (not text.startswith("..", closed, end))
    if not pieces or _WORD.search(text, at, end):
        pieces.append(Piece("speech", at, end))
    return pieces
