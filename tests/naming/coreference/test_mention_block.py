import cvxpy as cp
import numpy as np
import pytest
from sample_mentions import script_of

from castlink.naming.coreference.paper import RIDGE, SLACK, MentionBlock
from castlink.text.mentions import find_mentions

STORY = """Ben passes Carl. He opens the gate. Ada follows him, and she waves her hat.
Someone coughs. Carl turns. He frowns at her. Ben shrugs. The man leaves. Ada watches him. She sighs."""


@pytest.fixture(scope="module")
def mentions():
    return find_mentions(script_of(STORY))


def optimum(block, pull):
    """Eq. 6-8 written out with a dense B and explicit slack variables, for an interior-point solver."""
    rows, columns = np.nonzero(block.may_link)
    features = block.features.astype(float)
    identity = np.eye(features.shape[1])
    b = np.eye(len(rows)) - features @ np.linalg.solve(features.T @ features + RIDGE * identity, features.T)
    links, names = cp.Variable(len(rows), nonneg=True), cp.Variable(pull.shape, nonneg=True)
    slack = cp.Variable((len(rows), pull.shape[1]), nonneg=True)
    constraints = [
        (rows == np.arange(len(pull))[:, None]) @ links == 1,
        cp.sum(names, axis=1) == 1,
        names <= block.may_name,
        cp.abs(names[rows] - names[block.antecedents[rows, columns]]) <= 1 - links[:, None] + slack,
    ]
    cost = cp.quad_form(links, cp.psd_wrap(b)) + SLACK * cp.sum_squares(slack) - cp.sum(cp.multiply(pull, names))
    return cp.Problem(cp.Minimize(cost), constraints).solve(solver=cp.CLARABEL)


@pytest.mark.parametrize("strength", [0, 0.1, 1])
def test_reaches_the_optimum_that_cvxpy_finds(mentions, strength):
    block = MentionBlock(mentions)
    pull = strength * np.random.default_rng(1).random((len(mentions.items), len(mentions.cast) + 1))
    result = block.solve(pull)
    assert result.cost - np.vdot(pull, result.names) == pytest.approx(optimum(block, pull), abs=1e-3)


def test_links_keep_the_hard_constraints(mentions):
    block = MentionBlock(mentions)
    block.solve()
    given = {person.name: person.gender for person in mentions.cast}
    genders = [t.gender or given.get(m.name) for m, t in zip(mentions.items, mentions.traits, strict=True)]
    np.testing.assert_allclose(block.links.sum(axis=1), 1)
    for row, column in zip(*np.nonzero(block.links), strict=True):
        antecedent = block.antecedents[row, column]
        assert antecedent <= row
        assert {genders[row], genders[antecedent]} != {"female", "male"}
        if antecedent == row and mentions.items[row].kind == "pronoun":
            assert not block.may_link[row, :-1].any()


def test_a_new_pull_never_ends_above_where_it_started(mentions):
    block, random = MentionBlock(mentions), np.random.default_rng(2)
    last = block.solve()
    for _ in range(5):
        pull = random.random(last.names.shape)
        result = block.solve(pull)
        assert result.cost - np.vdot(pull, result.names) <= last.cost - np.vdot(pull, last.names) + 1e-12
        last = result
