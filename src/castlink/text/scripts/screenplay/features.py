"""What the classifier sees of a line: its shape and words, and its layout measured against the script's own habits."""

import re
import zlib
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import repeat

import numpy as np
from numpy.typing import NDArray

from castlink.text.scripts.conventions import cue_name, has_cue_extension, is_capitals, is_shot
from castlink.text.scripts.lines import Line, is_wrapped, plain

NEIGHBOURS = (-1, 1, 2)  # the lines whose features stand beside a line's own
NEARBY_SAMPLES = 9  # text taken from a PDF changes its margins from page to page
MAX_PARENTHETICAL_LINES = 8

_TOKEN = re.compile(rb"[a-z]+(?:'[a-z]+)?|[?!]")
_FIRST_PERSON = re.compile(r"\b(?:I|[Mm]y|me)\b")
_SECOND_PERSON = re.compile(r"\b[Yy]our?\b")

Array = NDArray[np.float32]


def word_keys(text: str) -> list[int]:
    """Checksums of a line's words, by which the weights know them."""
    return list(map(zlib.crc32, _TOKEN.findall(text.lower().replace("’", "'").encode(errors="replace"))))


def describe(lines: list[Line], is_break: Sequence[bool], spokenness: Mapping[int, float]) -> Array:
    """A row of features for each line, shape (n_lines, n_features).

    `is_break` marks headings and transitions. `spokenness` is each word's log odds of speech against description.
    """
    texts = [plain(line.text) for line in lines]
    breaks = np.array(is_break, dtype=bool)
    names = ["" if broken else cue_name(text) for text, broken in zip(texts, is_break, strict=True)]
    repeats = _repeats(names)
    capitals = np.array([is_capitals(name or text[:200]) for name, text in zip(names, texts, strict=True)])
    is_cue = _plain_cues(capitals, repeats, names) & ~_shifted(breaks, 1)
    cast_words = {word for name, cue in zip(names, is_cue, strict=True) if cue for word in name.lower().split()}
    shapes = np.array(
        [_shape(text, name, cast_words) for text, name in zip(texts, names, strict=True)], dtype=np.float32
    )
    words = np.array([sum(map(spokenness.get, word_keys(text), repeat(0.0))) for text in texts])
    in_brackets = _in_brackets(texts, is_cue | breaks)
    own = np.column_stack([
        shapes,
        breaks,
        capitals,
        is_cue,
        in_brackets,
        np.log1p(np.minimum(repeats, 20)) / 2,
        np.tanh(words / 2),
        np.tanh(words / 8),
        *_layout(lines, texts, is_cue, breaks, in_brackets),
    ]).astype(np.float32)  # fmt: skip
    habits = np.tile(_habits(lines, is_cue, capitals), (len(lines), 1))
    return np.hstack([own, *(_shifted(own, step) for step in NEIGHBOURS), habits], dtype=np.float32)


def _shape(text: str, name: str, cast_words: set[str]) -> tuple[float, ...]:
    first, last = text[0], text[-1]
    words = text[:80].split()
    closing = text.find(")")
    return (
        bool(name),
        bool(name) and name.istitle(),
        bool(name) and name.endswith("."),
        bool(name) and is_shot(name),
        bool(name) and name.split()[0].lower() in cast_words,
        has_cue_extension(text),
        first in "([",
        first.islower(),
        first in ".-–—…",
        first in "\"“'",
        last in ")]",
        last in '.…"”',
        last in "?!",
        last == ":",
        last in "-–—",
        last == "," or last.isalnum(),
        0 <= closing < len(text) - 4,
        min(len(words), 8) / 8,
        words[0].lower().rstrip(",") in cast_words,
        words[0].endswith(","),
        bool(_FIRST_PERSON.search(text)),
        bool(_SECOND_PERSON.search(text)),
        len(words) > 1 and words[1].endswith("s"),
        not text.isupper() and any(len(word) > 2 for word in filter(str.isupper, words)),
    )


def _repeats(names: list[str]) -> NDArray[np.int64]:
    """How many other lines hold the same name and nothing else."""
    counts = Counter(name.casefold() for name in names)
    return np.array([counts[name.casefold()] - 1 if name else 0 for name in names])


