"""The mentions' side of the joint model, in an episode's own columns."""

import numpy as np
from scipy import sparse

from castlink.naming.coreference import resolver
from castlink.naming.cues.scenes import timed_mentions
from castlink.naming.episode import Episode, Matrix

PIN = 30.0  # a pull that no evidence outweighs


class MentionBlock:
    """A resolver, with the user's renamings and corrections applied around it."""

    def __init__(self, episode: Episode, method: str) -> None:
        found, identity = episode.found_mentions, np.eye(episode.null + 1)
        self._resolver = resolver(method, found) if found else None
        self._columns = identity[[*map(episode.column, found.cast.names if found else ()), episode.null]]
        self._pinned = list(episode.pinned_mentions)
        self._pins = identity[[episode.cast.columns.get(name or "", -1) for name in episode.pinned_mentions.values()]]
        self._shape = len(episode.mentions), episode.null + 1

    def solve(self, pull: Matrix | None = None) -> tuple[Matrix, float]:
        """Z and C_mention, given a reward for each mention and name."""
        if not self._resolver:
            return np.zeros(self._shape), 0.0
        if self._pinned:
            pull = np.zeros(self._shape) if pull is None else pull.copy()
            pull[self._pinned] = PIN * self._pins
        resolution = self._resolver.solve(None if pull is None else pull @ self._columns.T)
        names = resolution.names @ self._columns
        names[self._pinned] = self._pins
        return names, resolution.cost


def subject_windows(episode: Episode) -> tuple[list[int], sparse.csr_array]:
    """The subject mentions that the video holds, in its order, each with a row with 1 on the tracks in its window."""
    subjects, windows = timed_mentions(episode, subjects_only=True)
    return subjects, episode.overlaps(windows).sign()


def spread_rows(rows: sparse.csr_array, indices: list[int], count: int) -> sparse.csr_array:
    """A matrix of `count` rows that has `rows` at `indices`."""
    placing = sparse.csr_array((np.ones(len(indices)), (indices, np.arange(len(indices)))), (count, len(indices)))
    return placing @ rows
