"""Kernel ridge regression on landmarks (Nyström), with predictions for the training rows as if they were left out."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.linalg import cholesky, get_blas_funcs, get_lapack_funcs, solve
from scipy.spatial.distance import cdist

from castlink.learn.partial.convex import Floats

RIDGE = 0.05
# Added to squared distances: it rounds the kernel's tip, where single precision would otherwise be far off.
TIP = 1e-4
# Keeps the landmarks' kernel matrix invertible when rows repeat.
JITTER = 1e-3
GRADIENT_PROBES = 200

Distances = Callable[[Floats, Floats], Floats]


def unit_spread(rows: Floats, metric: Floats) -> Floats:
    """`metric`, scaled so that the mean squared distance between two of the rows is 1."""
    spread = np.sqrt(2 * (rows @ metric).var(axis=0, dtype=np.float64).sum())
    return (metric / spread if spread > 0 else metric).astype(rows.dtype)


def euclidean(points: Floats, landmarks: Floats) -> Floats:
    squares = points @ (-2 * landmarks.T)
    squares += (points**2).sum(axis=1, keepdims=True)
    squares += (landmarks**2).sum(axis=1) + TIP
    return np.sqrt(np.maximum(squares, TIP, out=squares), out=squares)


def city_block(points: Floats, landmarks: Floats) -> Floats:
    """Scaled so that, as with `euclidean`, two rows under `unit_spread` lie about 1 apart."""
    return (cdist(points, landmarks, "cityblock") / (2 * points.shape[1] / np.pi) ** 0.5).astype(points.dtype)


def _laplace(distances: Floats) -> Floats:
    return np.exp(np.negative(distances, out=distances), out=distances)


def _inverse_root(matrix: Floats, ridge: float) -> Floats:
    """The upper triangular R with R Rᵀ = (matrix + ridge · I)⁻¹."""
    matrix[np.diag_indices_from(matrix)] += ridge
    root = cholesky(matrix.T, overwrite_a=True, check_finite=False)
    return get_lapack_funcs("trtri", (root,))(root, overwrite_c=True)[0]


def _times_triangle(matrix: Floats, upper: Floats) -> Floats:
    """matrix @ upper in half the time, and in the place of `matrix`."""
    return get_blas_funcs("trmm", (matrix,))(1.0, upper, matrix.T, trans_a=True, overwrite_b=True).T


@dataclass(frozen=True, slots=True, eq=False)
class KernelModel:
    """Predicts exp(-distance to each landmark) @ coefficients."""

    distances: Distances
    metric: Floats  # (n_features, n_dimensions)
    landmarks: Floats  # (n_landmarks, n_dimensions)
    coefficients: Floats  # (n_landmarks, n_targets)

    def predict(self, rows: Floats) -> Floats:
        return _laplace(self.distances(rows @ self.metric, self.landmarks)) @ self.coefficients

    def relevance(self) -> tuple[Floats, Floats]:
        """Directions in feature space, as columns, and the predictions' summed squared slope along each."""
        outer = np.zeros((self.metric.shape[1],) * 2)
        for probe in self.landmarks[:GRADIENT_PROBES]:
            offsets = self.landmarks - probe
            distances = euclidean(probe[None], self.landmarks).T
            slopes = (self.coefficients * (np.exp(-distances) / distances)).T @ offsets
            outer += slopes.T @ slopes
        strengths, axes = np.linalg.eigh(outer)
        return self.metric @ axes, np.maximum(strengths, 0)


class KernelSmoother:
    """The regression for fixed rows, factorised once, after which new targets cost two matrix products.

    `peers` lists groups of rows that can be left out together. The first `n_landmarks` rows are the landmarks.
    """

    def __init__(
        self,
        rows: Floats,
        metric: Floats,
        n_landmarks: int,
        peers: list[NDArray[np.intp]],
        distances: Distances = euclidean,
    ) -> None:
        self.metric, self.distances = unit_spread(rows, metric), distances
        points = rows @ self.metric
        self.landmarks = points[:n_landmarks].copy()
        precise = self.landmarks.astype(np.float64)
        self.whitener = _inverse_root(_laplace(distances(precise, precise)), JITTER).astype(rows.dtype)
        features = _times_triangle(_laplace(distances(points, self.landmarks)), self.whitener)
        self.root = _inverse_root(features.T @ features, RIDGE)
        # The fitted values are H @ targets, with the hat matrix H = basis @ basisᵀ, which is never formed.
        self.basis = _times_triangle(features, self.root)
        # Leaving out the rows G turns their residuals r into (I - H[G, G])⁻¹ r.
        self.without_self = sparse.diags_array(1 / (1 - np.einsum("ij,ij->i", self.basis, self.basis)))
        self.without_peers = self._leave_out(peers)

    def held_out(self, targets: Floats, peer_discount: float = 0.0) -> Floats:
        """Each row's prediction from the other rows, moved by `peer_discount` towards that without its peers too."""
        residuals = targets - self.basis @ (self.basis.T @ targets)
        alone, apart = self.without_self @ residuals, self.without_peers @ residuals
        return targets - (1 - peer_discount) * alone - peer_discount * apart

    def fit(self, targets: Floats, more: Iterable[tuple[Floats, Floats]] = ()) -> KernelModel:
        """The regression on this smoother's rows and on `more` blocks of rows and targets, seen one at a time."""
        moments = self.basis.T @ targets
        gram = None  # of this smoother's own rows it is the identity, ridge included
        for rows, block_targets in more:
            basis = _laplace(self.distances(rows @ self.metric, self.landmarks))
            basis = _times_triangle(_times_triangle(basis, self.whitener), self.root)
            gram = (np.eye(len(moments)) if gram is None else gram) + basis.T @ basis
            moments += basis.T @ block_targets
        weights = moments if gram is None else solve(gram, moments, assume_a="pos").astype(moments.dtype)
        return KernelModel(self.distances, self.metric, self.landmarks, self.whitener @ (self.root @ weights))

    def _leave_out(self, peers: list[NDArray[np.intp]]) -> sparse.csr_array:
        alone = np.ones(len(self.basis), dtype=bool)
        blocks = []
        for group in peers:
            alone[group] = False
            basis = self.basis[group]
            blocks.append(np.linalg.inv(np.eye(len(group), dtype=basis.dtype) - basis @ basis.T))
        blocks.append(sparse.diags_array(self.without_self.diagonal()[alone]))
        position = np.argsort(np.concatenate([*peers, np.flatnonzero(alone)]))
        return sparse.csr_array(sparse.block_diag(blocks))[position][:, position]
