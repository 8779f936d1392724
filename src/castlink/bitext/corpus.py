"""Parallel text as flat arrays of word numbers, and the readers that make them."""

import bz2
import gzip
import io
import lzma
import sys
import unicodedata
import zlib
from array import array
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count, pairwise, zip_longest
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from castlink.errors import InputError
from castlink.files import StrPath, decode

Sentence = str | Sequence[str]  # tokens between spaces, or the tokens themselves
Floats = NDArray[np.float32]
Integers = NDArray[np.integer]

STANDARD_INPUT = "-"
SEPARATOR = b"|||"
# A pair takes memory by the product of its lengths: about 400 MB at this limit.
MAX_TOKENS = 4000
DECOMPRESSORS = {b"\x1f\x8b": gzip.open, b"\xfd7zXZ": lzma.open, b"BZh": bz2.open}


@dataclass(frozen=True, eq=False)
class Side:
    """The sentences of one language."""

    words: list[str]  # distinct, lower-cased and sorted
    tokens: Integers  # (n_tokens,) places in `words`
    starts: Integers  # (n_sentences + 1,) places in `tokens`

    @cached_property
    def lengths(self) -> Integers:
        return self.starts[1:] - self.starts[:-1]

    def phrase_edges(self, is_break: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Whether each token begins a phrase, and whether it ends one, given which tokens break a sentence up."""
        begins, ends = np.roll(is_break, 1), np.roll(is_break, -1)
        begins[self.starts[:-1][self.lengths > 0]] = ends[self.starts[1:] - 1] = True
        return begins, ends

    def part(self, first: int, stop: int) -> "Side":
        starts = self.starts[first : stop + 1]
        return Side(self.words, self.tokens[starts[0] : starts[-1]], starts - starts[0])

    def select(self, kept: np.ndarray) -> "Side":
        return Side(self.words, self.tokens[kept.repeat(self.lengths)], starts_of(self.lengths[kept]))


@dataclass(frozen=True, eq=False)
class Corpus:
    """Pairs of sentences. A pair that has an empty side is held as empty on both.

    A *cell* is a source token with a target token of the same pair. Arrays over cells hold each pair's
    (source length, target length) matrix row by row, one pair after another.
    """

    source: Side
    target: Side

    def __len__(self) -> int:
        return len(self.source.lengths)

    @property
    def sides(self) -> tuple[Side, Side]:
        return self.source, self.target

    @cached_property
    def cell_starts(self) -> Integers:
        return starts_of(self.source.lengths * self.target.lengths)

    @property
    def n_cells(self) -> int:
        return int(self.cell_starts[-1])

    @cached_property
    def layout(self) -> Integers:
        """(3, n_pairs + 1): where each pair's source tokens, target tokens and cells start. For the kernels."""
        return np.array([self.source.starts, self.target.starts, self.cell_starts])

    def locate(self, cells: Integers) -> tuple[Integers, Integers, Integers]:
        """The pair, source position and target position of each of `cells`, which are in rising order."""
        firsts = cells.searchsorted(self.cell_starts)
        pairs = np.arange(len(self)).repeat(firsts[1:] - firsts[:-1])
        i, j = np.divmod(cells - self.cell_starts[pairs], self.target.lengths[pairs])
        return pairs, i, j

    def tokens_of(self, cells: Integers) -> tuple[Integers, Integers]:
        """The places in `source.tokens` and in `target.tokens` of each of `cells`."""
        pairs, i, j = self.locate(cells)
        return self.source.starts[pairs] + i, self.target.starts[pairs] + j

    def matrices(self, values: Floats) -> list[Floats]:
        """An array over cells, as a matrix for each pair."""
        shapes = zip(self.source.lengths, self.target.lengths, strict=True)
        return [values[a:b].reshape(shape) for (a, b), shape in zip(pairwise(self.cell_starts), shapes, strict=True)]

    def cell_tokens(self) -> tuple[Integers, Integers]:
        """`tokens_of` every cell."""
        row_lengths = self.target.lengths.repeat(self.source.lengths)
        shifts = self.target.starts[:-1].repeat(self.source.lengths) - starts_of(row_lengths)[:-1]
        return np.arange(len(row_lengths)).repeat(row_lengths), np.arange(self.n_cells) + shifts.repeat(row_lengths)

    def part(self, first: int, stop: int) -> "Corpus":
        return Corpus(self.source.part(first, stop), self.target.part(first, stop))

    def select(self, kept: np.ndarray) -> "Corpus":
        """The pairs for which `kept` is true."""
        return Corpus(self.source.select(kept), self.target.select(kept))

    def batches(self, n_cells: int) -> list["Corpus"]:
        """Consecutive parts of about `n_cells` cells each."""
        if self.n_cells <= n_cells:
            return [self]
        cuts = self.cell_starts.searchsorted(np.arange(0, self.n_cells, n_cells))
        return [self.part(first, stop) for first, stop in pairwise(np.unique([*cuts, len(self)]))]

    @classmethod
    def from_pairs(cls, pairs: Iterable[tuple[Sentence, Sentence]]) -> "Corpus":
        return _collect(map(_split_pair, pairs), "the pairs")


def starts_of(lengths: np.ndarray | Sequence[int] | array) -> Integers:
    starts = np.zeros(len(lengths) + 1, np.int64)
    np.asarray(lengths).cumsum(out=starts[1:])
    return starts


def read_corpus(path: StrPath, target: StrPath | None = None) -> Corpus:
    """Read `source ||| target` or tab-separated lines, or two files line by line. "-" is standard input."""
    return _collect(((one.split(), other.split()) for one, other in read_pairs(path, target)), name_of(path))


def read_pairs(path: StrPath, target: StrPath | None = None) -> Iterator[Sequence[bytes]]:
    """The two sides of each pair, as they are written."""
    return _joined_pairs(path) if target is None else _parallel_pairs(path, target)


def read_lines(path: StrPath) -> io.BytesIO:
    """The lines of a file or a pipe, compressed or not, in UTF-8.

    Bytes split at ASCII white space alone, as in other aligners, where strings would split at no-break spaces too.
    """
    data = decode(_read_bytes(path), name_of(path)).encode()
    return io.BytesIO(data if b"\n" in data else data.replace(b"\r", b"\n"))


def split(sentence: Sentence) -> list[bytes]:
    return sentence.encode().split() if isinstance(sentence, str) else [token.encode() for token in sentence]


def name_of(path: StrPath) -> StrPath:
    return "standard input" if path == STANDARD_INPUT else path


def unequal_lengths(longer: StrPath, shorter: StrPath, n_lines: int) -> InputError:
    cause = f"this line has no partner, since {name_of(shorter)} ends after line {n_lines}"
    return InputError(name_of(longer), cause, n_lines + 1)


def _read_bytes(path: StrPath) -> bytes:
    try:
        data = sys.stdin.buffer.read() if path == STANDARD_INPUT else Path(path).read_bytes()
    except OSError as error:
        raise InputError(path, (error.strerror or "cannot be read").lower()) from error
    for magic, decompress in DECOMPRESSORS.items():
        if data.startswith(magic):
            try:
                data = decompress(io.BytesIO(data)).read()  # type: ignore[operator]
            except (OSError, EOFError, lzma.LZMAError, zlib.error) as error:
                raise InputError(name_of(path), "the compressed file is damaged or cut short") from error
    if not data:
        raise InputError(name_of(path), "the file is empty")
    return data


def _joined_pairs(path: StrPath) -> Iterator[Sequence[bytes]]:
    lines = read_lines(path)
    tabbed = SEPARATOR not in lines.getvalue() and b"\t" in lines.getvalue()
    separator, name = (b"\t", "tab") if tabbed else (SEPARATOR, '"|||"')
    for number, line in enumerate(lines, start=1):
        sides = line.split(separator)
        if len(sides) == 2:
            yield sides
        elif line.decode().strip():
            cause = f"there is {'no' if len(sides) == 1 else 'more than one'} {name}"
            raise InputError(name_of(path), f'{cause}; write "source ||| target", or give two files', number)
        else:
            yield b"", b""


def _parallel_pairs(source: StrPath, target: StrPath) -> Iterator[Sequence[bytes]]:
    for number, (left, right) in enumerate(zip_longest(read_lines(source), read_lines(target)), start=1):
        if left is None or right is None:
            longer, shorter = (target, source) if left is None else (source, target)
            raise unequal_lengths(longer, shorter, number - 1)
        yield left, right


def _split_pair(pair: tuple[Sentence, Sentence]) -> tuple[list[bytes], list[bytes]]:
    if isinstance(pair, str) or len(pair) != 2:
        raise ValueError(f"expected a (source, target) pair, not {pair!r}")
    return split(pair[0]), split(pair[1])


class _SideBuilder:
    def __init__(self) -> None:
        self.numbers: defaultdict[bytes, int] = defaultdict(count().__next__)
        self.tokens = array("i")
        self.lengths = array("i")

    def add(self, sentence: list[bytes]) -> None:
        self.tokens.fromlist(list(map(self.numbers.__getitem__, sentence)))
        self.lengths.append(len(sentence))

    def finish(self) -> Side:
        folded = [unicodedata.normalize("NFC", form.decode().lower()) for form in self.numbers]
        words = sorted(set(folded))
        places = dict(zip(words, count()))
        renumber = np.array([places[word] for word in folded], np.int32)
        return Side(words, renumber[np.frombuffer(self.tokens, np.int32)], starts_of(self.lengths))


def _collect(pairs: Iterable[tuple[list[bytes], list[bytes]]], origin: StrPath) -> Corpus:
    sources, targets = _SideBuilder(), _SideBuilder()
    for number, (source, target) in enumerate(pairs, start=1):
        if len(source) > MAX_TOKENS or len(target) > MAX_TOKENS:
            raise InputError(origin, f"a side has over {MAX_TOKENS:,} tokens; split the text into sentences", number)
        sources.add(source if target else [])
        targets.add(target if source else [])
    return Corpus(sources.finish(), targets.finish())
