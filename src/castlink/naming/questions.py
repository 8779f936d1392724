"""Which track to ask the user about next: the one whose answer is expected to mend the most."""

from collections import defaultdict

import numpy as np

from castlink.naming.beliefs import Beliefs
from castlink.naming.episode import Episode

DOUBT = 0.001  # the chance that even a sure name is wrong for a whole person
MIXED = 1.0  # faces of a cluster that are somebody else's: a small one is often just people's blurred faces


def rank_questions(episode: Episode, beliefs: Beliefs) -> list[int]:
    """Tracks by index. An answer about a typical face names its whole cluster; any answer settles its own group."""
    doubt = 1 - beliefs.tracks.max(axis=1)
    clusters = np.full(len(doubt), -1) if beliefs.clusters is None else beliefs.clusters
    values = np.zeros(len(doubt))
    shared_doubt = np.zeros(len(doubt))
    for cluster in np.unique(clusters[clusters >= 0]):
        members = np.flatnonzero(clusters == cluster)
        values[members] = min(MIXED / len(members), 0.3)
        if not any(member in episode.pinned_tracks for member in members.tolist()):
            typical = members[doubt[members].argmin()]
            shared_doubt[members] = doubt[typical]
            values[typical] += (doubt[typical] + DOUBT) * len(members)

    groups = defaultdict(list)
    for index, track in enumerate(episode.tracks):
        groups[("alone", index) if track.group is None else track.group].append(index)
    questions = []
    for members in groups.values():
        if not any(member in episode.pinned_tracks for member in members):
            longest = max(members, key=lambda member: episode.spans[member].duration)
            questions.append((values[members].sum() + (doubt - shared_doubt)[members].sum(), longest))
    return [track for _, track in sorted(questions, key=lambda question: -question[0])]
