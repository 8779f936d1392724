"""The cells that could be links, and their features: association, position, spelling, frequency and posteriors."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from castlink.bitext.corpus import Corpus, Floats, Integers
from castlink.bitext.grid import Grid
from castlink.bitext.model import Beliefs, Inference
from castlink.bitext.supervised.profiles import Described

N_FEATURES = 134  # with those of the precedents
DOUBT = 1e-4
LEAST_POSTERIOR = 0.003  # in either direction, for a candidate
ANCHOR = 0.15  # A cell beside a link this likely is a candidate too.
AROUND = [(di, dj) for di in (-1, 0, 1) for dj in (-1, 0, 1) if di or dj] + [(0, 2), (0, -2), (2, 0), (-2, 0)]
FURTHER = [(di, dj) for di in (-2, -1, 1, 2) for dj in (-2, -1, 1, 2) if abs(di) + abs(dj) > 2]


class Candidates:
    def __init__(self, batch: Corpus, inference: Inference, beliefs: Beliefs, described: list[Described]) -> None:
        self.described = described
        (forward, reverse), combined = beliefs.posteriors, inference.combine(batch, beliefs)
        likeliest = np.maximum(np.maximum(forward, reverse), combined)
        kept = likeliest > LEAST_POSTERIOR
        anchors = Grid(batch, np.flatnonzero(likeliest > ANCHOR))
        n_source, n_target = (side.lengths[anchors.pairs] for side in batch.sides)
        for di, dj in AROUND:
            i, j = anchors.places[0] + di, anchors.places[1] + dj
            kept[(anchors.cells + di * n_target + dj)[(i >= 0) & (i < n_source) & (j >= 0) & (j < n_target)]] = True
        self.grid = Grid(batch, np.flatnonzero(kept))
        self.beliefs = [values[self.grid.cells].clip(0, 1) for values in (forward, reverse, combined)]
        self.association = beliefs.association[self.grid.cells]

    @cached_property
    def ranks(self) -> list[Integers]:
        """The rank by frequency of each candidate's source word, and of its target word."""
        return [self.described[n].ranks[self._words(n)] for n in (0, 1)]

    def keys(self) -> Integers:
        """For `Precedents`."""
        return self.described[0].hashes.take(self._words(0), 1) + self.described[1].hashes.take(self._words(1), 1)

    def features(self, precedents: Floats) -> Floats:
        """(n_features, n_candidates)"""
        return np.vstack(
            [precedents, *self._of_links(), *self._of_spelling(), *self._of_word(0), *self._of_word(1)],
            dtype=np.float32,
        )

    def _of_links(self) -> Iterator[np.ndarray]:
        grid, (forward, reverse, combined) = self.grid, self.beliefs
        for belief in self.beliefs:
            yield belief
            yield np.log((belief + DOUBT) / (1 - belief + DOUBT))
        padded = grid.spread(combined, corners=1)
        yield from (grid.beside(padded, *step) for step in AROUND + FURTHER)
        for values in (forward, reverse, np.log1p(self.association)):
            padded = grid.spread(values)
            yield from (grid.beside(padded, *step) for step in ((0, 1), (0, -1), (1, 0), (-1, 0)))
        yield np.log1p(self.association)
        yield np.log(self.association + DOUBT)
        source, target = ((grid.places[n] + 0.5) / grid.batch.sides[n].lengths[grid.pairs] for n in (0, 1))
        yield np.abs(source - target)

    def _of_spelling(self) -> Iterator[np.ndarray]:
        source, target = (self.described[n].signatures.take(self._words(n), 0) for n in (0, 1))
        common, *sizes = (
            np.bitwise_count(bits) @ np.ones(bits.shape[1], np.float32) for bits in (source & target, source, target)
        )
        yield from (common / (size + 2) for size in sizes)  # Each way, since a compound holds its parts.
        yield 2 * common == sizes[0] + sizes[1]

    def _of_word(self, n: int) -> Iterator[np.ndarray]:
        grid, side, combined = self.grid, self.grid.batch.sides[n], self.beliefs[2]
        totals = [grid.by_token(n, belief) for belief in self.beliefs]
        yield from (total[grid.tokens[n]] - belief for total, belief in zip(totals, self.beliefs, strict=True))
        yield np.log((self.association + DOUBT) / (grid.highest(n, self.association)[grid.tokens[n]] + DOUBT))
        partners = grid.by_token(n, combined * grid.places[1 - n]) / (totals[2] + DOUBT)
        yield self.described[n].usages.take(self._words(n), 0).T
        traits = self.described[n].traits.take(side.tokens, 0)
        for step in (-1, 0, 1):
            yield grid.shifted(n, traits, step).T
            linked = grid.shifted(n, totals[2], step, outside=1).clip(max=1)
            yield linked
            yield linked * np.log1p(np.abs(grid.shifted(n, partners, step) - step - grid.places[1 - n]))

    def _words(self, n: int) -> Integers:
        return self.grid.batch.sides[n].tokens[self.grid.tokens[n]]
