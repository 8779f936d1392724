"""Posterior regularization of the HMM: each pair's posterior is projected on to constraints over its links."""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from castlink.bitext.chain import Chain
from castlink.bitext.corpus import Floats
from castlink.learn.posterior import Expectation, Indices, Moments, Vector, project, project_each

TOLERANCE = 0.005  # in expected links
MAX_STEPS = 100
MAX_EXPONENT = 30  # which keeps the tilted model within single precision


def bijective(chain: Chain) -> Chain:
    """The nearest model under which each given word expects one link at most."""
    lengths = chain.batch.sides[chain.direction].lengths

    def restrict(problems: Indices, _: Indices) -> Expectation:
        part = chain.select(_mask(lengths, problems))
        owners = part.batch.cell_tokens()[chain.direction]

        def expect(multipliers: Vector) -> Moments:
            posterior, log_likelihood = _tilt(part, multipliers[owners]).infer()
            mean = np.bincount(owners, posterior).astype(np.float32)
            variance = np.bincount(owners, posterior * np.abs(1 - posterior)).astype(np.float32)
            return Moments(log_likelihood, mean, variance)

        return expect

    bounds = np.ones(lengths.sum(), np.float32)
    multipliers, _ = project_each(restrict, bounds, lengths[lengths > 0], False, TOLERANCE, MAX_STEPS)
    return _tilt(chain, multipliers[chain.batch.cell_tokens()[chain.direction]])


def symmetric(forward: Chain, reverse: Chain) -> tuple[Chain, Chain]:
    """The nearest two models that give each link the same probability: f is a link in one less that in the other."""
    sizes = np.diff(forward.batch.cell_starts)

    def restrict(problems: Indices, _: Indices) -> Expectation:
        parts = [chain.select(_mask(sizes, problems)) for chain in (forward, reverse)]

        def expect(multipliers: Vector) -> Moments:
            one, log_one = _tilt(parts[0], multipliers).infer()
            other, log_other = _tilt(parts[1], -multipliers).infer()
            return Moments(log_one + log_other, one - other, np.abs(one * (1 - one) + other * (1 - other)))

        return expect

    bounds = np.zeros(sizes.sum(), np.float32)
    multipliers, _ = project_each(restrict, bounds, sizes[sizes > 0], True, TOLERANCE, MAX_STEPS)
    return _tilt(forward, multipliers), _tilt(reverse, -multipliers)


def constrained(chain: Chain, features: Floats, bounds: ArrayLike, equal: ArrayLike) -> Chain:
    """The nearest model of one pair that meets a user's constraints. `features` is (n_constraints, n_cells)."""

    def expect(multipliers: Vector) -> Moments:
        posterior, log_likelihood = _tilt(chain, multipliers @ features).infer()
        return Moments(log_likelihood, features @ posterior, features**2 @ np.abs(posterior * (1 - posterior)))

    return _tilt(chain, project(expect, bounds, equal, TOLERANCE / 10) @ features)


def _tilt(chain: Chain, penalties: Vector) -> Chain:
    factors = np.exp(-penalties.clip(-MAX_EXPONENT, MAX_EXPONENT), dtype=np.float32)
    return replace(chain, emission=chain.emission * factors)


def _mask(sizes: np.ndarray, problems: Indices) -> np.ndarray:
    """The pairs of `problems`, which are numbered without the empty pairs."""
    kept = np.zeros(len(sizes), bool)
    kept[np.flatnonzero(sizes)[problems]] = True
    return kept
