"""What the whole text shows of each word, in terms that carry over to words that the gold links never touch."""

from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import NamedTuple

import numpy as np

from castlink.bitext.agreement.spelling import signatures
from castlink.bitext.corpus import Floats, Integers, Side
from castlink.bitext.supervised.precedents import hashes

N_COMMON = 40  # The commonest words of each language get weights of their own.
N_MEASURED = 4


# A word's *usage* stands in for its part of speech. It sums up its neighbours: common words, or others' endings.
N_USAGES = 8
N_NEIGHBOURS, N_ENDINGS = 60, 30
ENDING_STRENGTH = 6.0  # neighbours that the word's own ending is worth


class Described(NamedTuple):
    """The words of some text."""

    traits: Floats  # (n_words, N_MEASURED + 3)
    usages: Floats  # (n_words, N_USAGES)
    hashes: Integers  # for `precedents`
    ranks: Integers  # by frequency, and N_COMMON for all the rarer words
    signatures: Integers  # of their spelling


@dataclass(frozen=True, eq=False)
class Profiles:
    words: list[str]
    measured: Floats  # (n_words + 1, N_MEASURED + N_USAGES); the last row is for unseen words

    @classmethod
    def of(cls, side: Side, links: np.ndarray) -> "Profiles":
        """From each word's expected `links`: frequency, links a token, and how often it opens or closes a phrase."""
        size = len(side.words) + 1
        is_break = np.array([not any(map(str.isalnum, word)) for word in side.words])[side.tokens]
        counts = np.bincount(side.tokens, minlength=size)
        columns = [np.log1p(counts), (np.append(links, 0) + 2) / (counts + 3)]
        for flags in side.phrase_edges(is_break):
            columns.append(
                np.log1p(10 * (np.bincount(side.tokens[flags], minlength=size) / flags.mean() + 1) / (counts + 1))
            )
        return cls(side.words, np.column_stack([*columns, _usages(side, counts[:-1])]).astype(np.float32))

    def look_up(self, words: list[str], n: int) -> Described:
        """`n` is the side."""
        places = np.array([self._places.get(word, -1) for word in words], np.intp)
        shapes = [(not any(map(str.isalnum, word)), any(map(str.isdigit, word)), min(len(word), 12)) for word in words]
        measured, usages = np.hsplit(self.measured[places], [N_MEASURED])
        traits = np.column_stack([measured, np.array(shapes, np.float32).reshape(-1, 3)])
        return Described(traits, usages.copy(), hashes(words, n), self._ranks[places], signatures(words))

    @cached_property
    def _places(self) -> dict[str, int]:
        return dict(zip(self.words, count()))

    @cached_property
    def _ranks(self) -> Integers:
        return np.argsort(-self.measured[:, 0], kind="stable").argsort().clip(max=N_COMMON)


def _usages(side: Side, counts: Integers) -> np.ndarray:
    """Principal components of the roots of each word's shares of neighbours, and a last row for unseen words."""
    ranks = np.argsort(-counts, kind="stable").argsort()
    is_rare = ranks >= N_NEIGHBOURS
    endings = np.unique([word[-2:] for word in side.words], return_inverse=True)[1]
    ending_ranks = np.argsort(-np.bincount(endings, counts * is_rare), kind="stable").argsort().clip(max=N_ENDINGS)
    classes = np.where(is_rare, N_NEIGHBOURS + ending_ranks[endings], ranks).astype(np.uint8)[side.tokens]
    width, blocks = N_NEIGHBOURS + N_ENDINGS + 2, []
    for step, edges in ((1, side.starts[:-1]), (-1, side.starts[1:] - 1)):
        beside = np.roll(classes, step)
        beside[edges[side.lengths > 0]] = width - 1
        blocks.append(np.bincount(side.tokens * np.intp(width) + beside, minlength=len(counts) * width))
    seen = np.hstack([block.reshape(-1, width) for block in blocks], dtype=np.float32)
    by_ending = np.tile(5 * seen.sum(axis=0) / seen.sum(), (len(ending_ranks), 1))
    np.add.at(by_ending, endings[is_rare], seen[is_rare])
    seen += (ENDING_STRENGTH * by_ending / by_ending.sum(axis=1, keepdims=True))[endings]
    roots, weights = np.sqrt(seen / seen.sum(axis=1, keepdims=True)), np.sqrt(counts, dtype=np.float32)
    roots -= weights @ roots / weights.sum()
    usages = 3 * roots @ np.linalg.eigh(roots.T @ (roots * weights[:, None]))[1][:, -N_USAGES:]
    return np.vstack([usages, usages[counts == counts.min()].mean(axis=0)])
