"""What the names that people speak say of who is there (the talk's "Naming without a screenplay")."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from castlink.naming.cues.speech import REPLY_GAP, mouth_activity, nearness
from castlink.naming.episode import Episode, Matrix
from castlink.naming.evidence import Evidence

COMPANY_REACH = 20.0  # seconds over which a reference tells who is in the room


def references(episode: Episode) -> Iterator[Evidence]:
    """In the first person a name is the speaker's, in the second a listener's, and in the third somebody's elsewhere."""
    first, second, third = persons(episode)
    lines = episode.dialogue.lines
    shares, moving = episode.shares(lines), mouth_activity(episode).maximum(0)
    yield Evidence("names themselves", moving + 0.5 * shares, first)
    yield Evidence("called by name", shares, second)
    yield Evidence("calls that name", moving, second + third, absent=True)
    yield Evidence("answers to the name", moving + 0.5 * shares, replies(episode, second))
    near = nearness(episode, lines, COMPANY_REACH).T
    yield Evidence.by_track("named nearby", np.log1p(3 * (near @ (first + second))))
    yield Evidence.by_track("talked about", np.log1p(near @ third), absent=True)
    fame = np.log1p((first + second + third / 2).sum(axis=0))
    yield Evidence.by_track("often named", np.tile(fame, (len(episode.tracks), 1)))


def persons(episode: Episode) -> tuple[Matrix, Matrix, Matrix]:
    """How surely each line names each person in the first, second and third person: each (n_lines, n_names + 1)."""
    found = np.zeros((3, len(episode.dialogue.lines), episode.null + 1))
    for reference in episode.dialogue.references:
        cell = found[:, reference.line, episode.column(reference.name)]
        np.maximum(cell, (reference.first, reference.second, reference.third), out=cell)
    found[:, :, episode.null] = 0
    return found[0], found[1], found[2]


def replies(episode: Episode, addressed: Matrix) -> Matrix:
    """Whoever is addressed is likely to speak the next line, and a little less to have spoken the last."""
    lines = episode.dialogue.lines
    close = np.array([after.start - before.end < REPLY_GAP for before, after in pairwise(lines)])
    answers = np.zeros_like(addressed)
    answers[1:] += addressed[:-1] * close.reshape(-1, 1)
    answers[:-1] += 0.5 * addressed[1:] * close.reshape(-1, 1)
    return answers * (1 - addressed)
