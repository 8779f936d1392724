import itertools

import cvxpy as cp
import numpy as np
import pytest
from scipy.special import expit

from castlink.learn.posterior import Moments, project, project_distribution, project_each


@pytest.mark.parametrize("seed", range(6))
def test_projection_matches_cvxpy(seed):
    rng = np.random.default_rng(seed)
    p = rng.dirichlet(np.full(12, 0.5))
    features = rng.normal(size=(4, 12)) * rng.choice([0.1, 1, 30], size=(4, 1))
    bounds = features @ rng.dirichlet(np.ones(12))
    equal = np.array([seed % 2 == 0, False, False, False])
    q = cp.Variable(12)
    constraints = [cp.sum(q) == 1, features @ q <= bounds, *([features[0] @ q == bounds[0]] if equal[0] else [])]
    cp.Problem(cp.Minimize(cp.sum(cp.rel_entr(q, p))), constraints).solve(cp.CLARABEL)
    np.testing.assert_allclose(project_distribution(p, features, bounds, equal), q.value, atol=2e-4)


def test_a_distribution_that_meets_its_constraints_stays():
    np.testing.assert_allclose(project_distribution([0.2, 0.8, 0], [[1, 0, 0]], [0.5]), [0.2, 0.8, 0])


def test_a_sure_distribution_is_moved_all_the_same():
    np.testing.assert_allclose(project_distribution([1, 1e-30], [[1, 0]], [0.25]), [0.25, 0.75], atol=1e-5)


def test_constraints_that_cannot_be_met_are_refused():
    with pytest.raises(ValueError, match="can all be met"):
        project_distribution([0.5, 0.5], [[1, 1]], [0.5])


def test_features_of_the_wrong_shape_are_refused():
    with pytest.raises(ValueError, match="shape"):
        project_distribution([0.5, 0.5], [[1, 0, 0]], [0.5])


def coins(log_odds, multipliers):
    """Independent coins, each with its problem's multiplier on heads."""
    return np.logaddexp(0, log_odds - multipliers), expit(log_odds - multipliers)


def test_a_factored_model_projects_as_its_enumeration_does():
    log_odds = np.array([2.0, 0.5, -1.0, 3.0])

    def expect(multipliers):
        logs, heads = coins(log_odds, multipliers[0])
        return Moments(logs.sum(), heads.sum(keepdims=True), (heads * (1 - heads)).sum(keepdims=True))

    outcomes = np.array(list(itertools.product([0, 1], repeat=4)))
    q = project_distribution(np.exp(outcomes @ log_odds), [outcomes.sum(axis=1)], [1.0])
    np.testing.assert_allclose(coins(log_odds, project(expect, [1.0])[0])[1], q @ outcomes, atol=1e-5)


def test_problems_in_a_batch_are_solved_apart():
    log_odds = np.array([-3.0, 0.0, 4.0, 25.0, 1.0])

    def restrict(problems, constraints):
        def expect(multipliers):
            logs, heads = coins(log_odds[problems], multipliers)
            return Moments(logs, heads, heads * (1 - heads))

        return expect

    multipliers, converged = project_each(restrict, [0.5, 0.5, 0.5, 0.5, -1], [1] * 5, max_steps=200)
    np.testing.assert_allclose(multipliers[:4], [0, 0, 4, 25], atol=1e-4)
    assert converged.tolist() == [True, True, True, True, False]
