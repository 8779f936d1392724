"""Fitting names and times to what file formats allow."""

import re
from collections.abc import Callable, Iterable

# White space, and what XML 1.0 forbids.
BLANKS = re.compile(r"[\s\x00-\x1f\ufffe\uffff]+")


def one_line(text: str) -> str:
    return BLANKS.sub(" ", text).strip()


def milliseconds(seconds: float) -> int:
    return max(round(seconds * 1000), 0)


def distinct_spellings(names: Iterable[str], spell: Callable[[str], str]) -> dict[str, str]:
    """Spell each name, adding a number wherever two people would become one, even just in letter case."""
    spellings: dict[str, str] = {}
    taken: set[str] = set()
    for name in dict.fromkeys(names):
        spelling, number = spell(name), 1
        while spelling.casefold() in taken:
            number += 1
            spelling = f"{spell(name)}_{number}"
        spellings[name] = spelling
        taken.add(spelling.casefold())
    return spellings
