"""What the whole text shows of each word, in terms that carry over to words that the gold links never touch."""

from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import NamedTuple

import numpy as np

from castlink.bitext.agreement.vocabulary import signatures
from castlink.bitext.corpus import Floats, Integers, Side

N_COMMON = 40  # The commonest words of each language get weights of their own.
N_MEASURED = 4
N_TRAITS = N_MEASURED + 3


class Described(NamedTuple):
    """The words of some text."""

    traits: Floats  # (n_words, N_TRAITS)
    ranks: Integers  # by frequency, and N_COMMON for all the rarer words
    signatures: Integers  # of their spelling


@dataclass(frozen=True, eq=False)
class Profiles:
    words: list[str]
    measured: Floats  # (n_words + 1, N_MEASURED); the last row is for unseen words

    @classmethod
    def of(cls, side: Side, links: np.ndarray) -> "Profiles":
        """From each word's expected `links`: frequency, links a token, and how often it opens or closes a phrase."""
        size = len(side.words) + 1
        is_break = np.array([not any(map(str.isalnum, word)) for word in side.words])[side.tokens]
        opens, closes = np.roll(is_break, 1), np.roll(is_break, -1)
        opens[side.starts[:-1][side.lengths > 0]] = closes[side.starts[1:] - 1] = True
        counts = np.bincount(side.tokens, minlength=size)
        columns = [np.log1p(counts), (np.append(links, 0) + 2) / (counts + 3)]
        for flags in (opens, closes):
            columns.append(
                np.log1p(10 * (np.bincount(side.tokens[flags], minlength=size) / flags.mean() + 1) / (counts + 1))
            )
        return cls(side.words, np.column_stack(columns).astype(np.float32))

    def look_up(self, words: list[str]) -> Described:
        places = np.array([self._places.get(word, -1) for word in words], np.intp)
        shapes = [(not any(map(str.isalnum, word)), any(map(str.isdigit, word)), min(len(word), 12)) for word in words]
        traits = np.column_stack([self.measured[places], np.array(shapes, np.float32).reshape(-1, 3)])
        return Described(traits, self._ranks[places], signatures(words))

    @cached_property
    def _places(self) -> dict[str, int]:
        return dict(zip(self.words, count()))

    @cached_property
    def _ranks(self) -> Integers:
        return np.argsort(-self.measured[:, 0], kind="stable").argsort().clip(max=N_COMMON)
