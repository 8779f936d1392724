"""Who is who: a mixture that groups faces into people, and names each person as a whole.

Grouping and naming are separate unknowns, so a face that the text never names still finds its other appearances,
and a name is only as sure as the evidence for the whole person.
"""

from copy import copy

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from castlink.naming.appearance import Appearance
from castlink.naming.episode import Matrix
from castlink.naming.faces import Faces
from castlink.naming.matching import name_marginals
from castlink.naming.trust import Testimony, softmax

LOOKS_WEIGHT = 0.55  # an embedding's dimensions are not independent, so their likelihood is tempered
GROUP_DISCOUNT = 0.5  # the evidence on n tracks of one set-up is divided by n ** this
ODD_FACES = 0.3  # expected faces of a named person that fit none of their clusters
PASSERS_BY = 6.0  # the same for strangers
SECOND_FACE = 3.0  # cost in nats of a name on a second cluster: a disguise, a double, a profile
INDEPENDENT_FACES = 8.0  # the text's errors repeat, so n faces give the evidence of about sqrt(this * n)
DIVISION_WEIGHT = 0.7  # of the entropy that a name pays for dividing its faces between two looks
NULL_COST = 1.0  # nats for each e-fold of a cluster's size: the more a face is seen, the less likely it is nobody's
PIN = 8.0  # nats that a corrected face gives its cluster's name
NEVER_SURE = 0.005  # the share of a cluster's name that stays in doubt, so that its faces can still leave
SMALLEST_CLUSTER = 1.2  # faces
LEAST_SPLIT = 6  # faces
SEEDS, BIRTHS = 48, 12  # faces that new clusters are grown from, and clusters tried at once
STEP = 0.75  # with whole steps, two faces that exclude each other would swap for ever
TINY = 1e-9


