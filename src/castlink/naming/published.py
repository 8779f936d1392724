"""The model of Ramanathan et al. (2014) and its ablations, as settings of one block coordinate descent (sec. 5)."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np
from scipy import sparse

from castlink.learn.assignment import AssignmentProblem
from castlink.learn.regression import RegressionCost
from castlink.naming.alignment import align
from castlink.naming.beliefs import Beliefs
from castlink.naming.cues import Cue, editing
from castlink.naming.episode import Episode, Matrix
from castlink.naming.evidence import Evidence
from castlink.naming.mention_block import MentionBlock, spread_rows, subject_windows

ROUNDS = 8
CONVERGED = 1e-4  # relative fall of the cost

# What a unit of slack costs, squared. The paper gives no values; `python -m training.published` chose these.
SLACK_COSTS = {
    "speech": 1.0,
    "not in the scene": 0.1,
    "mentioned": 0.1,
    "moving mouth": 1.0,
    "still mouth": 0.01,
    "shares a frame": 10.0,
}


@dataclass(frozen=True, slots=True)
class Published:
    """`link` is how mentions reach tracks: not at all, as constraints like eq. 4, or by a uniform or a learned A."""

    cues: tuple[Cue, ...]
    link: Literal["none", "constraints", "uniform", "aligned"] = "none"
    firmness: float = 1.0  # multiplies the slack costs, which must hold their own against the alignment's reward
    ridge: float = 0.01  # lambda_track
    track_weight: float = 0.2  # gamma_t
    mention_weight: float = 20.0  # gamma_m
    coreference: str = "paper"

    def rounds(self, episode: Episode) -> Iterator[Beliefs]:
        """The separate solutions, then the beliefs after each round of Y, (Z, R) and A."""
        block = MentionBlock(episode, self.coreference)
        mentions, mention_cost = block.solve()
        subjects, windows = subject_windows(episode)
        evidence = [claims for cue in self.cues for claims in cue(episode)]
        if self.link == "constraints":
            named = [episode.name_at(column) for column in mentions[subjects].argmax(axis=1)]
            evidence.append(Evidence("mentioned", windows, episode.name_rows(named)))
        problem = track_problem(episode, evidence, self.ridge, self.firmness)
        tracks = problem.solve(np.full((len(episode.tracks), episode.null + 1), 1 / (episode.null + 1)))

        def beliefs(alignment: sparse.csr_array | None) -> Beliefs:
            cost = self.track_weight * problem.cost(tracks) + self.mention_weight * mention_cost  # eq. 1
            cost -= 0 if alignment is None else 2 * float(np.vdot(alignment @ tracks, mentions))  # eq. 10
            return Beliefs(tracks, mentions, alignment, exclusive=editing.shared_frames in self.cues, cost=cost)

        def realign() -> sparse.csr_array:
            if self.link == "uniform":
                rows = sparse.csr_array(windows.multiply(1 / np.maximum(windows.sum(axis=1), 1)[:, None]))
            else:
                rows = align(windows, mentions[subjects], tracks)
            return spread_rows(rows, subjects, len(mentions))

        current = beliefs(realign() if self.link in ("uniform", "aligned") else None)
        yield current
        for _ in range(ROUNDS):
            if current.alignment is None:
                return
            tracks = problem.solve(tracks, 2 / self.track_weight * (current.alignment.T @ mentions))
            mentions, mention_cost = block.solve(2 / self.mention_weight * (current.alignment @ tracks))
            previous, current = current, beliefs(realign())
            yield current
            if np.isclose(previous.cost or 0, current.cost or 0, rtol=CONVERGED):
                return


def track_problem(
    episode: Episode, evidence: Iterable[Evidence], ridge: float, firmness: float = 1.0
) -> AssignmentProblem:
    """C_track: the clustering cost of eq. 3, with every claim as a constraint with slack."""
    rows, bounds = [], []
    for claims in evidence:
        matrix, bound = _constraints(claims, episode.null + 1)
        weight = np.sqrt(firmness * SLACK_COSTS[claims.cue])
        rows.append(matrix * weight)
        bounds.append(bound * weight)
    return AssignmentProblem(
        RegressionCost(episode.embeddings, ridge), sparse.vstack(rows).tocsr(), np.concatenate(bounds)
    )


def _constraints(evidence: Evidence, n_columns: int) -> tuple[sparse.csr_array, Matrix]:
    """Rows and bounds of `rows @ Y.ravel() >= bounds`, a row for each claim and each of its names."""
    if evidence.names is None:  # two tracks hold each name once at most
        pairs = sparse.triu(evidence.bags).tocoo()
        tracks = sparse.eye_array(evidence.bags.shape[0], format="csr")
        rows = sparse.kron(tracks[pairs.row] + tracks[pairs.col], sparse.eye_array(n_columns - 1, n_columns), "csr")
        return -rows, -np.ones(rows.shape[0])
    claims, names = np.nonzero(evidence.names * (evidence.bags.sum(axis=1) > 0)[:, None])
    bags = sparse.csr_array(evidence.bags[claims].multiply(evidence.names[claims, names][:, None]))
    cells = bags.indices * n_columns + np.repeat(names, np.diff(bags.indptr))
    rows = sparse.csr_array((bags.data, cells, bags.indptr), (len(claims), bags.shape[1] * n_columns))
    if evidence.absent:  # eq. 5
        return -rows, np.zeros(len(claims))
    return rows, np.maximum.reduceat(rows.data, rows.indptr[:-1]) if rows.nnz else np.zeros(0)  # eq. 4
