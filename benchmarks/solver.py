"""The paper's track block against CVXPY with an interior-point solver.

python -m benchmarks.solver
"""

import logging
import time

import cvxpy as cp
import numpy as np

from benchmarks import episodes
from castlink.naming.methods import PAPER_CUES
from castlink.naming.published import track_problem

RIDGE = 0.01


def solver():
    episode = episodes.episode("bbt-s01e02")
    evidence = [claims for cue in PAPER_CUES for claims in cue(episode)]
    start = time.perf_counter()
    problem = track_problem(episode, evidence, RIDGE)
    found = problem.solve(np.full((len(episode.tracks), episode.null + 1), 1 / (episode.null + 1)))
    ours = time.perf_counter() - start

    labels, weights = cp.Variable(found.shape, nonneg=True), cp.Variable((episode.embeddings.shape[1], found.shape[1]))
    cost = cp.sum_squares(labels - episode.embeddings @ weights) + RIDGE * cp.sum_squares(weights)
    cost += cp.sum_squares(cp.pos(problem.bounds - problem.constraints @ cp.vec(labels, order="C")))
    start = time.perf_counter()
    optimum = cp.Problem(cp.Minimize(cost), [cp.sum(labels, axis=1) == 1]).solve(cp.CLARABEL)
    theirs = time.perf_counter() - start
    print(f"{found.shape[0]} tracks, {found.shape[1]} names")
    print(f"castlink {ours:.3f} s to {problem.cost(found):.5f}; Clarabel {theirs:.1f} s to {optimum:.5f}")
    print(f"{theirs / ours:.0f} times as fast")


if __name__ == "__main__":
    logging.disable()
    solver()
