"""What the model knows of a word apart from its links: its kind, its prefixes and its spelling."""

from bisect import bisect_left
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import NamedTuple

import numpy as np

from castlink.bitext.agreement.spelling import SIGNATURE_BITS, bare, in_latin, prefix, signatures
from castlink.bitext.corpus import Integers, Side

# The lexicon backs off from a word to its stem, to its root, and to its kind. Each has a *key* in one common range.
KIND, ROOT, STEM, WORD = range(4)
N_LEVELS = 4
PREFIX_LENGTHS = {ROOT: 3, STEM: 5}

# A kind is a band of the stem's frequency with a band of length, since rare, long words translate rare, long words.
FREQUENCY_BANDS = [0.03 / 3**band for band in range(6, 0, -1)]
LENGTH_BANDS = [3, 5, 8, 11]
UNSEEN, NUMBER, PUNCTUATION, FIRST_BAND = range(4)  # UNSEEN is the key, at any level, that has no links
N_KINDS = FIRST_BAND + (len(FREQUENCY_BANDS) + 1) * (len(LENGTH_BANDS) + 1)

# Rarer words take the habits of their kind: their own would only echo the guesses made about them.
MIN_COUNT_FOR_HABITS = 4


class Entries(NamedTuple):
    """The words of some text, as the model sees them."""

    keys: Integers  # (n_words, N_LEVELS) int32
    rows: Integers  # (n_words,) int32: each word's row of habits
    signatures: Integers  # (n_words, SIGNATURE_BITS / 64) uint64


@dataclass(frozen=True, eq=False)
class Vocabulary:
    words: list[str]  # sorted
    counts: Integers  # (n_words,)
    keys: Integers  # (n_words, N_LEVELS) int32
    rows: Integers  # (n_words,) int32. The kinds' rows of habits come first; that of UNSEEN serves for boundaries.

    @classmethod
    def of(cls, side: Side) -> "Vocabulary":
        words, counts = side.words, np.bincount(side.tokens, minlength=len(side.words))
        keys = np.empty((len(words), N_LEVELS), np.int32)
        fresh = count(N_KINDS)
        for level, length in PREFIX_LENGTHS.items():
            prefixes = [prefix(bare(word), length) for word in words]
            numbers = dict(zip(dict.fromkeys(prefixes), fresh, strict=False))
            keys[:, level] = [numbers[own] for own in prefixes]
        keys[:, WORD] = next(fresh) + np.arange(len(words))
        shares = np.bincount(keys[:, STEM], counts)[keys[:, STEM]] / counts.sum()
        keys[:, KIND] = list(map(_kind, words, shares.tolist()))
        own = counts >= MIN_COUNT_FOR_HABITS
        return cls(words, counts, keys, np.where(own, N_KINDS + own.cumsum() - 1, keys[:, KIND]).astype(np.int32))

    @cached_property
    def n_tokens(self) -> int:
        return int(self.counts.sum())

    @cached_property
    def n_keys(self) -> int:
        return int(self.keys.max(initial=N_KINDS)) + 1

    @cached_property
    def kinds_of_rows(self) -> Integers:
        return np.concatenate([np.arange(N_KINDS), self.keys[self.rows >= N_KINDS, KIND]])

    def by_key(self, values: np.ndarray) -> np.ndarray:
        """Sum a value for each word into one for each key."""
        return np.bincount(self.keys.ravel(), values.repeat(N_LEVELS), self.n_keys)

    def look_up(self, words: list[str]) -> Entries:
        if words is self.words:
            return self._own_entries
        places = np.array([self._places.get(word, -1) for word in words], np.intp)
        keys, rows = self.keys[places], self.rows[places]
        for unseen in np.flatnonzero(places < 0):
            keys[unseen] = self._keys_of_unseen(words[unseen])
            rows[unseen] = keys[unseen, KIND]
        spelled = self._signatures[places]
        if (new := np.flatnonzero(~spelled.any(axis=1))).size:
            spelled[new] = signatures([words[n] for n in new])
            seen = new[places[new] >= 0]
            self._signatures[places[seen]] = spelled[seen]
        return Entries(keys, rows, spelled)

    @cached_property
    def _signatures(self) -> Integers:
        """Zero until a word is first looked up, and always in the last row, which is for unseen words."""
        return np.zeros((len(self.words) + 1, SIGNATURE_BITS // 64), np.uint64)

    @cached_property
    def _own_entries(self) -> Entries:
        return Entries(self.keys, self.rows, signatures(self.words))

    @cached_property
    def _places(self) -> dict[str, int]:
        return dict(zip(self.words, count()))

    @cached_property
    def _shares(self) -> np.ndarray:
        return self.by_key(self.counts) / self.n_tokens

    def _keys_of_unseen(self, word: str) -> list[int]:
        keys = [UNSEEN] * N_LEVELS
        for level, length in PREFIX_LENGTHS.items():
            wanted = prefix(bare(word), length)
            place = bisect_left(self.words, wanted)
            if place < len(self.words) and prefix(bare(self.words[place]), length) == wanted:
                keys[level] = self.keys[place, level]
        keys[KIND] = _kind(word, self._shares[keys[STEM]])
        return keys


def _kind(word: str, share: float) -> int:
    if not any(map(str.isalpha, word)):
        return NUMBER if any(map(str.isdigit, word)) else PUNCTUATION
    length = bisect_left(LENGTH_BANDS, len(in_latin(bare(word))) + 1)
    return FIRST_BAND + bisect_left(FREQUENCY_BANDS, share) * (len(LENGTH_BANDS) + 1) + length
