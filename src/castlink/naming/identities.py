"""Who is who: a mixture that groups faces into people, and names each person as a whole.

Grouping and naming are separate unknowns, so a face that the text never names still finds its other appearances,
and a name is only as sure as the evidence for the whole person.
"""

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.optimize import linear_sum_assignment

from castlink.naming.appearance import Appearance
from castlink.naming.episode import Matrix
from castlink.naming.faces import Faces
from castlink.naming.trust import Testimony, softmax

LOOKS_WEIGHT = 0.6  # an embedding's dimensions are not independent, so their likelihood is tempered
GROUP_DISCOUNT = 0.5  # the evidence on n tracks of one set-up is divided by n ** this
ODD_FACES = 0.3  # expected faces of a named person that fit none of their clusters
PASSERS_BY = 6.0  # the same for strangers
SECOND_FACE = 3.0  # cost in nats of a name on a second cluster: a disguise, a double, a profile
INDEPENDENT_FACES = 4.0  # the text's errors repeat, so n faces give the evidence of about sqrt(this * n)
NAMING_DRAWS = 100
SMALLEST_CLUSTER = 1.2  # faces
BIRTHS = 12  # new clusters tried at once
STEP = 0.75  # with whole steps, two faces that exclude each other would swap for ever
TINY = 1e-9
PIN = 8.0
MERGE = 0.0
TEMPER_CLASH = 1.0
SIZE_COST = 1.0
NULL_BONUS = 0.0
MERGE_CLASH = 1.0
SEED_STEPS = 5
NAME_TIES = 0.0