class Identities:
    """Mean-field beliefs about n faces, k clusters and their names."""

    members: Matrix  # (n, k): each face's share in each cluster
    loners: Matrix  # (n, n_names + 1): the rest of each face, which is in no cluster, by name
    names: Matrix  # (k, n_names + 1): each cluster's name

    def __init__(self, faces: Faces, testimony: Testimony) -> None:
        """Start with a cluster for each name, holding the faces that the text gives it."""
        self._faces = faces
        self._pins = np.zeros_like(faces.pins)
        self.hear(testimony)
        seeded = np.append(self._prior[:, :-1].sum(axis=0) > 0.5, False)
        self.members, self.loners = self._prior[:, seeded], self._prior * ~seeded
        self.names = np.eye(len(seeded))[seeded]
        self._learn_looks()
        for _ in range(2):
            self._regroup()
            self._learn_looks()

    def hear(self, testimony: Testimony) -> None:
        """Take in all the evidence but looks."""
        self._testimony = testimony
        pooling = sparse.diags_array(self._faces.counts**-GROUP_DISCOUNT) @ self._faces.tracks
        ties = pooling @ testimony.ties(pooling.shape[1]) @ pooling.T
        self._ties = sparse.csr_array(ties - sparse.diags_array(ties.diagonal()))
        rules = self._faces.tracks @ testimony.ties(pooling.shape[1], firm_only=True) @ self._faces.tracks.T
        self._apart = self._ties.minimum(0) + rules
        self._scores = pooling @ testimony.scores()
        if self._pins.any():  # To the text, somebody whom it never names is a stranger.
            self._scores[:, self._faces.newcomers] = self._scores[:, -1:]
        self._prior = np.where(self._pins.any(axis=1, keepdims=True), self._pins, softmax(self._scores))

    def copy(self) -> "Identities":
        other = copy(self)
        other.members = self.members.copy()  # All else is replaced rather than changed.
        return other

    def obey(self, pins: Matrix) -> None:
        """Take in the user's corrections: 1 at the name that each face was given."""
        self._pins = pins
        self.hear(self._testimony)

    def improve(self) -> None:
        """Try new clusters, let the faces settle, and keep the clusters that are distinct people."""
        self._split()
        self._learn_looks()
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
        whole = {"looks": looks, "spoken names": self.members @ self._event_scores()}
        return {cue: self._faces.tracks.T @ odds for cue, odds in whole.items()} | self._testimony.reasons(
            self.track_labels
        )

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
            grouped = np.log(self._prior @ (claims / totals).T + TINY**4)
            grouped += name_ties @ self.names.T + (self._ties @ self.members) * self.names[:, -1]
            grouped += LOOKS_WEIGHT * self._appearance.likeness(self.members)
            alone = np.log(self._prior * (odd / totals) + TINY**4) + name_ties
            members, loners = np.hsplit(softmax(np.hstack([grouped, alone])), [grouped.shape[1]])
            self.members = self.members + STEP * (members - self.members)
            self.loners = self.loners + STEP * (loners - self.loners)

    def _editing(self) -> Matrix:
        """Log-odds, by editing alone, that each two clusters are one person."""
        return self.members.T @ (self._apart @ self.members)

    def _event_scores(self) -> Matrix:
        """Log-odds of each name for each cluster, from the names that are spoken around it."""
        members = self._faces.tracks.T @ self.members
        return sum((event.scores(members) for event in self._testimony.events), np.zeros_like(self.names))

    def _rename(self) -> None:
        """Name the clusters, given their faces."""
        sizes = self.members.sum(axis=0) + TINY
        scores = self.members.T @ self._scores
        scores = scores * _independence(sizes)[:, None] + PIN * (self.members.T @ self._pins)
        scores[:, -1] -= NULL_COST * np.log1p(sizes)
        scores += self._event_scores()
        newcomers = self._faces.newcomers
        scores[:, newcomers] = scores[:, -1:] + PIN * (self.members.T @ self._pins[:, newcomers] - 0.5)
        division = sizes[:, None] * np.log1p(sizes / sizes[:, None])
        division = (division + division.T) * _independence(np.minimum(sizes[:, None], sizes))
        looks = LOOKS_WEIGHT * self._appearance.sameness(self._appearance.totals(self.members))
        editing = self._editing()
        names = name_marginals(scores, np.logaddexp(looks, -SECOND_FACE - DIVISION_WEIGHT * division) + editing)
        self.names = (1 - NEVER_SURE) * names + NEVER_SURE * softmax(scores / 4)

    def _split(self) -> None:
        """Halve each cluster along its widest axis, in the embeddings as they came: learned looks would hide it."""
        columns = []
        for cluster, shares in enumerate(self.members.T):
            inside = shares > 0.5
            if inside.sum() >= LEAST_SPLIT:
                side = _two_means(self._faces.embeddings[inside], self._faces.embeddings)
                columns.append((cluster, shares * side))
        for cluster, half in columns:
            self.members[:, cluster] -= half
        self.members = np.column_stack([self.members, *(half for _, half in columns)])
        self.names = np.vstack([self.names, self.names[[cluster for cluster, _ in columns]]])

    def _propose(self) -> None:
        """Start new clusters at the faces that fit their own worst, each with the faces that are more like it."""
        fit = (self.members * self._appearance.likeness(self.members)).sum(axis=1)
        worst = np.argsort(fit, kind="stable")[:SEEDS]
        grown = seeds = np.arange(len(fit))[:, None] == worst
        for _ in range(3):
            shares = grown.astype(float)
            gain = self._appearance.likeness(shares) + self._ties @ shares - np.maximum(fit, 0)[:, None]
            grown = seeds | (gain > 0) & self._appearance.resembles(shares)
        left = np.ones((len(fit), 1))
        born: list[Matrix] = []
        for seed, cluster in zip(worst, grown.T, strict=True):
            if left[seed] and len(born) < BIRTHS and (cluster := cluster[:, None] * left).sum() > 1:
                born.append(cluster)
                left = left - cluster
        self.members, self.loners = np.hstack([self.members * left, *born]), self.loners * left
        self.names = np.vstack([self.names, np.zeros((len(born), self.names.shape[1]))])

    def _merge(self) -> None:
        """Dissolve the clusters that are all but empty, and join those that are one person."""
        kept = (self.members.sum(axis=0) >= SMALLEST_CLUSTER) & (self.members.max(axis=0) > 0.5)
        self.loners = self.loners + self.members[:, ~kept] @ self.names[~kept]
        self.members, self.names = self.members[:, kept], self.names[kept]
        totals, editing, sizes = self._appearance.totals(self.members), self._editing(), self.members.sum(axis=0)
        left = list(range(len(sizes)))
        while len(left) > 1:
            odds = np.triu(LOOKS_WEIGHT * self._appearance.sameness(totals[left]) + editing[np.ix_(left, left)], 1)
            if odds.max() <= 0:
                break
            pair = first, second = [left[place] for place in divmod(int(odds.argmax()), len(left))]
            self.names[first] = sizes[pair] @ self.names[pair] / sizes[pair].sum()
            for rows in (totals, editing, editing.T, sizes, self.members.T):
                rows[first] += rows[second]
            left.remove(second)
        self.members, self.names = self.members[:, left], self.names[left]


def _independence(sizes: Matrix) -> Matrix:
    return np.minimum(np.sqrt(INDEPENDENT_FACES / sizes), 1)


def _two_means(sample: Matrix, points: Matrix) -> NDArray[np.bool_]:
    """Which side `points` lie on, when two means are fitted to `sample`, starting from its principal axis."""
    centred = sample - sample.mean(axis=0)
    axis = centred[np.square(centred).sum(axis=1).argmax()]
    for _ in range(8):
        axis = centred.T @ (centred @ axis)
        axis /= np.linalg.norm(axis) + TINY
    middle = sample.mean(axis=0)
    for _ in range(4):
        side = (sample - middle) @ axis > 0
        if side.all() or not side.any():
            break
        one, other = sample[side].mean(axis=0), sample[~side].mean(axis=0)
        axis, middle = one - other, (one + other) / 2
    return (points - middle) @ axis > 0
