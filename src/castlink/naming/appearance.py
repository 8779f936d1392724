"""How much a face looks like each person: linear discriminants, learned from the episode's own guesses."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from castlink.naming.episode import Matrix

SHRINKAGE = 0.1  # the least share of the within-person covariance that is spherical
CENTRING_FACES = 30  # the mean of fewer faces is partly somebody's looks
UNLIKE = 0.25  # the quantile of all pairs' likeness at which two faces are surely two people's
REPEAT_DISCOUNT = 0.7  # n tracks from one camera set-up are worth n ** (1 - this) independent ones
CLUSTER_BIAS = 0.5  # variance by which a cluster's mean may differ from its person's, as a share of the spread
LEAST_DIMENSIONS = 48  # while the clusters are mixed, their faces seem to vary in far too few
SAMPLE = 150  # faces, for what is estimated from pairs
MIN_SPREAD = 0.05  # of people's means, when the clusters so far show none
PRIOR_FACES = 16  # faces' worth of belief that one person's variance is half the total; a clip has too few to tell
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
    dimensions: float  # in which one person's faces vary independently

    @classmethod
    def fit(cls, embeddings: Matrix, counts: Matrix, members: Matrix) -> "Appearance":
        """`embeddings` (n, d) are each the mean of `counts` tracks; `members` (n, k) shares them out to clusters."""
        d = embeddings.shape[1]
        weights = counts ** (1 - REPEAT_DISCOUNT)
        shares = members * weights[:, None]
        centred = embeddings - _common_part(embeddings)
        sizes, sums = shares.sum(axis=0), shares.T @ centred
        means = sums / np.maximum(sizes, 1e-9)[:, None]
        scatter = (centred * shares.sum(axis=1, keepdims=True)).T @ centred - sums.T @ means
        freedom = max(members.sum() - ((members**2).sum(axis=0) / np.maximum(members.sum(axis=0), 1e-9)).sum(), 0)
        total = np.square(centred).mean() + 1e-12
        variance = (np.trace(scatter) / d + PRIOR_FACES * total / 2) / (freedom + PRIOR_FACES)
        spherical = SHRINKAGE + (1 - SHRINKAGE) * min(d / (freedom + 1), 1) ** 2
        shape = scatter / max(np.trace(scatter) / d, 1e-12)
        scales, axes = np.linalg.eigh(variance * ((1 - spherical) * shape + spherical * np.eye(d)))
        whitening = axes / np.sqrt(scales)
        seen = np.minimum(sizes, 10)
        between = (
            np.square(means @ whitening).mean(axis=1) - (members * shares).sum(axis=0) / np.maximum(sizes, 1e-9) ** 2
        )
        faces = centred @ whitening
        dimensions = _dimensions(faces, members)
        spread = max(float(between @ seen / max(seen.sum(), 1e-9)), MIN_SPREAD)
        return cls(faces * np.sqrt(dimensions / d), weights, spread, dimensions)

    def likeness(self, members: Matrix) -> Matrix:
        """Log-likelihood of each face under each cluster, against a person not seen before: (n, k).

        Each face is left out of the clusters' means, so that it cannot confirm its own guess.
        """
        shares = members * self.weights[:, None]
        own, products, sums_squared = self._leave_out(shares)
        doubt = 1 / (shares.sum(axis=0) - shares + 1 / self.spread)  # the variance of the cluster's mean
        distances = own - 2 * doubt * products + doubt**2 * sums_squared
        noise = 1 / self.weights[:, None]
        return self._log_density(distances, noise + doubt) - self._log_density(own, noise + self.spread)

    def resembles(self, members: Matrix) -> NDArray[np.bool_]:
        """Whether each face points the way of each cluster's other faces more closely than chance allows: (n, k)."""
        own, products, sums_squared = self._leave_out(members)
        return products > min(CHANCE / np.sqrt(self.dimensions), 0.8) * np.sqrt(own * sums_squared + 1e-9)

    def _leave_out(self, shares: Matrix) -> tuple[Matrix, Matrix, Matrix]:
        """x.x, x.s and s.s, for each face x and each cluster's sum s of its other faces."""
        sums, own = shares.T @ self.faces, np.square(self.faces).sum(axis=1, keepdims=True)
        products = self.faces @ sums.T
        sums_squared = np.square(sums).sum(axis=1) - 2 * shares * products + shares**2 * own
        return own, products - shares * own, np.maximum(sums_squared, 0)

    def totals(self, members: Matrix) -> Matrix:
        """Each cluster's sum of faces, and last its size: (k, d + 1). They add up when clusters are joined."""
        shares = members * self.weights[:, None]
        return np.column_stack([shares.T @ self.faces, shares.sum(axis=0)])

    def sameness(self, totals: Matrix) -> Matrix:
        """Log-odds, by looks alone, that each two clusters are one person: (k, k).

        A short mean is a mixed cluster's. Taken as it is, it would be near everybody, and each merger would bring more.
        """
        sizes = totals[:, -1] + 1e-9
        precision = 1 / (1 / sizes + CLUSTER_BIAS * self.spread)
        means = totals[:, :-1] / sizes[:, None]
        shortness = self.dimensions * (self.spread + 1 / sizes) / (np.square(means).sum(axis=1) + 1e-9)
        sums = means * (precision * np.sqrt(np.maximum(shortness, 1)))[:, None]
        products = sums @ sums.T
        alone = self._log_evidence(products.diagonal(), precision)
        joint = products.diagonal()[:, None] + 2 * products + products.diagonal()
        prior = -np.log(max(len(sizes), 1))  # Among more clusters, more are alike by chance.
        return prior + self._log_evidence(joint, precision[:, None] + precision) - alone[:, None] - alone

    def _log_evidence(self, sums_squared: Matrix, precision: Matrix) -> Matrix:
        d = self.dimensions
        return 0.5 * (sums_squared / (precision + 1 / self.spread) - d * np.log1p(precision * self.spread))

    def _log_density(self, distances: Matrix, variance: Matrix) -> Matrix:
        """Student's t, since a blurred or turned face is far from everybody."""
        d = self.dimensions
        return -0.5 * ((TAIL + d) * np.log1p(distances / (variance * TAIL)) + d * np.log(variance))


def _common_part(embeddings: Matrix) -> Matrix:
    """What everybody's embedding shares: of the mean, at least as much as different people have in common."""
    mean, sample = embeddings.mean(axis=0), embeddings[:: len(embeddings) // SAMPLE + 1]
    shared = np.quantile(sample @ sample.T, UNLIKE) / (mean @ mean + 1e-9)
    return mean * np.clip(shared, len(embeddings) / (len(embeddings) + CENTRING_FACES), 1)


def _dimensions(faces: Matrix, members: Matrix) -> float:
    """The effective number, tr(S)^2 / tr(S^2), from the angles between the residuals of different people's faces.

    Colours and pixels have far fewer than their length says, and would make looks seem surer than they are.
    """
    faces, members = faces[:: len(faces) // SAMPLE + 1], members[:: len(faces) // SAMPLE + 1]
    means = members.T @ faces / (members.sum(axis=0)[:, None] + 1e-9)
    residuals = members.sum(axis=1, keepdims=True) * faces - members @ means
    apart, lengths = members @ members.T < 0.1, np.square(residuals).sum(axis=1)
    estimate = lengths @ apart @ lengths / (np.square(residuals @ residuals.T)[apart].sum() + 1e-12)
    return float(min(max(estimate, LEAST_DIMENSIONS), faces.shape[1]))
