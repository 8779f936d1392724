"""Which track to ask the user about next: the one whose answer is expected to mend the most."""

from collections import defaultdict

import numpy as np

from castlink.naming.beliefs import Beliefs
from castlink.naming.episode import Episode, Matrix

DOUBT = 0.001  # the chance that even a sure name is wrong for a whole person
MIXED = 1.0  # faces of a cluster that are somebody else's: a small one is often just people's blurred faces
MOST_MIXED = 0.3  # of a cluster's faces
BIT_PART = 0.02  # of the tracks; to take such a person for a stranger, or for another like them, matters less
BIT_PART_COST = 0.3


def rank_questions(episode: Episode, beliefs: Beliefs) -> list[int]:
    """Tracks by index. An answer about a typical face names its whole cluster; any answer settles its own group."""
    doubt = _doubts(episode, beliefs)
    clusters = np.full(len(doubt), -1) if beliefs.clusters is None else beliefs.clusters
    mixed, values, shared_doubt = np.zeros((3, len(doubt)))
    for cluster in np.unique(clusters[clusters >= 0]):
        members = np.flatnonzero(clusters == cluster)
        mixed[members] = min(MIXED / len(members), MOST_MIXED)
        if not any(member in episode.pinned_tracks for member in members.tolist()):
            typical = members[doubt[members].argmin()]
            shared_doubt[members] = doubt[typical]
            values[typical] = (doubt[typical] + DOUBT) * len(members)
    values += doubt - shared_doubt

    groups = defaultdict(list)
    for index, track in enumerate(episode.tracks):
        groups[("alone", index) if track.group is None else track.group].append(index)
    questions = []
    for group in groups.values():
        if not any(member in episode.pinned_tracks for member in group):
            asked = max(group, key=lambda member: (round(float(doubt[member]), 1), episode.spans[member].duration))
            # A group's many looks make it as much less likely to be astray as there is more of it to mend.
            questions.append((values[group].sum() + mixed[group].max(), asked))
    return [track for _, track in sorted(questions, key=lambda question: -question[0])]


def _doubts(episode: Episode, beliefs: Beliefs) -> Matrix:
    """The expected cost of each track's likeliest name.

    A face that lost that name to another in its frame counts as sure: it is a poor example of its cluster.
    """
    likeliest = beliefs.tracks.argmax(axis=1)
    minor = np.bincount(likeliest, minlength=episode.null + 1) < BIT_PART * len(likeliest)
    minor[episode.null] = True
    costs = np.where(minor[likeliest, None] & minor, BIT_PART_COST, 1.0)
    costs[np.arange(len(likeliest)), likeliest] = 0
    return (costs * beliefs.tracks).sum(axis=1)
