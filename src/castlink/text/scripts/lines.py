"""What passes between the stages: a reader's document, its lines, and the typed pieces cut from them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from castlink.script import ElementType

# Stands in for each character of markup, so that offsets hold. Python counts it as white space.
MASK = "\x1f"
LINE_START = r"(?<![^\r\n])"
LINE = re.compile(r"([^\r\n]*)(?:\r\n|\r|\n|\Z)")
_IN_LINE = re.compile(r"[^\r\n]")
# Text is hard-wrapped when hardly a line is longer than this.
MAX_WRAPPED_LENGTH = 100
MAX_SHARE_OF_LONG_LINES = 0.01
DOUBLE_SPACED_SHARE = 0.95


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

    def part(self, begin: int, end: int | None = None) -> "Line":
        """The words in `text[begin:end]`, in their own place."""
        words = self.text[begin:end]
        skipped = begin + len(words) - len(words.lstrip())
        return Line(self.number, self.begin + skipped, words.strip(), self.indent + skipped, self.gap)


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
    form: str = "screenplay"
    pieces: list[Piece] = field(
        default_factory=list
    )  # once the lines are typed, by the format's markup or by their look
    titles: frozenset[int] = frozenset()  # the lines that are set as section titles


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


def single_spaced(lines: list[Line]) -> list[Line]:
    """Without the blank line that some files put after every line."""
    if len(lines) < 2 or sum(line.gap > 0 for line in lines[1:]) < DOUBLE_SPACED_SHARE * (len(lines) - 1):
        return lines
    usual = max(1, sorted(line.gap for line in lines)[len(lines) // 10])
    return [line._replace(gap=max(0, line.gap - usual)) for line in lines]


def is_wrapped(lines: list[Line]) -> bool:
    """Whether paragraphs are broken into lines, rather than a line each."""
    return sum(len(line.text) > MAX_WRAPPED_LENGTH for line in lines) <= MAX_SHARE_OF_LONG_LINES * len(lines)


def mask(pattern: re.Pattern[str], text: str) -> str:
    """Blank out each match, or only its groups if the pattern has any."""
    spans = (span for match in pattern.finditer(text) for span in match.regs[1:] or match.regs if span[0] >= 0)
    return mask_spans(text, spans)


def mask_spans(text: str, spans: Iterable[tuple[int, int]]) -> str:
    """Blank out these spans, which stand in order. Line ends stay."""
    parts, at = [], 0
    for begin, end in spans:
        parts += [text[at:begin], _IN_LINE.sub(MASK, text[begin:end])]
        at = end
    return "".join([*parts, text[at:]])


def plain(text: str) -> str:
    """The words of masked text, with single spaces."""
    return " ".join(text.replace(MASK, "").split())
