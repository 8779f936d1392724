"""Linear discriminant analysis from soft labels, with each training row's score as if it had been left out."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from scipy.linalg import cholesky, solve_triangular

from castlink.learn.partial.convex import Floats

# The covariance is shrunk towards a sphere as if by this many more rows for each feature, and by a trace of all rows.
SPHERE_ROWS_PER_FEATURE = 0.5
SPHERE_SHARE = 1e-3
# Each label's mean is shrunk as if by one more row at the origin.
ORIGIN_ROWS = 1.0
# Student's t in place of the normal, so that an outlier is not certain of its label.
DEGREES_OF_FREEDOM = 30.0
# With soft labels a row's leverage is approximate and may reach 1.
MAX_LEVERAGE = 0.95
TINY = 1e-12


@dataclass(frozen=True, slots=True, eq=False)
class Discriminant:
    whitener: Floats  # (n_features, n_features): makes the scatter within labels the identity
    means: Floats  # (n_labels, n_features), whitened
    counts: Floats  # (n_labels,)

    @classmethod
    def fit(cls, rows: Floats, beliefs: Floats) -> Self:
        n_rows, n_features = rows.shape
        counts = beliefs.sum(axis=0, dtype=np.float64) + ORIGIN_ROWS
        means = beliefs.T @ rows / counts[:, None]
        scatter = rows.T @ rows - (means.T * counts) @ means
        sphere = (SPHERE_ROWS_PER_FEATURE * n_features / n_rows + SPHERE_SHARE) * np.trace(scatter) / n_features
        root = cholesky(scatter + (sphere + TINY) * np.eye(n_features))
        whitener = solve_triangular(root, np.eye(n_features))
        return cls(*(array.astype(rows.dtype) for array in (whitener, means @ whitener, counts)))

    def scores(self, rows: Floats) -> Floats:
        """Each label's log-likelihood, up to a constant: (n_rows, n_labels)."""
        return self._log_likelihood(self._distances(rows @ self.whitener))

    def held_out_scores(self, rows: Floats, beliefs: Floats) -> Floats:
        """`scores` of the training rows, each taken out of the means and (by Sherman-Morrison) out of the scatter."""
        white = rows @ self.whitener
        residuals = white - beliefs @ self.means
        growth = self.counts / (self.counts - beliefs)  # a mean backs away from the row that leaves it
        weight = (beliefs * growth).sum(axis=1, keepdims=True)
        leverage = np.minimum(weight * (residuals**2).sum(axis=1, keepdims=True), MAX_LEVERAGE)
        along = (white * residuals).sum(axis=1, keepdims=True) - residuals @ self.means.T
        return self._log_likelihood(growth**2 * (self._distances(white) + weight * along**2 / (1 - leverage)))

    def relevance(self) -> tuple[Floats, Floats]:
        """Directions in feature space, as columns, and the share of the variance along each that labels explain."""
        ratios, axes = np.linalg.eigh((self.means.T * self.counts) @ self.means)
        ratios = np.maximum(ratios, 0)
        return self.whitener @ axes, ratios / (1 + ratios)

    def _distances(self, white: Floats) -> Floats:
        squares = (white**2).sum(axis=1, keepdims=True) - 2 * white @ self.means.T + (self.means**2).sum(axis=1)
        return np.maximum(squares, 0)

    def _log_likelihood(self, distances: Floats) -> Floats:
        exponent = (DEGREES_OF_FREEDOM + len(self.whitener)) / 2
        return -exponent * np.log1p(distances * (self.counts.sum() / DEGREES_OF_FREEDOM))
