"""How much a face looks like each person: linear discriminants, learned from the episode's own guesses."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from castlink.naming.episode import Matrix

SHRINKAGE = 0.1  # the least share of the within-person covariance that is spherical
CENTRING_FACES = 30  # the mean of fewer faces is mostly somebody's looks, and is left in
REPEAT_DISCOUNT = 0.7  # n tracks from one camera set-up are worth n ** (1 - this) independent ones
CLUSTER_BIAS = 0.5  # variance by which a cluster's mean may differ from its person's, as a share of the spread
MIN_SPREAD = 0.05  # of people's means, when the clusters so far show none
TAIL = 10  # degrees of freedom of a person's faces about their mean
CHANCE = 3.5  # standard deviations of the cosine between two unrelated faces


@dataclass(frozen=True, slots=True, eq=False)
class Appearance:
    """Faces in coordinates where one person's faces scatter with unit variance, and people's means with `spread`.

    This is probabilistic linear discriminant analysis (Ioffe 2006) with a spherical prior on the means.
    """

    faces: Matrix  # (n, d)
    weights: Matrix  # (n,): how many independent looks each row is worth
    spread: float

    @classmethod
    def fit(cls, embeddings: Matrix, counts: Matrix, members: Matrix) -> "Appearance":
        """`embeddings` (n, d) are each the mean of `counts` tracks; `members` (n, k) shares them out to clusters."""
        n, d = embeddings.shape
        weights = counts ** (1 - REPEAT_DISCOUNT)
        shares = members * weights[:, None]
        centred = embeddings - embeddings.sum(axis=0) / (n + CENTRING_FACES)
        sizes, sums = shares.sum(axis=0), shares.T @ centred
        means = sums / np.maximum(sizes, 1e-9)[:, None]
        scatter = (centred * shares.sum(axis=1, keepdims=True)).T @ centred - sums.T @ means
        freedom = max(members.sum() - ((members**2).sum(axis=0) / np.maximum(members.sum(axis=0), 1e-9)).sum(), 0)
        total = np.square(centred).mean() + 1e-12
        variance = (np.trace(scatter) / d + total) / (
            freedom + 2
        )  # two faces' worth of belief that it is half the total
        spherical = SHRINKAGE + (1 - SHRINKAGE) * min(d / (freedom + 1), 1) ** 2
        shape = scatter / max(np.trace(scatter) / d, 1e-12)
        scales, axes = np.linalg.eigh(variance * ((1 - spherical) * shape + spherical * np.eye(d)))
        whitening = axes / np.sqrt(scales)
        seen = np.minimum(sizes, 10)
        between = (
            np.square(means @ whitening).mean(axis=1) - (members * shares).sum(axis=0) / np.maximum(sizes, 1e-9) ** 2
        )
        return cls(centred @ whitening, weights, max(float(between @ seen / max(seen.sum(), 1e-9)), MIN_SPREAD))

    def likeness(self, members: Matrix) -> Matrix:
        """Log-likelihood of each face under each cluster, against a person not seen before: (n, k).

        Each face is left out of the clusters' means, so that it cannot confirm its own guess.
        """
        shares = members * self.weights[:, None]
        sums, own = shares.T @ self.faces, np.square(self.faces).sum(axis=1, keepdims=True)
        products = self.faces @ sums.T
        doubt = 1 / (shares.sum(axis=0) - shares + 1 / self.spread)  # the variance of the cluster's mean
        sums_squared = np.square(sums).sum(axis=1) - 2 * shares * products + shares**2 * own
        distances = own - 2 * doubt * (products - shares * own) + doubt**2 * sums_squared
        noise = 1 / self.weights[:, None]
        return self._log_density(distances, noise + doubt) - self._log_density(own, noise + self.spread)

    def resembles(self, members: Matrix) -> NDArray[np.bool_]:
        """Whether each face points the way of the other `members` (n,) more closely than chance allows."""
        others = members @ self.faces - members[:, None] * self.faces
        lengths = np.linalg.norm(others, axis=1) * np.linalg.norm(self.faces, axis=1)
        return (others * self.faces).sum(axis=1) > min(CHANCE / np.sqrt(self.faces.shape[1]), 0.8) * lengths

    def sameness(self, members: Matrix) -> Matrix:
        """Log-odds, by looks alone, that each two clusters are one person: (k, k)."""
        shares = members * self.weights[:, None]
        sizes = shares.sum(axis=0) + 1e-9
        precision = 1 / (1 / sizes + CLUSTER_BIAS * self.spread)
        sums = (shares.T @ self.faces) * (precision / sizes)[:, None]
        products = sums @ sums.T
        alone = self._log_evidence(products.diagonal(), precision)
        joint = products.diagonal()[:, None] + 2 * products + products.diagonal()
        return self._log_evidence(joint, precision[:, None] + precision) - alone[:, None] - alone

    def _log_evidence(self, sums_squared: Matrix, precision: Matrix) -> Matrix:
        d = self.faces.shape[1]
        return 0.5 * (sums_squared / (precision + 1 / self.spread) - d * np.log1p(precision * self.spread))

    def _log_density(self, distances: Matrix, variance: Matrix) -> Matrix:
        """Student's t, since a blurred or turned face is far from everybody."""
        d = self.faces.shape[1]
        return -0.5 * ((TAIL + d) * np.log1p(distances / (variance * TAIL)) + d * np.log(variance))
