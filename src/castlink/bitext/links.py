"""Word links of many pairs, and the `i-j` lines that aligners exchange."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from castlink.bitext.corpus import MAX_TOKENS, Corpus, Floats, Integers, name_of, read_lines, starts_of, unequal_lengths
from castlink.errors import InputError
from castlink.files import StrPath

# Gold files mark a possible link with "?" or "p"; castlink adds a probability after a colon.
LINK = re.compile(rb"(\d{1,9})([-?pP])(\d{1,9})(?::([01](?:\.\d+)?))?")

MIN_GOLD_PAIRS = 20  # Fewer teach a model less than it knows without them.


@dataclass(frozen=True, eq=False)
class Links:
    """Links in order of pair, source position `i` and target position `j`. Iterating gives each pair's (i, j) list."""

    n_pairs: int
    pairs: Integers
    i: Integers
    j: Integers
    probabilities: Floats | None = None

    @classmethod
    def from_cells(cls, corpus: Corpus, chosen: np.ndarray) -> "Links":
        return cls(len(corpus), *corpus.locate(np.flatnonzero(chosen)))

    @classmethod
    def from_codes(cls, n_pairs: int, codes: Integers, probabilities: Floats | None = None) -> "Links":
        pairs, rest = np.divmod(codes, MAX_TOKENS**2)
        return cls(n_pairs, pairs, *np.divmod(rest, MAX_TOKENS), probabilities)

    @property
    def codes(self) -> Integers:
        """A rising number for each link, to compare sets of links by."""
        return (self.pairs.astype(np.int64) * MAX_TOKENS + self.i) * MAX_TOKENS + self.j

    @property
    def starts(self) -> Integers:
        return self.pairs.searchsorted(np.arange(self.n_pairs + 1))

    def __len__(self) -> int:
        return self.n_pairs

    def __iter__(self) -> Iterator[list[tuple[int, int]]]:
        links = list(zip(self.i.tolist(), self.j.tolist(), strict=True))
        return (links[first:stop] for first, stop in pairwise(self.starts.tolist()))

    def cells(self, corpus: Corpus) -> Integers:
        return corpus.cell_starts[self.pairs] + self.i * corpus.target.lengths[self.pairs] + self.j

    def where(self, kept: np.ndarray) -> "Links":
        probabilities = None if self.probabilities is None else self.probabilities[kept]
        return Links(self.n_pairs, self.pairs[kept], self.i[kept], self.j[kept], probabilities)

    def part(self, first: int, stop: int) -> "Links":
        inside = self.where((self.pairs >= first) & (self.pairs < stop))
        return Links(stop - first, inside.pairs - first, inside.i, inside.j, inside.probabilities)

    def text(self) -> str:
        """A line for each pair, of `i-j` or of `i-j:probability`."""
        distinct, places = np.unique(self.i * MAX_TOKENS + self.j, return_inverse=True)
        names = np.array([f"{code // MAX_TOKENS}-{code % MAX_TOKENS}" for code in distinct.tolist()], object)
        links = names[places].tolist()
        if self.probabilities is not None:
            links = [f"{link}:{p:.3f}" for link, p in zip(links, self.probabilities.tolist(), strict=True)]
        return "".join(" ".join(links[first:stop]) + "\n" for first, stop in pairwise(self.starts.tolist()))


def join(parts: list[Links]) -> Links:
    """The links of consecutive parts of a corpus, as one."""
    firsts = starts_of([len(part) for part in parts])
    probabilities = [part.probabilities for part in parts if part.probabilities is not None]
    return Links(
        int(firsts[-1]),
        np.concatenate([part.pairs + first for part, first in zip(parts, firsts, strict=False)]),
        np.concatenate([part.i for part in parts]),
        np.concatenate([part.j for part in parts]),
        np.concatenate(probabilities) if probabilities else None,
    )


@dataclass(frozen=True, eq=False)
class Gold:
    sure: Links
    possible: Links  # the sure links too

    def __len__(self) -> int:
        return len(self.sure)

    def part(self, first: int, stop: int) -> "Gold":
        return Gold(self.sure.part(first, stop), self.possible.part(first, stop))


def read_links(path: StrPath) -> Links:
    return read_gold(path).possible


def read_gold(path: StrPath) -> Gold:
    """Read a line of links for each pair: `i-j` is sure, and `i?j` or `ipj` possible."""
    known: dict[bytes, int] = {}
    parsed: list[tuple[int, bool, float]] = []
    lines = []
    for number, line in enumerate(read_lines(path), start=1):
        written = line.split()
        for link in written:
            if link not in known:
                known[link] = len(parsed)
                parsed.append(_parse_link(link, path, number))
        lines.append(np.fromiter(map(known.__getitem__, written), np.int32, len(written)))
    links = np.array(parsed, [("code", np.int64), ("sure", bool), ("probability", np.float32)])[np.concatenate(lines)]
    codes = np.arange(len(lines)).repeat(list(map(len, lines))) * MAX_TOKENS**2 + links["code"]
    distinct, firsts = np.unique(codes, return_index=True)
    probabilities = links["probability"][firsts]
    possible = Links.from_codes(len(lines), distinct, None if np.isnan(probabilities).any() else probabilities)
    return Gold(possible if links["sure"].all() else possible.where(np.isin(distinct, codes[links["sure"]])), possible)


def check_inside(links: Links, corpus: Corpus, path: StrPath, first_line: int = 1) -> None:
    """Refuse links, read from `path`, that point outside their sentences."""
    n_source, n_target = (side.lengths[links.pairs] for side in corpus.sides)
    for n in np.flatnonzero((links.i >= n_source) | (links.j >= n_target))[:1]:
        cause = (
            f"the link {links.i[n]}-{links.j[n]} lies outside its pair of {n_source[n]} and {n_target[n]} tokens; "
            "positions count from 0, source first"
        )
        raise InputError(name_of(path), cause, int(links.pairs[n]) + first_line)


def check_gold(gold: Gold, corpus: Corpus, path: StrPath) -> None:
    """Refuse gold links, read from `path`, that cannot train a model on the first pairs of `corpus`."""
    if len(gold) > len(corpus):
        raise unequal_lengths(path, "the text", len(corpus))
    check_inside(gold.possible, corpus, path)
    if (n_pairs := len(np.unique(gold.sure.pairs))) < MIN_GOLD_PAIRS:
        raise InputError(name_of(path), f"{n_pairs} pairs have sure links, and training needs {MIN_GOLD_PAIRS} or more")


def _parse_link(link: bytes, path: StrPath, line: int) -> tuple[int, bool, float]:
    match = LINK.fullmatch(link)
    if not match or max(int(match[1]), int(match[3])) >= MAX_TOKENS:
        cause = f'"{link.decode()[:40]}" is not a link such as 3-4, with positions under {MAX_TOKENS:,}'
        raise InputError(name_of(path), cause, line)
    return int(match[1]) * MAX_TOKENS + int(match[3]), match[2] == b"-", float(match[4] or "nan")
