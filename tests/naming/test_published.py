"""The blocks of the paper's model, against independent solutions."""

from itertools import pairwise, product

import cvxpy as cp
import numpy as np
import pytest
from sample_episode import make_episode
from scipy import sparse

from castlink.models import Models
from castlink.naming.alignment import align
from castlink.naming.cues import scenes, speech
from castlink.naming.matching import name_marginals
from castlink.naming.methods import METHODS, PAPER_CUES
from castlink.naming.published import SLACK_COSTS, track_problem
from castlink.pipeline.correcting import corrected
from castlink.pipeline.request import Job
from castlink.pipeline.stages import gather, read_inputs


@pytest.fixture(scope="module")
def episode(tmp_path_factory):
    job = Job(**make_episode(tmp_path_factory.mktemp("episode"), noise=1.5).files, models=Models(download=False))
    return corrected(gather(job, read_inputs(job)), [])[0]


def test_the_track_block_reaches_the_optimum_of_equations_2_to_5(episode):
    faces, ridge = episode.embeddings, 0.01
    labels = cp.Variable((len(faces), episode.null + 1), nonneg=True)
    weights = cp.Variable((faces.shape[1], episode.null + 1))
    (spoken,), (absent,) = speech.speeches(episode), scenes.scene_casts(episode)
    seen = spoken.bags.sum(axis=1) > 0
    lacking = cp.pos(1 - cp.sum(cp.multiply(spoken.bags[seen] @ labels, spoken.names[seen]), axis=1))
    cost = cp.sum_squares(labels - faces @ weights) + ridge * cp.sum_squares(weights)
    cost += SLACK_COSTS["speech"] * cp.sum_squares(lacking)
    cost += SLACK_COSTS["not in the scene"] * cp.sum_squares(cp.multiply(labels, absent.names))
    optimum = cp.Problem(cp.Minimize(cost), [cp.sum(labels, axis=1) == 1]).solve()

    problem = track_problem(episode, [claims for cue in PAPER_CUES for claims in cue(episode)], ridge)
    assert problem.cost(problem.solve(np.full(labels.shape, 1 / labels.shape[1]))) == pytest.approx(optimum, rel=1e-3)


@pytest.mark.parametrize("method", ["unif", "bidir"])
def test_the_cost_of_equation_1_never_rises(episode, method):
    costs = [beliefs.cost for beliefs in METHODS[method].rounds(episode)]
    assert all(later <= earlier + 1e-9 for earlier, later in pairwise(costs))
    assert costs[-1] < costs[0]


@pytest.mark.parametrize("seed", range(40))
def test_the_alignment_is_the_best_monotone_one(seed):
    random = np.random.default_rng(seed)
    candidates = random.random((5, 6)) < 0.35
    mentions, tracks = random.dirichlet(np.ones(3), 5), random.dirichlet(np.ones(3), 6)

    def worth(links):
        return len(links), sum(mentions[mention] @ tracks[track] for mention, track in links)

    def is_monotone(links):
        return all(one[1] <= other[1] for one, other in pairwise(links))

    choices = product(*([None, *np.flatnonzero(row)] for row in candidates))
    alignments = ([link for link in enumerate(choice) if link[1] is not None] for choice in choices)
    found = np.argwhere(align(sparse.csr_array(candidates * 1.0), mentions, tracks).toarray()).tolist()
    assert is_monotone(found)
    assert all(candidates[mention, track] for mention, track in found)
    assert worth(found) == pytest.approx(max(map(worth, filter(is_monotone, alignments))))


def test_the_sampled_names_of_clusters_are_near_the_exact_marginals():
    random = np.random.default_rng(0)
    scores, sharing = 1.5 * random.normal(size=(4, 4)), np.full((4, 4), -3.0)
    exact = np.zeros_like(scores)
    for names in product(range(4), repeat=4):
        shared = sum(names[one] == names[other] != 3 for one in range(4) for other in range(one))
        exact[range(4), names] += np.exp(scores[range(4), names].sum() - 3 * shared)
    assert name_marginals(scores, sharing) == pytest.approx(exact / exact.sum(axis=1, keepdims=True), abs=0.12)
