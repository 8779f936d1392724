"""The closed forms for leaving rows out, against really leaving them out."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from castlink.learn.partial import discriminant, kernel

RNG = np.random.default_rng(0)
ROWS = RNG.normal(size=(40, 3))
TARGETS = RNG.normal(size=(40, 2))
PEERS = [np.array([30, 2, 17]), np.array([5, 6])]


def refitted(smoother, rows, targets, queries):
    def laplace(points):
        if smoother.distances is kernel.city_block:
            return np.exp(-np.abs(points[:, None] - smoother.landmarks).sum(axis=2) / np.sqrt(6 / np.pi))
        return np.exp(-np.sqrt(cdist(points, smoother.landmarks, "sqeuclidean") + kernel.TIP))

    design = laplace(rows @ smoother.metric)
    norm = laplace(smoother.landmarks) + kernel.JITTER * np.eye(len(smoother.landmarks))
    coefficients = np.linalg.solve(design.T @ design + kernel.RIDGE * norm, design.T @ targets)
    return laplace(queries @ smoother.metric) @ coefficients


@pytest.mark.parametrize("distances", [kernel.euclidean, kernel.city_block])
@pytest.mark.parametrize("n_landmarks", [10, 40])
@pytest.mark.parametrize(("left_out", "discount"), [([2], 0), ([9], 1), ([30, 2, 17], 1), ([5, 6], 1)])
def test_held_out_regression(distances, n_landmarks, left_out, discount):
    smoother = kernel.KernelSmoother(ROWS, np.eye(3), n_landmarks, PEERS, distances)
    expected = refitted(smoother, np.delete(ROWS, left_out, 0), np.delete(TARGETS, left_out, 0), ROWS[left_out])
    np.testing.assert_allclose(smoother.held_out(TARGETS, discount)[left_out], expected, atol=1e-8)


def test_rows_added_in_blocks_count_like_the_others():
    smoother = kernel.KernelSmoother(ROWS[:20], np.eye(3), 10, [])
    model = smoother.fit(TARGETS[:20], [(ROWS[20:33], TARGETS[20:33]), (ROWS[33:], TARGETS[33:])])
    np.testing.assert_allclose(model.predict(ROWS), refitted(smoother, ROWS, TARGETS, ROWS), atol=1e-8)


def test_held_out_discriminant(monkeypatch):
    monkeypatch.setattr(discriminant, "SPHERE_ROWS_PER_FEATURE", 0)
    monkeypatch.setattr(discriminant, "SPHERE_SHARE", 0)
    beliefs = np.eye(4)[np.arange(40) % 4]
    held_out = discriminant.Discriminant.fit(ROWS, beliefs).held_out_scores(ROWS, beliefs)
    refit = [
        discriminant.Discriminant.fit(np.delete(ROWS, row, 0), np.delete(beliefs, row, 0)).scores(ROWS[[row]])[0]
        for row in range(40)
    ]
    np.testing.assert_allclose(held_out, refit, rtol=0.025)  # the refit turns scatter into covariance with a row fewer
