"""Lines of `source ||| target ||| four scores ||| links ||| three counts`. A table has millions, hence the kernels."""

import math
from typing import NamedTuple

import numpy as np

from castlink.bitext.corpus import Integers, Side, starts_of
from castlink.bitext.phrases.extraction import Linked
from castlink.bitext.workers import kernel

SEPARATOR = b"||| "
DIGITS = 6
SPACE, BAR, NEWLINE, ZERO, POINT, MINUS, EXPONENT = b" |\n0.-e"
ROOM_FOR_NUMBERS, ROOM_FOR_LINK = 128, 6


class Spelling(NamedTuple):
    """One side's text, each token with a space after it."""

    text: Integers  # uint8
    starts: Integers  # (n_tokens + 1,)


class Rows(NamedTuple):
    """A part of a `PhraseTable`, with its scores."""

    firsts: Integers
    lengths: Integers
    scores: np.ndarray
    counts: Integers


def written_words(side: Side) -> list[bytes]:
    """A bar is escaped as Moses' tokeniser does it, or it would be read as the end of a field."""
    return [word.replace("|", "&#124;").encode() + b" " for word in side.words]


def spell(side: Side) -> Spelling:
    words = written_words(side)
    text = np.frombuffer(b"".join(np.array(words, object)[side.tokens]), np.uint8)
    return Spelling(text, starts_of(np.array(list(map(len, words)), np.int64)[side.tokens]))


def write(source: Spelling, target: Spelling, links: Linked, rows: Rows) -> bytes:
    stops = rows.firsts + rows.lengths
    size = sum((own.starts[stops[n]] - own.starts[rows.firsts[n]]).sum() for n, own in enumerate((source, target)))
    size += (ROOM_FOR_LINK * (links.starts[stops[0]] - links.starts[rows.firsts[0]]) + ROOM_FOR_NUMBERS).sum()
    out = np.empty(size, np.uint8)
    return out[: _write(source, target, links, rows, out)].tobytes()


@kernel
def _put(out: Integers, at: int, character: int) -> int:
    out[at] = character
    return at + 1


@kernel
def _put_separator(out: Integers, at: int) -> int:
    for place in range(3):
        out[at + place] = BAR
    return _put(out, at + 3, SPACE)


@kernel
def _put_phrase(out: Integers, at: int, spelling: Spelling, first: int, length: int) -> int:
    for place in range(spelling.starts[first], spelling.starts[first + length]):
        out[at] = spelling.text[place]
        at += 1
    return _put_separator(out, at)


@kernel
def _put_integer(out: Integers, at: int, number: int, width: int) -> int:
    """With zeros before it up to `width`."""
    while number >= 10**width:
        width += 1
    for place in range(at + width - 1, at - 1, -1):
        out[place] = ZERO + number % 10
        number //= 10
    return at + width


@kernel
def _put_probability(out: Integers, at: int, value: float) -> int:
    """As the format %g."""
    places = DIGITS - 1 - math.floor(math.log10(value))
    digits = int(value * 10.0**places + 0.5)
    if digits == 10**DIGITS:
        digits, places = digits // 10, places - 1
    exponent = places - DIGITS + 1 if places > DIGITS + 3 else 0
    places -= exponent
    while places and digits % 10 == 0:
        digits, places = digits // 10, places - 1
    at = _put_integer(out, at, digits // 10**places, 1)
    if places:
        at = _put_integer(out, _put(out, at, POINT), digits % 10**places, places)
    if exponent:
        at = _put_integer(out, _put(out, _put(out, at, EXPONENT), MINUS), exponent, 2)
    return at


@kernel
def _write(source: Spelling, target: Spelling, links: Linked, rows: Rows, out: Integers) -> int:
    at = 0
    for row in range(rows.firsts.shape[1]):
        first, length = rows.firsts[0, row], rows.lengths[0, row]
        at = _put_phrase(out, at, source, first, length)
        at = _put_phrase(out, at, target, rows.firsts[1, row], rows.lengths[1, row])
        for n in range(4):
            at = _put(out, _put_probability(out, at, rows.scores[n, row]), SPACE)
        at = _put_separator(out, at)
        for link in range(links.starts[first], links.starts[first + length]):
            at = _put(out, _put_integer(out, at, links.sources[link] - first, 1), MINUS)
            at = _put(out, _put_integer(out, at, links.targets[link] - rows.firsts[1, row], 1), SPACE)
        at = _put_separator(out, at)
        for n in (1, 0, 2):  # Moses has the target phrase's count first.
            at = _put(out, _put_integer(out, at, np.int64(rows.counts[n, row]), 1), NEWLINE if n == 2 else SPACE)
    return at
