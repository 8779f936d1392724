"""Posterior regularization (Graça, Ganchev and Taskar 2007): the nearest distribution that meets linear constraints.

The q that minimises KL(q || p) subject to E_q[f(y)] <= b has the form q(y) ∝ p(y) exp(-λ · f(y)), where λ solves

    minimise  λ · b + log Σ_y p(y) exp(-λ · f(y))    over λ >= 0.

The gradient is b - E_q[f]. An equality leaves its multiplier free in sign. A model need only do its usual
inference with the factor exp(-λ · f) in place, so the projection serves any model whose factors f follows.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

Vector = NDArray[np.floating]
Indices = NDArray[np.intp]

SUFFICIENT_DECREASE = 1e-4
BACKTRACK = 0.3
STEP_RANGE = (1e-3, 20.0)
MEMORY = 0.85  # A step must beat a fading mean of past values, not just the last (Zhang and Hager 2004).
ROUNDING = 1e-5  # in the dual's value, which models in single precision know no better
TINY = 1e-12


class Moments(NamedTuple):
    """What a model knows of q for some multipliers."""

    log_normaliser: ArrayLike  # log Σ_y p(y) exp(-λ · f(y)), up to a constant; one for each problem
    mean: Vector  # E_q[f], one for each constraint
    variance: Vector  # Var_q[f]. It only scales the steps, so a rough guess serves.


class Projection(NamedTuple):
    multipliers: Vector  # λ, one for each constraint
    converged: NDArray[np.bool_]  # one for each problem; never true where the constraints cannot be met


Expectation = Callable[[Vector], Moments]


def project_distribution(p: ArrayLike, features: ArrayLike, bounds: ArrayLike, equal: ArrayLike = False) -> Vector:
    """The projection of a distribution `p` over a list of outcomes. `features` is (n_constraints, n_outcomes).

    >>> project_distribution([0.8, 0.1, 0.1], features=[[1, 0, 0]], bounds=[0.5]).round(3)
    array([0.5 , 0.25, 0.25])
    """
    prior, values = np.asarray(p, float), np.atleast_2d(np.asarray(features, float))
    if not (prior >= 0).all() or not prior.any():
        raise ValueError("p must be probabilities, not all zero")
    if values.shape != (np.size(bounds), len(prior)):
        raise ValueError(f"features must have the shape {np.size(bounds), len(prior)}, not {values.shape}")
    with np.errstate(divide="ignore"):
        log_prior = np.log(prior)

    def tilt(multipliers: Vector) -> tuple[float, Vector]:
        scores = log_prior - multipliers @ values
        log_normaliser = np.logaddexp.reduce(scores)
        return log_normaliser, np.exp(scores - log_normaliser)

    def expect(multipliers: Vector) -> Moments:
        log_normaliser, q = tilt(multipliers)
        mean = values @ q
        return Moments(log_normaliser, mean, (values - mean[:, None]) ** 2 @ q)

    return tilt(project(expect, bounds, equal))[1]


def project(
    expect: Expectation, bounds: ArrayLike, equal: ArrayLike = False, tolerance: float = 1e-6, max_steps: int = 5000
) -> Vector:
    """The multipliers that project one model's posterior on to E[f] <= `bounds`, or E[f] = `bounds` where `equal`."""
    bounds = np.atleast_1d(bounds)
    if not len(bounds):
        return np.zeros(0)
    multipliers, converged = project_each(lambda *_: expect, bounds, [len(bounds)], equal, tolerance, max_steps)
    if not converged.all():
        raise ValueError(f"no projection was found in {max_steps} steps; check that the constraints can all be met")
    return multipliers


def project_each(
    restrict: Callable[[Indices, Indices], Expectation],
    bounds: ArrayLike,
    sizes: ArrayLike,
    equal: ArrayLike = False,
    tolerance: float = 1e-6,
    max_steps: int = 5000,
) -> Projection:
    """Project many independent problems in step, so that a model can treat them as one batch.

    Problem n owns the next `sizes[n]` constraints, at least one. `restrict(problems, constraints)` returns the
    model's inference for just those, and is called again whenever enough problems have been solved. A problem is
    solved when no constraint is broken, or held tight needlessly, by more than `tolerance`.
    """
    bounds, sizes = np.asarray(bounds), np.asarray(sizes)
    bounds = bounds.astype(np.result_type(bounds, np.float32))
    lowest = np.where(np.broadcast_to(equal, bounds.shape), -np.inf, 0).astype(bounds.dtype)
    multipliers, converged = np.zeros_like(bounds), np.zeros(len(sizes), bool)
    while max_steps > 0 and not converged.all():
        problems, constraints = np.flatnonzero(~converged), np.flatnonzero((~converged).repeat(sizes))
        descent = _Descent(
            restrict(problems, constraints),
            bounds[constraints],
            lowest[constraints],
            sizes[problems],
            multipliers[constraints],
        )
        while (solved := descent.residuals() <= tolerance).mean() < 0.5 and max_steps > 0:
            descent.step(frozen=solved)
            max_steps -= 1
        multipliers[constraints], converged[problems] = descent.multipliers, solved
    return Projection(multipliers, converged)


class _Descent:
    """Projected gradient on the dual, scaled by the variances, with Barzilai and Borwein's step for each problem."""

    def __init__(self, expect: Expectation, bounds: Vector, lowest: Vector, sizes: Indices, start: Vector) -> None:
        self.expect, self.bounds, self.lowest, self.sizes = expect, bounds, lowest, sizes
        self.firsts = sizes.cumsum() - sizes
        self.multipliers = start
        self.reference, self.gradient, self.curvature = self._evaluate(start)
        self.steps = np.ones(len(sizes), bounds.dtype)

    def residuals(self) -> Vector:
        return np.maximum.reduceat(np.abs(np.minimum(self.gradient, self.multipliers - self.lowest)), self.firsts)

    def step(self, frozen: NDArray[np.bool_]) -> None:
        steps = np.where(frozen, 0, self.steps).repeat(self.sizes)
        trial = np.maximum(self.multipliers - steps * self.gradient / self.curvature, self.lowest)
        move = trial - self.multipliers
        value, gradient, curvature = self._evaluate(trial)
        slope = self._sum(move * self.gradient)
        accepted = (value <= self.reference + SUFFICIENT_DECREASE * slope + ROUNDING) & ~frozen

        bend = self._sum(move * (gradient - self.gradient))
        spectral = np.clip(self._sum(move * move * self.curvature) / np.maximum(bend, TINY), *STEP_RANGE)
        self.steps = np.where(accepted, spectral, BACKTRACK * self.steps)
        self.reference = np.where(accepted, MEMORY * self.reference + (1 - MEMORY) * value, self.reference)
        taken = accepted.repeat(self.sizes)
        for kept, new in ((self.multipliers, trial), (self.gradient, gradient), (self.curvature, curvature)):
            np.copyto(kept, new, where=taken)

    def _evaluate(self, multipliers: Vector) -> tuple[Vector, Vector, Vector]:
        log_normaliser, mean, variance = self.expect(multipliers)
        gradient = self.bounds - mean
        # A posterior that is sure of the wrong thing has almost no variance; the gradient's size keeps that step short.
        curvature = variance + np.abs(gradient) + TINY
        return self._sum(multipliers * self.bounds) + np.asarray(log_normaliser), gradient, curvature

    def _sum(self, values: Vector) -> Vector:
        return np.add.reduceat(values, self.firsts)
