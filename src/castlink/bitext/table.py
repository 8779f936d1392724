"""A sparse table over source and target words, read for all the cells of a batch at once."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from castlink.bitext.corpus import Corpus, Integers
from castlink.bitext.workers import kernel

if TYPE_CHECKING:
    from scipy.sparse import csr_array


class Table(NamedTuple):
    """Compressed sparse rows, a row for each source key."""

    starts: Integers  # int64
    partners: Integers  # int32 target keys, in any order
    values: np.ndarray

    @classmethod
    def of(cls, matrix: "csr_array") -> "Table":
        return cls(matrix.indptr.astype(np.int64), matrix.indices.astype(np.int32, copy=False), matrix.data)

    def matrix(self, n_columns: int) -> "csr_array":
        from scipy.sparse import csr_array  # Aligning with a saved model has no need of SciPy.

        return csr_array((self.values, self.partners, self.starts), shape=(len(self.starts) - 1, n_columns))

    def look_up(self, batch: Corpus, source_keys: Integers, target_keys: Integers, n_columns: int) -> np.ndarray:
        """(n_cells, n_levels) values, zero where there is none, given (n_tokens, n_levels) keys for each side.

        No key may serve at two levels.
        """
        levels = tuple(range(source_keys.shape[1]))
        order = batch.source.tokens.argsort()
        pairs = np.arange(len(batch)).repeat(batch.source.lengths)
        found = np.empty((batch.n_cells, len(levels)), self.values.dtype)
        row = np.zeros(n_columns, self.values.dtype)
        _gather(batch.layout, order, pairs, source_keys, target_keys, *self, levels, row, found)
        return found


@kernel
def _gather(
    layout: Integers,
    order: Integers,
    pairs: Integers,
    source_keys: Integers,
    target_keys: Integers,
    starts: Integers,
    partners: Integers,
    values: np.ndarray,
    levels: tuple[int, ...],
    row: np.ndarray,
    found: np.ndarray,
) -> None:
    """Source tokens come in the `order` of their words, so each row of the table is spread into the dense `row` once
    a batch, and no cell needs a search. Unsigned indices spare the test for negative ones, and `levels` is a tuple
    so that its length is known when compiling.
    """
    for rank in range(len(order)):
        e = order[rank]
        for level in range(len(levels)):
            key, previous = source_keys[e, level], source_keys[order[rank - 1], level]
            if rank == 0 or key != previous:
                for entry in range(starts[previous], starts[previous + 1]):
                    row[np.uintp(partners[np.uintp(entry)])] = 0
                for entry in range(starts[key], starts[key + 1]):
                    row[np.uintp(partners[np.uintp(entry)])] = values[np.uintp(entry)]
        pair = pairs[e]
        first, n_targets = layout[1, pair], layout[1, pair + 1] - layout[1, pair]
        cells = layout[2, pair] + (e - layout[0, pair]) * n_targets
        for j in range(n_targets):
            for level in range(len(levels)):
                found[np.uintp(cells + j), level] = row[np.uintp(target_keys[np.uintp(first + j), level])]
