import cvxpy as cp
import numpy as np
import pytest

from castlink.learn import minimise_loss

PSI = {"hinge": lambda m: cp.pos(1 - m), "exponential": lambda m: cp.exp(-m), "logistic": lambda m: cp.logistic(-m)}


def stated_loss(scores, candidates, loss, psi):
    """The losses as the talk writes them."""
    rows, labels = np.nonzero(candidates)
    sizes = candidates.sum(axis=1)
    outside = cp.sum(psi(-scores[~candidates]))
    if loss == "proposed":
        return cp.sum(psi(cp.sum(cp.multiply(scores, candidates), axis=1) / sizes)) + outside
    if loss == "naive":
        return cp.sum(psi(scores[candidates])) + outside
    signs = np.where(labels[:, None] == np.arange(candidates.shape[1]), 1, -1)
    return cp.sum(psi(cp.multiply(signs, scores[rows])), axis=1) @ (1 / sizes[rows])


@pytest.fixture(scope="module")
def problem():
    rng = np.random.default_rng(0)
    labels = rng.integers(3, size=30)
    features = rng.normal(size=(3, 4))[labels] + rng.normal(size=(30, 4))
    candidates = (labels[:, None] == np.arange(4)) | (rng.random((30, 4)) < [0.3, 0.3, 0.3, 0])
    return features - features.mean(axis=0), candidates


@pytest.mark.parametrize("psi", PSI)
@pytest.mark.parametrize("loss", ["proposed", "naive", "one-against-all"])
def test_reaches_the_minimum_that_cvxpy_finds(problem, loss, psi):
    features, candidates = problem
    weights = cp.Variable((5, 4))
    scores = np.column_stack([features, np.ones(30)]) @ weights
    objective = stated_loss(scores, candidates, loss, PSI[psi]) + 0.5 / 2 * cp.sum_squares(weights)
    best = cp.Problem(cp.Minimize(objective)).solve(solver=cp.CLARABEL)
    expected = scores.value

    model = minimise_loss(features + 7, candidates, loss, psi, penalty=0.5)

    np.testing.assert_allclose(model.scores(features + 7), expected, atol=0.05)
    weights.value = np.vstack([model.weights, model.scores(np.full(4, 7))])
    assert objective.value == pytest.approx(best, rel=1e-3)
