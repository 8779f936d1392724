"""Some cells of a batch, and what lies around them."""

import numpy as np

from castlink.bitext.corpus import Corpus, Floats, Integers

MARGIN = 2


class Grid:
    """The cells are laid out with a margin around each pair, so that their neighbours need no bounds."""

    def __init__(self, batch: Corpus, cells: Integers) -> None:
        self.batch, self.cells = batch, cells
        self.pairs, *self.places = batch.locate(cells)
        self.tokens = [side.starts[self.pairs] + places for side, places in zip(batch.sides, self.places, strict=True)]
        heights, widths = (side.lengths + 2 * MARGIN for side in batch.sides)
        sizes = heights * widths
        ends = sizes.cumsum()
        origins = ends - sizes + MARGIN * (widths + 1)  # of each pair's first cell
        self._corners = np.concatenate([origins - widths - 1, ends - (MARGIN - 1) * widths - MARGIN])
        self._size, self._widths = ends[-1], widths[self.pairs]
        self._spots = origins[self.pairs] + self.places[0] * self._widths + self.places[1]

    def spread(self, values: np.ndarray, corners: float = 0) -> np.ndarray:
        """`corners` stands before each pair's first cell and after its last, as if the boundaries were linked."""
        padded = np.zeros(self._size, values.dtype)
        padded[self._corners], padded[self._spots] = corners, values
        return padded

    def beside(self, padded: np.ndarray, di: int | Integers, dj: int | Integers) -> np.ndarray:
        return padded.take(self._spots + di * self._widths + dj)

    def by_token(self, n: int, values: np.ndarray) -> Floats:
        return np.bincount(self.tokens[n], values, len(self.batch.sides[n].tokens)).astype(np.float32)

    def highest(self, n: int, values: Floats) -> Floats:
        result = np.zeros(len(self.batch.sides[n].tokens), np.float32)
        np.maximum.at(result, self.tokens[n], values)
        return result

    def shifted(self, n: int, values: np.ndarray, step: int, outside: float = 0) -> np.ndarray:
        """For each cell, the value of the token `step` places after its own on side `n`."""
        places = self.places[n] + step
        inside = (places >= 0) & (places < self.batch.sides[n].lengths[self.pairs])
        found = values.take(self.tokens[n] + step, axis=0, mode="clip")
        found[~inside] = outside
        return found