def _plain_cues(capitals: NDArray[np.bool_], repeats: NDArray[np.int64], names: list[str]) -> NDArray[np.bool_]:
    """The lines that are cues beyond much doubt. The script's margins are measured from them."""
    in_capitals = capitals & np.array([bool(name) for name in names]) & ~_shifted(capitals, 1)
    recurring = (repeats > 0) & np.array([name[:1].isupper() or name.upper() == name.lower() != "" for name in names])
    recurring &= np.array([not name.endswith(".") for name in names])
    if 2 * (in_capitals & recurring).sum() < recurring.sum():
        return recurring  # this script does not write its cues in capitals
    return in_capitals & (repeats > 0) if (in_capitals & (repeats > 0)).sum() > NEARBY_SAMPLES else in_capitals


def _in_brackets(texts: list[str], ends_block: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """The lines of a parenthetical that runs over several."""
    inside = np.zeros(len(texts), dtype=bool)
    for start, text in enumerate(texts):
        opens_line = text[0] in "(["
        if max(text.rfind("("), text.rfind("[")) > max(text.rfind(")"), text.rfind("]")):
            for index in range(start + 1, min(start + MAX_PARENTHETICAL_LINES, len(texts))):
                if "(" in texts[index] or ends_block[index]:
                    break
                if ")" in texts[index] or "]" in texts[index]:
                    closes_line = texts[index].rstrip(". ")[-1:] in (")", "]")
                    inside[start + (not opens_line) : index + closes_line] = True
                    break
        elif opens_line and text[-1] in ")]":
            inside[start] = True
    return inside


def _layout(
    lines: list[Line],
    texts: list[str],
    is_cue: NDArray[np.bool_],
    breaks: NDArray[np.bool_],
    in_brackets: NDArray[np.bool_],
) -> list[NDArray]:
    indents = np.array([line.indent for line in lines])
    gaps = np.array([line.gap for line in lines])
    lengths = np.array([len(text) for text in texts])
    first_words = np.array([len(text.partition(" ")[0]) for text in texts])
    ordinary = ~(is_cue | breaks | in_brackets)
    is_speech = ordinary & (_shifted(is_cue, -1) | (_shifted(in_brackets, -1) & _shifted(is_cue, -2)))
    is_description = ordinary & _shifted(breaks, -1)
    speech_width = np.sort(lengths[is_speech])[is_speech.sum() * 95 // 100] if is_speech.any() else 35
    wrapped = is_wrapped(lines)
    step = np.diff(indents, prepend=indents[0])
    columns = [gaps > 0, gaps > 1, step == 0, np.tanh(step / 5)]
    for sample in (is_cue, is_speech, is_description):
        offset = indents - _usual(indents, sample)
        columns += [np.tanh(offset / 5) * sample.any(), (np.abs(offset) <= 1) * sample.any()]
    latest_speech = np.maximum.accumulate(np.where(is_speech, np.arange(len(lines)), 0))
    return [
        *columns,
        np.tanh((indents - indents[latest_speech]) / 3),
        np.minimum(lengths, 120) / 60,
        wrapped * np.tanh((lengths - speech_width) / 6),
        wrapped * np.tanh((_shifted(lengths, -1) + 1 + first_words - speech_width) / 4),  # would it have fitted above?
    ]


def _usual(values: NDArray[np.int64], is_sample: NDArray[np.bool_]) -> NDArray[np.int64]:
    """For each line, the median value of the nearest samples."""
    places = np.flatnonzero(is_sample)
    if not places.size:
        return np.zeros_like(values)
    padded = np.pad(values[places], NEARBY_SAMPLES // 2, mode="reflect")
    medians = np.sort(np.lib.stride_tricks.sliding_window_view(padded, NEARBY_SAMPLES))[:, NEARBY_SAMPLES // 2]
    return medians[np.minimum(np.searchsorted(places, np.arange(len(values))), len(places) - 1)]


def _habits(lines: list[Line], is_cue: NDArray[np.bool_], capitals: NDArray[np.bool_]) -> list[float]:
    """How this script is laid out as a whole."""
    spaced = np.array([line.gap > 0 for line in lines])
    indents = np.array([line.indent for line in lines])
    cues = max(1, is_cue.sum())
    return [
        is_wrapped(lines),
        (spaced & is_cue).sum() / cues,
        (_shifted(spaced, 1) & is_cue).sum() / cues,
        (capitals & is_cue).sum() / cues,
        ((indents > _shifted(indents, 1)) & is_cue).sum() / cues,
        ((indents == _shifted(indents, 1)) & is_cue).sum() / cues,
    ]


def _shifted(values: NDArray, step: int) -> NDArray:
    """Row i holds row i + step, or zeros past either end."""
    result = np.zeros_like(values)
    if step > 0:
        result[:-step] = values[step:]
    else:
        result[-step:] = values[:step]
    return result