class Identities:
    """Mean-field beliefs about n faces, k clusters and their names."""

    members: Matrix  # (n, k): each face's share in each cluster
    loners: Matrix  # (n, n_names + 1): the rest of each face, which is in no cluster, by name
    names: Matrix  # (k, n_names + 1): each cluster's name

    def __init__(self, faces: Faces, testimony: Testimony) -> None:
        """Start with a cluster for each name, holding the faces that the text gives it."""
        self._faces = faces
        self._pins = faces.pins
        self.hear(testimony)
        seeded = np.append(self._prior[:, :-1].sum(axis=0) > 0.5, False)
        self.members, self.loners = self._prior[:, seeded], self._prior * ~seeded
        self.names = np.eye(len(seeded))[seeded]
        self._learn_looks()
        for _ in range(SEED_STEPS):
            self._regroup()
            self._learn_looks()

    def hear(self, testimony: Testimony) -> None:
        """Take in all the evidence but looks."""
        self._testimony = testimony
        pooling = sparse.diags_array(self._faces.counts**-GROUP_DISCOUNT) @ self._faces.tracks
        ties = pooling @ testimony.ties(pooling.shape[1]) @ pooling.T
        self._ties = sparse.csr_array(ties - sparse.diags_array(ties.diagonal()))
        self._scores = pooling @ testimony.scores()
        self._prior = np.where(self._pins.any(axis=1, keepdims=True), self._pins, softmax(self._scores))

    def improve(self) -> None:
        """Try new clusters, let the faces settle, and keep the clusters that are distinct people."""
        self._merge()
        self._propose()
        self._rename()
        self._regroup()
        self._rename()
        self._regroup()
        self._merge()
        self._learn_looks()
        self._rename()
        self._regroup()

    @property
    def track_labels(self) -> Matrix:
        """The probability of each name for each track."""
        return self._faces.tracks.T @ np.where(self._pins.any(axis=1, keepdims=True), self._pins, self._labels())

    @property
    def track_clusters(self) -> NDArray[np.int_]:
        """Each track's cluster, or -1."""
        clusters = np.hstack([np.full((len(self.members), 1), 0.5), self.members]).argmax(axis=1) - 1
        return (self._faces.tracks.T @ clusters).astype(int)

    def reasons(self) -> dict[str, Matrix]:
        """Each cue's log-odds for each track and name, looks included."""
        likeness = LOOKS_WEIGHT * self._appearance.likeness(self.members)
        looks = np.zeros_like(self.loners)
        for column in np.unique(self.names.argmax(axis=1)):
            looks[:, column] = likeness[:, self.names.argmax(axis=1) == column].max(axis=1)
        return {"looks": self._faces.tracks.T @ looks} | self._testimony.reasons(self.track_labels)

    def _labels(self) -> Matrix:
        return self.members @ self.names + self.loners

    def _learn_looks(self) -> None:
        self._appearance = Appearance.fit(self._faces.embeddings, self._faces.counts, self.members)

    def _regroup(self, steps: int = 3) -> None:
        """Share each face out to the clusters, and to being alone, given the clusters' names."""
        odd = np.append(np.full(self.names.shape[1] - 1, ODD_FACES), PASSERS_BY)
        for _ in range(steps):
            # A name's faces are divided among its clusters by size, as in a Chinese restaurant process.
            claims = self.members.sum(axis=0)[:, None] * self.names
            totals = claims.sum(axis=0) + odd
            name_ties = self._ties @ self._labels()
            name_ties[:, -1] = 0
            grouped = np.log(self._prior @ (claims / totals).T + TINY**4) + (1 - NAME_TIES) * (
                self._ties @ self.members
            )
            grouped += NAME_TIES * (name_ties @ self.names.T + (self._ties @ self.members) * self.names[:, -1])
            grouped += LOOKS_WEIGHT * self._appearance.likeness(self.members)
            alone = np.log(self._prior * (odd / totals) + TINY**4) + name_ties
            members, loners = np.hsplit(softmax(np.hstack([grouped, alone])), [grouped.shape[1]])
            self.members = self.members + STEP * (members - self.members)
            self.loners = self.loners + STEP * (loners - self.loners)

    def _clashes(self) -> Matrix:
        """The log-odds against each two clusters being one person, from being seen together."""
        return self.members.T @ (self._ties.minimum(0) @ self.members)

    def _rename(self) -> None:
        """Name the clusters, one name each, by perturb-and-MAP (Papandreou and Yuille 2011) over matchings."""
        sizes = self.members.sum(axis=0)[:, None] + TINY
        scores = (self.members.T @ self._scores) * _independence(sizes) + PIN * (self.members.T @ self._pins)
        # Sharing a name costs the entropy of dividing its faces, and more if the two clusters are seen together.
        rivals = np.maximum((sizes * self.names).sum(axis=0) - sizes * self.names, TINY)
        division = sizes * np.log1p(rivals / sizes) + rivals * np.log1p(sizes / rivals)
        clashes = self._clashes()
        np.fill_diagonal(clashes, 0)
        shared = (
            scores
            + TEMPER_CLASH * clashes @ self.names
            - SECOND_FACE
            - SIZE_COST * division * _independence(np.minimum(sizes, rivals))
        )
        shared[:, -1] = scores[:, -1] + NULL_BONUS
        self.names = _matching_marginals(scores[:, :-1], shared)

    def _propose(self) -> None:
        """Start new clusters at the faces that fit their own worst, each with the faces that are more like it."""
        fit = (self.members * self._appearance.likeness(self.members)).sum(axis=1)
        free = np.ones(len(fit), dtype=bool)
        born: list[Matrix] = []
        for seed in np.argsort(fit, kind="stable")[: 8 * BIRTHS]:
            if free[seed] and len(born) < BIRTHS:
                cluster = np.zeros((len(fit), 1))
                cluster[seed] = 1
                for _ in range(3):
                    gain = (self._appearance.likeness(cluster) + self._ties @ cluster)[:, 0] - np.maximum(fit, 0)
                    cluster[:, 0] = (gain > 0) & free
                    cluster[seed] = 1
                free &= cluster[:, 0] == 0
                born += [cluster] * int(cluster.sum() > 1)
        left = 1 - sum(born, np.zeros((len(fit), 1)))
        self.members, self.loners = np.hstack([self.members * left, *born]), self.loners * left
        self.names = np.vstack([self.names, np.zeros((len(born), self.names.shape[1]))])

    def _merge(self) -> None:
        """Dissolve the clusters that are all but empty, and join those that are one person."""
        kept = (self.members.sum(axis=0) >= SMALLEST_CLUSTER) & (self.members.max(axis=0) > 0.5)
        self.loners = self.loners + self.members[:, ~kept] @ self.names[~kept]
        self.members, self.names = self.members[:, kept], self.names[kept]
        while len(self.names) > 1:
            odds = LOOKS_WEIGHT * self._appearance.sameness(self.members) + MERGE_CLASH * self._clashes()
            odds[np.tril_indices(len(odds))] = -np.inf
            first, second = np.unravel_index(odds.argmax(), odds.shape)
            if odds[first, second] < MERGE:
                return
            sizes = self.members[:, [first, second]].sum(axis=0)
            self.names[first] = sizes @ self.names[[first, second]] / sizes.sum()
            self.members[:, first] += self.members[:, second]
            self.members, self.names = np.delete(self.members, second, axis=1), np.delete(self.names, second, axis=0)


def _independence(sizes: Matrix) -> Matrix:
    return np.minimum(np.sqrt(INDEPENDENT_FACES / sizes), 1)


def _matching_marginals(alone: Matrix, shared: Matrix) -> Matrix:
    """How often each row takes each column, when one row may take it at its score in `alone` and any at `shared`."""
    n_rows, n_exclusive = alone.shape
    random = np.random.default_rng(0)
    votes = 0.5 * softmax(shared / 4)  # so that no name is ever ruled out
    private = np.full((n_rows, n_rows), -np.inf)
    for _ in range(NAMING_DRAWS):
        noise = random.gumbel(size=shared.shape)
        np.fill_diagonal(private, (shared + noise).max(axis=1))
        rows, columns = linear_sum_assignment(np.hstack([alone + noise[:, :n_exclusive], private]), maximize=True)
        votes[rows, np.where(columns < n_exclusive, columns, (shared + noise).argmax(axis=1))] += 1
    return votes / votes.sum(axis=1, keepdims=True)
