"""Grammar projection (Ganchev, Gillenwater and Taskar 2009): a parser that no target tree has taught.

The parser is a conditional random field over arcs. Each step of online EM projects its posterior p on to the q that
expects a set share of the *conserved* arcs, those carried over from the source tree, and then moves the weights by
E_q[features] - E_p[features]. So the parser fills in what the links leave open, and overrules the arcs that go
against what it has learned elsewhere.
"""

from typing import NamedTuple

import numpy as np

from castlink.bitext.corpus import Floats, Integers
from castlink.bitext.trees.eisner import best_heads, marginals
from castlink.bitext.trees.features import ARC_BITS, Text
from castlink.learn.posterior import Expectation, Indices, Moments, Vector, project_each
from castlink.progress import progress_bar

CONSERVED_SHARE = 0.9  # of what the best tree for them conserves, so that the constraint can always be met
TOLERANCE = 0.05  # in expected arcs
MAX_STEPS = 30
MAX_MULTIPLIER = 20.0
N_PASSES = 3
RATE = 0.1
DAMPING = 1.0  # Rare features learn slowly.


class Lesson(NamedTuple):
    """A few sentences to learn from."""

    text: Text
    features: Integers  # (n_features, n_arcs)
    conserved: np.ndarray  # over arcs, from 0 to 1


def fit_arcs(lessons: list[Lesson]) -> Floats:
    """The weights, by AdaGrad."""
    weights, squares = np.zeros(1 << ARC_BITS, np.float32), np.full(1 << ARC_BITS, DAMPING, np.float32)
    bounds = [CONSERVED_SHARE * _most_conserved(lesson) for lesson in lessons]
    rng = np.random.default_rng(0)
    with progress_bar("Learning the grammar", N_PASSES * len(lessons)) as bar:
        for number in np.concatenate([rng.permutation(len(lessons)) for _ in range(N_PASSES)]):
            text, features, conserved = lessons[number]
            scores = arc_scores(weights, features)
            p, _ = tree_posterior(text.lengths, scores)
            q = constrained_posterior(text.lengths, scores, conserved, bounds[number])
            moved = np.flatnonzero(np.abs(q - p) > 1e-3)
            places, kinds = np.unique(features[:, moved], return_inverse=True)
            gradient = np.bincount(kinds.ravel(), np.tile((q - p)[moved], len(features)))
            squares[places] += gradient**2
            weights[places] += RATE * gradient / np.sqrt(squares[places])
            bar.update()
    return weights


def arc_scores(weights: Floats, features: Integers) -> np.ndarray:
    return weights.take(features).sum(axis=0, dtype=float)


def tree_posterior(lengths: Integers, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each arc's probability, and each sentence's log normaliser.

    Every tree has one arc from each row, so a row may be shifted. Shifting by the best tree's arcs gives that tree the
    weight 1, and no total can vanish.
    """
    sizes = lengths.repeat(lengths)
    shifts = scores[sizes.cumsum() - sizes + best_heads(lengths, scores)]
    probabilities, log_totals = marginals(lengths, np.exp(scores - shifts.repeat(sizes)))
    return probabilities, log_totals + np.add.reduceat(shifts, lengths.cumsum() - lengths)


def constrained_posterior(
    lengths: Integers, scores: np.ndarray, conserved: np.ndarray, bounds: np.ndarray
) -> np.ndarray:
    """The arcs' probabilities under the nearest q with E_q[conserved] >= `bounds`, sentence by sentence."""

    def tilted(own: Integers, arcs: Indices, multipliers: Vector) -> tuple[np.ndarray, np.ndarray]:
        return tree_posterior(own, scores[arcs] + multipliers.clip(max=MAX_MULTIPLIER).repeat(own**2) * conserved[arcs])

    def restrict(problems: Indices, _: Indices) -> Expectation:
        own, arcs = lengths[problems], np.flatnonzero(np.isin(np.arange(len(lengths)), problems).repeat(lengths**2))
        firsts = np.cumsum(own**2) - own**2

        def expect(multipliers: Vector) -> Moments:
            q, log_totals = tilted(own, arcs, multipliers)
            mean = np.add.reduceat(q * conserved[arcs], firsts)
            return Moments(log_totals, -mean, np.add.reduceat(np.abs(q * (1 - q)) * conserved[arcs] ** 2, firsts))

        return expect

    multipliers, _ = project_each(restrict, -bounds, np.ones(len(lengths), int), False, TOLERANCE, MAX_STEPS)
    return tilted(lengths, np.arange(len(scores)), multipliers)[0]


def _most_conserved(lesson: Lesson) -> np.ndarray:
    text, _, conserved = lesson
    return np.add.reduceat(conserved[text.rows + best_heads(text.lengths, conserved)], text.starts[:-1])
