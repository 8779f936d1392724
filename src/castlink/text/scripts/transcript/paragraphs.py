"""A transcript's lines joined into paragraphs, and parted again where two ran together."""

from collections.abc import Iterator
from itertools import repeat
from typing import NamedTuple

from castlink.text.scripts.lines import Line, is_wrapped, plain
from castlink.text.scripts.transcript.directions import is_marker
from castlink.text.scripts.transcript.labels import SENTENCE_START, Labels

SPACED_SHARE = 0.8  # of speeches with a blank line above, when blank lines are what parts paragraphs
BROKEN_SHARE = 0.05  # of lines that start in the middle of a sentence, when the text is hard-wrapped
FULL_LINE_SLACK = 5  # columns
NARROWEST = 15  # columns to which any text is wrapped


class Paragraph(NamedTuple):
    begin: int
    end: int
    is_title: bool = False


def find_paragraphs(masked: str, lines: list[Line], labels: Labels, titles: frozenset[int]) -> list[Paragraph]:
    matches = [labels.match(line.text) for line in lines]
    speeches = [line for line, label in zip(lines, matches, strict=True) if label]
    is_spaced = sum(line.gap > 0 for line in speeches[1:]) >= SPACED_SHARE * max(1, len(speeches) - 1)
    wrapped = is_wrapped(lines)
    width = sorted(line.indent + len(line.text) for line in lines)[len(lines) * 95 // 100] - FULL_LINE_SLACK
    is_broken = sum(map(_breaks_sentence, lines, lines[1:], repeat(width))) >= BROKEN_SHARE * len(lines)

    def flows_on(first: Line, above: Line, line: Line) -> bool:
        is_full = above.indent + len(above.text) + _first_word_length(line.text) >= width
        if above.text.endswith("」") or (above.text.endswith(tuple("。？！")) and not (is_broken and is_full)):
            return False  # In Japanese scripts it is the descriptions that are indented.
        if is_spaced or (line.indent > first.indent + 1 and line.text[0] not in "(["):
            return not is_marker(plain(above.text)) or line.text[0].islower()
        in_sentence = line.text[0].islower() or above.text[-1] == ","
        return wrapped and (in_sentence or (is_broken and is_full and line.text[0] not in "(["))

    paragraphs: list[Paragraph] = []
    first, depth, awaits_speech = lines[0], 0, False
    for above, line, label in zip([None, *lines], lines, matches, strict=False):
        # In a play, only the start of a paragraph can be a label: "Ana." may also end a sentence.
        if (
            label
            and is_spaced
            and not line.gap
            and above
            and not label[0].endswith(":")
            and flows_on(first, above, line)
        ):
            label = None
        stands_alone = label or line.number in titles or (is_marker(plain(line.text)) and not (depth and not line.gap))
        if (
            above
            and not stands_alone
            and not paragraphs[-1].is_title
            and (awaits_speech or (not line.gap and (depth or flows_on(first, above, line))))
        ):
            paragraphs[-1] = paragraphs[-1]._replace(end=line.end)
            awaits_speech &= line.text[0] in "([" and line.text[-1] in ")]"
        else:
            paragraphs.append(Paragraph(line.begin, line.end, line.number in titles and not label))
            first, depth, awaits_speech = line, 0, bool(label and label.end() == len(line.text))
        depth = max(0, depth + sum(map(line.text.count, "([「")) - sum(map(line.text.count, ")]」")))
    return [part for paragraph in paragraphs for part in _parted(masked, paragraph, labels)]


def _first_word_length(text: str) -> int:
    return 1 if "\u3000" <= text[0] <= "\u9fff" else len(text.split(maxsplit=1)[0])  # Chinese may break anywhere.


def _breaks_sentence(above: Line, line: Line, width: int) -> bool:
    """In a writing with no capitals, only a full line that ends in a letter shows it."""
    first, last = line.text[0], above.text[-1]
    is_caseless = last.isalpha() and last.lower() == last.upper()
    return first.islower() or (is_caseless and above.indent + len(above.text) >= max(width, NARROWEST))


def _parted(masked: str, paragraph: Paragraph, labels: Labels) -> Iterator[Paragraph]:
    """A known label or a scene tag in mid-line starts a paragraph, unless it is quoted in brackets."""
    begin, end = paragraph.begin, paragraph.end
    if masked.count(":", begin, end) > 1:
        depth, counted = 0, begin
        for start in SENTENCE_START.finditer(masked, begin, end):
            passed, counted = masked[counted : start.start()], start.start()
            depth += sum(map(passed.count, "([")) - sum(map(passed.count, ")]"))
            ahead = masked[start.end() : min(end, start.end() + 100)]
            label = labels.match(ahead)
            is_label = label and label[0].endswith(":") and labels.is_recurring(label["name"])
            if depth <= 0 and (is_label or ahead.startswith(("Scene:", "[Scene:"))):
                yield Paragraph(begin, start.start())
                begin = start.end()
    yield paragraph._replace(begin=begin)
