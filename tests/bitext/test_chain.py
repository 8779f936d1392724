"""The HMM and its projections, against enumeration of every alignment."""

import itertools

import cvxpy as cp
import numpy as np
import pytest

from castlink.bitext import Corpus
from castlink.bitext.chain import Chain, Jumps
from castlink.bitext.classic import constraints
from castlink.bitext.trellis import BOUNDARY, EMITTING, FAR, LEAVING, N_JUMPS, PASSING, STAY


def random_chain(shapes, direction, seed=0):
    rng = np.random.default_rng(seed)
    batch = Corpus.from_pairs([(["a"] * n, ["b"] * m) for n, m in shapes])

    def draw(*shape):
        return rng.lognormal(size=shape).astype(np.float32)

    sides = batch.sides[direction], batch.sides[1 - direction]
    jumps = [Jumps(draw(3, 4, N_JUMPS), rng.integers(1, 4, len(side.tokens), np.int32)) for side in sides]
    return Chain(batch, direction, draw(batch.n_cells), 0.1 * draw(len(sides[1].tokens)), *jumps)


def enumerate_alignments(chain):
    """For a chain of one pair: every alignment's cells, its probability, and its expected jumps by emitted row."""
    (emission,) = chain.batch.matrices(chain.emission)
    emission = emission.T if chain.direction else emission
    n, m = emission.shape
    rows = [BOUNDARY, *chain.given.rows, BOUNDARY]

    def routes(origin, place, row):
        weights = chain.given.weights[LEAVING, rows[origin]] * chain.given.weights[PASSING, rows[origin + 1]]
        near = {p: STAY + p - origin for p in range(1, n + 2) if 0 <= STAY + p - origin < FAR}
        result = np.zeros(N_JUMPS)
        result[FAR] = weights[FAR] / (n + 1)
        if place in near:
            result[near[place]] = weights[near[place]]
        return result / (weights[list(near.values())].sum() + weights[FAR]) * chain.emitted.weights[EMITTING, row]

    all_cells, probabilities, all_jumps = [], [], []
    for alignment in itertools.product(range(n + 1), repeat=m):
        cells, jumps, p, position = np.zeros((n, m)), np.zeros((4, N_JUMPS)), 1.0, 0
        for j, (place, row) in enumerate(zip([*alignment, n + 1], [*chain.emitted.rows, BOUNDARY], strict=True)):
            if place == 0:
                p *= chain.null[j]
                continue
            ways = routes(position, place, row)
            jumps[row] += ways / ways.sum()
            p, position = p * ways.sum(), place
            if j < m:
                p, cells[place - 1, j] = p * emission[place - 1, j], 1
        all_cells.append((cells.T if chain.direction else cells).ravel())
        probabilities.append(p)
        all_jumps.append(jumps)
    return np.array(all_cells), np.array(probabilities), np.array(all_jumps)


# The long sides have jumps beyond the near ones, and cross a vector's width.
CASES = [((1, 1), 0), ((3, 4), 0), ((3, 4), 1), ((14, 2), 0), ((15, 2), 0), ((2, 19), 1)]


@pytest.mark.parametrize(("shape", "direction"), CASES)
def test_inference_matches_enumeration(shape, direction):
    chain = random_chain([shape], direction)
    cells, p, jumps = enumerate_alignments(chain)
    counts = np.zeros((2, 3, 4, N_JUMPS), np.float32)
    posterior, log_likelihood = chain.infer((counts[0], counts[1]))
    np.testing.assert_allclose(posterior, p @ cells / p.sum(), atol=1e-5)
    np.testing.assert_allclose(log_likelihood, np.log(p.sum()), atol=1e-4)
    np.testing.assert_allclose(counts[1, EMITTING], np.tensordot(p, jumps, 1) / p.sum(), atol=1e-5)
    np.testing.assert_allclose(counts[0, LEAVING].sum(axis=0), counts[1, EMITTING].sum(axis=0), atol=1e-5)
    np.testing.assert_array_equal(chain.viterbi(), cells[p.argmax()])


def test_a_pair_is_not_touched_by_the_others_in_its_batch():
    chain = random_chain([(40, 33), (0, 0), (3, 5), (17, 2)], 1)
    alone = [chain.select(np.arange(4) == n).infer()[0] for n in range(4)]
    np.testing.assert_array_equal(chain.infer()[0], np.concatenate(alone))


@pytest.fixture
def tight(monkeypatch):
    monkeypatch.setattr(constraints, "TOLERANCE", 1e-4)
    monkeypatch.setattr(constraints, "MAX_STEPS", 1000)


def nearest(chains, constrain):
    """The posteriors of the distributions nearest to the chains', by CVXPY over all alignments."""
    listed = [enumerate_alignments(chain) for chain in chains]
    qs = [cp.Variable(len(p)) for _, p, _ in listed]
    divergence = sum(cp.sum(cp.rel_entr(q, p / p.sum())) for q, (_, p, _) in zip(qs, listed, strict=True))
    posteriors = [q @ cells for q, (cells, _, _) in zip(qs, listed, strict=True)]
    cp.Problem(cp.Minimize(divergence), [*(cp.sum(q) == 1 for q in qs), constrain(*posteriors)]).solve(cp.CLARABEL)
    return [posterior.value for posterior in posteriors]


@pytest.mark.parametrize(("shape", "direction"), [((2, 4), 0), ((4, 3), 1)])
def test_bijective_projection_matches_cvxpy(tight, shape, direction):
    chain = random_chain([(3, 3), (0, 0), shape], direction)
    last = chain.select(np.array([False, False, True]))
    assert last.infer()[0].reshape(shape).sum(axis=1 - direction).max() > 1.1
    (expected,) = nearest([last], lambda q: cp.sum(cp.reshape(q, shape, order="C"), axis=1 - direction) <= 1)
    np.testing.assert_allclose(constraints.bijective(chain).infer()[0][9:], expected, atol=2e-3)


def test_symmetric_projection_matches_cvxpy(tight):
    chains = [random_chain([(0, 0), (2, 2), (3, 3)], direction, seed=direction) for direction in (0, 1)]
    expected = nearest([chain.select(np.array([False, False, True])) for chain in chains], lambda a, b: a == b)
    for chain, posterior in zip(constraints.symmetric(*chains), expected, strict=True):
        np.testing.assert_allclose(chain.infer()[0][4:], posterior, atol=2e-3)


def test_a_users_constraints_match_cvxpy():
    chain = random_chain([(3, 3)], 0)
    features, bounds = np.array([-np.eye(3).ravel(), np.arange(9) == 4], np.float32), np.array([-2.2, 0.5])
    (expected,) = nearest([chain], lambda q: features @ q <= bounds)
    np.testing.assert_allclose(constraints.constrained(chain, features, bounds, False).infer()[0], expected, atol=2e-3)
