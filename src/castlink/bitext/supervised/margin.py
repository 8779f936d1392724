"""The matching model's scores, which are linear in its weights, and their large-margin training."""

import numpy as np

from castlink.bitext.corpus import Floats
from castlink.bitext.grid import Grid
from castlink.bitext.supervised.features import Candidates
from castlink.bitext.supervised.matching import N_FERTILITIES, Graph, Scores, match
from castlink.learn.descent import Adam, probability

LEAST_LOG_ODDS = -4.0  # A weaker candidate takes no part in the matching.
# Two links in step, two swapped, a source word with two target words in a row, and the reverse.
STEPS = [(1, 1), (1, -1), (0, 1), (1, 0)]
N_LINK_FEATURES, N_WORD_FEATURES = 5, 6
N_WEIGHTS = N_LINK_FEATURES + N_FERTILITIES * N_WORD_FEATURES + len(STEPS)

MISSED, WRONG = 1.3, 0.7  # the loss for a link; a missed one raises the error rate more
REGULARISATION = 300.0
N_STEPS = 60
RATE = 0.03
FORCED = 100.0


class Matching:
    """The matching problems of one batch."""

    def __init__(self, candidates: Candidates, log_odds: Floats) -> None:
        self.kept = log_odds > LEAST_LOG_ODDS
        self.grid = grid = Grid(candidates.grid.batch, candidates.grid.cells[self.kept])
        self.probabilities = probability(log_odds[self.kept])
        numbers = grid.spread(np.arange(1, len(grid.cells) + 1))
        self.graph = Graph(
            grid.pairs.searchsorted(np.arange(len(grid.batch) + 1)),
            np.column_stack([grid.tokens[0], len(grid.batch.source.tokens) + grid.tokens[1]]),
            np.column_stack([grid.beside(numbers, way * di, way * dj) - 1 for way in (1, -1) for di, dj in STEPS]),
        )
        beliefs = (belief[self.kept] for belief in candidates.beliefs)
        self.of_links = np.column_stack([log_odds[self.kept], np.ones(len(grid.cells)), *beliefs])
        self.of_words = np.zeros((len(grid.batch.source.tokens) + len(grid.batch.target.tokens), N_WORD_FEATURES))
        for n, block in enumerate(np.split(self.of_words, [len(grid.batch.source.tokens)])):
            traits = candidates.described[n].traits[grid.batch.sides[n].tokens]
            block[:, 3 * n : 3 * n + 3] = np.column_stack([np.ones(len(traits)), traits[:, 0] / 10, traits[:, 1]])

    def best(self, weights: np.ndarray, bonus: np.ndarray | float = 0) -> np.ndarray:
        links, fertility, steps = np.split(weights.astype(float), [N_LINK_FEATURES, N_WEIGHTS - len(STEPS)])
        scores = Scores(
            self.of_links @ links + bonus,
            self.of_words @ fertility.reshape(N_WORD_FEATURES, N_FERTILITIES),
            (self.graph.neighbours >= 0) * np.tile(steps, 2),
        )
        return match(self.graph, scores, self.probabilities)

    def totals(self, chosen: np.ndarray) -> np.ndarray:
        """The features of an alignment, whose product with the weights is its score."""
        degrees = np.bincount(self.graph.ends[chosen].ravel(), minlength=len(self.of_words))
        by_fertility = (degrees[:, None] - np.arange(N_FERTILITIES)).clip(0, [1] * (N_FERTILITIES - 1) + [np.inf])
        neighbours = self.graph.neighbours[chosen, : len(STEPS)]
        together = (chosen[neighbours] & (neighbours >= 0)).sum(axis=0)
        return np.concatenate([chosen @ self.of_links, (self.of_words.T @ by_fertility).ravel(), together])


def fit_margin(matching: Matching, sure: np.ndarray, possible: np.ndarray) -> Floats:
    """Minimise  REGULARISATION / 2 |w - w0|² + max_y [w · f(y) + loss(y)] - w · f(gold)  by its subgradient.

    w0 trusts the networks alone. The gold alignment has the sure links, and whichever possible links score best.
    """
    first = np.eye(N_WEIGHTS)[0]
    weights = first.copy()
    descent = Adam(weights, RATE, N_STEPS)
    sign = sure[matching.kept].astype(float) - ~possible[matching.kept]
    loss = np.where(sign > 0, -MISSED, -WRONG * sign)
    for _ in range(N_STEPS):
        rival, gold = (matching.totals(matching.best(weights, bonus)) for bonus in (loss, FORCED * sign))
        descent.step(REGULARISATION * (weights - first) + rival - gold)
    return weights.astype(np.float32)
