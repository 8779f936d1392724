"""The convex losses of Cour, Sapp, Jordan and Taskar (CVPR 2009), and their minimisation for a linear model."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit
from threadpoolctl import threadpool_limits

Floats = NDArray[np.floating]
Mask = NDArray[np.bool_]
LossName = Literal["proposed", "naive", "one-against-all"]
PsiName = Literal["hinge", "exponential", "logistic"]
Psi = Callable[[Floats], tuple[Floats, Floats]]  # margins -> values, slopes

# The hinge is reached through ever narrower roundings of its corner, each solve starting from the last.
HINGE_WIDTHS = (1.0, 0.1, 0.01, 0.001)
# No minimum has a margin this bad, but a trial step may: past it the exponential goes on straight, not to overflow.
WORST_MARGIN = -30.0
MAX_ITERATIONS = 300
RELATIVE_TOLERANCE = 1e-8


def one_thread() -> threadpool_limits:
    """For loops of small matrix products, which threads slow down, and on a busy machine tenfold and more."""
    return threadpool_limits(1, user_api="blas")


def _hinge(margins: Floats, width: float) -> tuple[Floats, Floats]:
    shortfall = 1 - margins
    steepness = np.clip(shortfall / width, 0, 1)
    return steepness * (shortfall - steepness * width / 2), -steepness


def _exponential(margins: Floats) -> tuple[Floats, Floats]:
    capped = np.maximum(margins, WORST_MARGIN)
    steepness = np.exp(-capped)
    return steepness * (1 + capped - margins), -steepness


def _logistic(margins: Floats) -> tuple[Floats, Floats]:
    return np.logaddexp(0, -margins), -expit(-margins)


PSI_STAGES: dict[str, list[Psi]] = {
    "hinge": [partial(_hinge, width=width) for width in HINGE_WIDTHS],
    "exponential": [_exponential],
    "logistic": [_logistic],
}


def _proposed(scores: Floats, candidates: Mask, psi: Psi) -> tuple[float, Floats]:
    """ψ(mean of the candidates' scores) + Σ ψ(-score) over the other labels."""
    share = candidates / candidates.sum(axis=1, keepdims=True)
    inside, inside_slope = psi((share * scores).sum(axis=1, keepdims=True))
    outside, outside_slope = psi(-scores)
    return inside.sum() + outside.sum(where=~candidates), np.where(candidates, share * inside_slope, -outside_slope)


def _naive(scores: Floats, candidates: Mask, psi: Psi) -> tuple[float, Floats]:
    """Σ ψ(score) over the candidates + Σ ψ(-score) over the other labels: every candidate counts as right."""
    signs = np.where(candidates, 1.0, -1.0)
    values, slopes = psi(signs * scores)
    return values.sum(), signs * slopes


def _one_against_all(scores: Floats, candidates: Mask, psi: Psi) -> tuple[float, Floats]:
    """ψ(score of y) + Σ ψ(-score) over all other labels, averaged over each candidate as y."""
    share = candidates / candidates.sum(axis=1, keepdims=True)
    right, right_slope = psi(scores)
    wrong, wrong_slope = psi(-scores)
    return (share * right + (1 - share) * wrong).sum(), share * right_slope - (1 - share) * wrong_slope


LOSSES = {"proposed": _proposed, "naive": _naive, "one-against-all": _one_against_all}


@dataclass(frozen=True, slots=True, eq=False)
class LinearModel:
    weights: Floats  # (n_features, n_labels)
    offsets: Floats  # (n_labels,)

    def scores(self, features: Floats) -> Floats:
        return features @ self.weights + self.offsets


def minimise_loss(
    features: Floats, candidates: Mask, loss: LossName = "proposed", psi: PsiName = "logistic", penalty: float = 1.0
) -> LinearModel:
    """Minimise the loss summed over rows + penalty / 2 · (‖weights‖² + ‖scores of the mean row‖²).

    `features` is (n_rows, n_features), best with rows about 1 long, and `candidates` is (n_rows, n_labels), with a
    candidate in every row. Penalising the mean row's scores keeps those of a label that is never a candidate finite.
    """
    for name, value, choices in (("loss", loss, LOSSES), ("psi", psi, PSI_STAGES)):
        if value not in choices:
            raise ValueError(f"{name} must be one of {', '.join(choices)}, not {value!r}")
    if not penalty > 0:
        raise ValueError(f"penalty must be above 0, not {penalty}")
    centre = features.mean(axis=0, dtype=np.float64)
    design = np.column_stack([features - centre, np.ones(len(features))])
    # In this basis the objective curves about equally in all directions, so that L-BFGS needs few steps.
    spreads, axes = np.linalg.eigh(design.T @ design)
    stretch = 1 / np.sqrt(np.maximum(spreads, 0) / candidates.shape[1] + penalty)
    basis = axes * stretch
    design = design @ basis
    stiffness = penalty * stretch[:, None] ** 2

    def objective(flat: Floats, stage: Psi) -> tuple[float, Floats]:
        coefficients = flat.reshape(len(basis), -1)
        value, slopes = LOSSES[loss](design @ coefficients, candidates, stage)
        pull = stiffness * coefficients
        return value + (pull * coefficients).sum() / 2, (design.T @ slopes + pull).ravel()

    flat = np.zeros(len(basis) * candidates.shape[1])
    options = {"maxiter": MAX_ITERATIONS, "ftol": RELATIVE_TOLERANCE}
    with one_thread():
        for stage in PSI_STAGES[psi]:
            flat = minimize(objective, flat, args=(stage,), jac=True, method="L-BFGS-B", options=options).x
    solution = basis @ flat.reshape(len(basis), -1)
    return LinearModel(solution[:-1], solution[-1] - centre @ solution[:-1])
