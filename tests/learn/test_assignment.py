import cvxpy as cp
import numpy as np
import pytest
from scipy import sparse

from castlink.learn.assignment import AssignmentProblem, project_to_simplex
from castlink.learn.regression import RegressionCost


@pytest.mark.parametrize("shape", [(12, 4), (4, 12)])
def test_the_cost_is_what_ridge_regression_leaves(shape):
    random = np.random.default_rng(0)
    features, labels = random.normal(size=shape), random.random((shape[0], 3))
    weights = np.linalg.solve(features.T @ features + 0.3 * np.eye(shape[1]), features.T @ labels)
    left = np.square(labels - features @ weights).sum() + 0.3 * np.square(weights).sum()
    assert RegressionCost(features, 0.3).value(labels) == pytest.approx(left)


def test_the_projection_is_the_nearest_point_of_the_simplex():
    rows = 2 * np.random.default_rng(0).normal(size=(6, 5))
    nearest = cp.Variable(rows.shape, nonneg=True)
    cp.Problem(cp.Minimize(cp.sum_squares(nearest - rows)), [cp.sum(nearest, axis=1) == 1]).solve()
    assert project_to_simplex(rows) == pytest.approx(nearest.value, abs=1e-4)


@pytest.mark.parametrize("seed", range(3))
def test_contradictory_constraints_and_a_reward_still_give_the_optimum(seed):
    random = np.random.default_rng(seed)
    features, reward = random.normal(size=(15, 4)), random.random((15, 3))
    rows = (random.random((10, 45)) < 0.1) * 1.0
    rows, bounds = np.vstack([rows, -rows]), np.repeat([1.0, 0.0], 10)
    labels, weights = cp.Variable((15, 3), nonneg=True), cp.Variable((4, 3))
    cost = cp.sum_squares(labels - features @ weights) + 0.1 * cp.sum_squares(weights)
    cost += cp.sum_squares(cp.pos(bounds - rows @ cp.vec(labels, order="C"))) - cp.sum(cp.multiply(reward, labels))
    optimum = cp.Problem(cp.Minimize(cost), [cp.sum(labels, axis=1) == 1]).solve()

    problem = AssignmentProblem(RegressionCost(features, 0.1), sparse.csr_array(rows), bounds)
    found = problem.solve(np.full((15, 3), 1 / 3), reward)
    assert problem.cost(found) - np.vdot(reward, found) == pytest.approx(optimum, abs=1e-3)
