"""What passes between the stages: a reader's document, its lines, and the typed pieces cut from them."""

import re
from dataclasses import dataclass
from typing import NamedTuple

from castlink.script import ElementType

# Stands in for each character of markup, so that offsets hold. Python counts it as white space.
MASK = "\x1f"
LINE = re.compile(r"([^\r\n]*)(?:\r\n|\r|\n|\Z)")


class Line(NamedTuple):
    """A line that is not blank."""

    number: int  # from 1
    begin: int  # the offset of its first word
    text: str  # without white space at either end
    indent: int  # in columns
    gap: int  # the blank lines above it

    @property
    def end(self) -> int:
        return self.begin + len(self.text)


class Piece(NamedTuple):
    """A typed run of the text, which becomes an element."""

    type: ElementType
    begin: int
    end: int
    opens_scene: bool = False


@dataclass(frozen=True, slots=True)
class Document:
    text: str
    masked: str  # the text, with MASK in place of whatever is not the script's words
    pieces: list[Piece] | None = None  # where the format's markup types the lines
    form: str | None = None


def split_lines(text: str) -> list[Line]:
    lines: list[Line] = []
    previous = 0
    for number, match in enumerate(LINE.finditer(text), 1):
        whole = match[1]
        if words := whole.strip():
            margin = whole[: len(whole) - len(whole.lstrip())]
            indent = len(margin.replace(MASK, "").expandtabs())
            lines.append(Line(number, match.start() + len(margin), words, indent, number - previous - 1))
            previous = number
    return lines


def plain(text: str) -> str:
    """The words of masked text, with single spaces."""
    return " ".join(text.replace(MASK, "").split())
