"""The experts' opinions combined into one score, with weights chosen from the candidates alone."""

from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax

from castlink.learn.partial.convex import Floats
from castlink.learn.partial.discriminant import Discriminant
from castlink.learn.partial.kernel import KernelModel

# For the opinions, in the order of `opinions`. With few rows the weights stay near these.
USUAL_WEIGHTS = np.array([0.1, 1.0, 2.0, 0.0])
WEIGHT_BOUNDS = [(0, None), (0, None), (0, None), (None, None)]
WEIGHT_STIFFNESS = np.array([5.0, 5.0, 0.2, 5.0])
# Four weights need no more than this many pairs of a row and a label.
MAX_CELLS = 200_000
# A regression's estimate of a probability may be negative; it is bent to stay positive below about this.
SOFT_FLOOR = 0.03
# The learned metric has seen each row's own guess, so its held-out predictions flatter it: its share is not fitted.
LEARNED_METRIC_SHARE = 0.5


def opinions(likelihoods: Floats, regressions: list[Floats], shares: Floats) -> Floats:
    """(4, n_rows, n_labels): the discriminant's scores, the regressions' logarithm, the regressions, the log prior.

    The regressions, in the plain metric and then perhaps in the learned one, predict departures from `shares`.
    """
    stacked = np.zeros((len(USUAL_WEIGHTS), *likelihoods.shape), dtype=likelihoods.dtype)
    stacked[0] = likelihoods
    parts = [1.0] if len(regressions) == 1 else [1 - LEARNED_METRIC_SHARE, LEARNED_METRIC_SHARE]
    for part, regression in zip(parts, regressions, strict=True):
        estimate = regression + shares
        stacked[1] += part * np.arcsinh(estimate / (2 * SOFT_FLOOR))  # log((p + √(p² + 4 floor²)) / 2) + constant
        stacked[2] += part * estimate
    stacked[3] = np.log(shares)
    stacked -= stacked.mean(axis=2, keepdims=True)
    return stacked


def pooled(stacked: Floats, weights: Floats) -> Floats:
    return np.tensordot(weights.astype(stacked.dtype), stacked, axes=1)


def fit_weights(stacked: Floats, evidence: Floats, start: Floats) -> Floats:
    """Maximise the candidate sets' likelihood, Σ log Σ_y P(y | x) P(set | y). `evidence` is log P(set | y)."""
    n_rows = max(MAX_CELLS // evidence.shape[1], 1)
    stacked, evidence = stacked[:, :n_rows].astype(np.float64), evidence[:n_rows]

    def objective(weights: Floats) -> tuple[float, Floats]:
        scores = pooled(stacked, weights)
        before, total = _normalise(scores)
        after, explained = _normalise(scores + evidence)
        pull = WEIGHT_STIFFNESS * (weights - USUAL_WEIGHTS)
        return total - explained + pull @ (weights - USUAL_WEIGHTS) / 2, np.tensordot(stacked, before - after) + pull

    return minimize(objective, start, jac=True, method="L-BFGS-B", bounds=WEIGHT_BOUNDS, options={"ftol": 1e-5}).x


def _normalise(scores: Floats) -> tuple[Floats, float]:
    """Each row's softmax, and the sum over rows of log Σ exp(score)."""
    probabilities = softmax(scores, axis=1)
    return probabilities, (scores.max(axis=1) - np.log(probabilities.max(axis=1))).sum()


@dataclass(frozen=True, slots=True, eq=False)
class Pool:
    discriminant: Discriminant
    regressions: list[KernelModel]
    shares: Floats  # (n_labels,): how common each label is
    weights: Floats

    def scores(self, rows: Floats) -> Floats:
        """Log-probabilities up to a constant for each row: (n_rows, n_labels)."""
        regressions = [regression.predict(rows) for regression in self.regressions]
        return pooled(opinions(self.discriminant.scores(rows), regressions, self.shares), self.weights)
