"""What the gold pairs show of each two words: how often they were linked, and how often the base model thought so."""

import zlib
from typing import NamedTuple

import numpy as np

from castlink.bitext.corpus import Floats, Integers

WHOLE, PREFIX, ENDING = slice(None), slice(4), slice(-2, None)
# Of the source word and the target word. A function word of one language is often an ending in the other.
VIEWS = ((WHOLE, WHOLE), (PREFIX, PREFIX), (WHOLE, ENDING), (ENDING, WHOLE))
N_COUNTS = 3  # linked, believed, seen


class Precedents(NamedTuple):
    keys: Integers  # rising; a key is the sum of two words' hashes under one view
    counts: Floats  # (n_keys, N_COUNTS)

    @classmethod
    def of(cls, keys: Integers, pairs: Integers, linked: np.ndarray, believed: Floats) -> tuple["Precedents", Floats]:
        """From the (n_views, n_cells) `keys` of labelled cells. Also their features, each from the other pairs."""
        distinct, groups = np.unique(keys.ravel(), return_inverse=True)
        _, in_pair = np.unique(groups * (pairs[-1] + 1) + np.tile(pairs, len(keys)), return_inverse=True)
        tallies = [np.tile(own, len(keys)) for own in (linked, believed, np.ones(len(pairs)))]
        counts, own = (np.column_stack([np.bincount(by, tally) for tally in tallies]) for by in (groups, in_pair))
        others = (counts[groups] - own[in_pair]).reshape(*keys.shape, N_COUNTS)
        return cls(distinct, counts.astype(np.float32)), _features(others)

    def features(self, keys: Integers) -> Floats:
        places = self.keys.searchsorted(keys).clip(max=len(self.keys) - 1)
        return _features(self.counts.take(places, 0) * (self.keys.take(places) == keys)[..., None])


def hashes(words: list[str], n: int) -> Integers:
    """(n_views, n_words), for side `n`."""
    rows = [[zlib.crc32(word[view[n]].encode(), salt) for word in words] for salt, view in enumerate(VIEWS)]
    return np.array(rows, np.uint64) << np.uint64(32 * n)


def _features(counts: np.ndarray) -> Floats:
    linked, believed, seen = np.moveaxis(counts, -1, 0)
    return np.vstack([np.log((linked + 0.5) / (believed + 0.5)), linked / (seen + 1)], dtype=np.float32)
