"""Who speaks each line, and to whom, from moving mouths and the way that people take turns.

The speakers form a Markov chain over the lines: an unfinished sentence goes on in the same mouth, and a question is
answered by somebody else who is about.
"""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from castlink.dialogue import Line
from castlink.naming.cues.speech import REPLY_GAP, nearness, speaking_chances
from castlink.naming.episode import Episode, Matrix

COMPANY_REACH = 10.0  # seconds within which a speaker out of view is likely to be seen
UNSEEN = 0.02  # the chance that somebody is about, though not seen
REACH = 4  # lines over which beliefs are passed on, and an answer is looked for
MOST_SHARED = 0.3  # of the lines, that share a cue with the next
FADING = 0.9  # of the claim to be answering, with each line in between


class Roles(NamedTuple):
    """Each is a probability for each line and person."""

    speaks: Matrix
    answers: Matrix  # is the next other speaker


class Turns:
    def __init__(self, episode: Episode) -> None:
        lines = episode.dialogue.lines
        self._speaking = speaking_chances(episode)
        self._near = nearness(episode, lines, COMPANY_REACH)
        gaps = np.array([following.start - line.end for line, following in pairwise(lines)])
        # The two speakers of one cue leave no gap, which tells nothing where the cues themselves leave none.
        touching = abs(gaps) < 1e-6
        shares_cue = touching & (touching.sum() < MOST_SHARED * len(gaps))
        self._stays = np.array(list(map(_goes_on, lines, lines[1:], shares_cue))).reshape(-1, 1)
        self._close = (gaps < REPLY_GAP)[:, None]
        self._last: tuple[Matrix, Roles] | None = None

    def roles(self, people: Matrix) -> Roles:
        """`people` is each track's share in each person. Several cues ask in turn, so the last answer is kept."""
        if self._last is None or self._last[0] is not people:
            speaks, answers = self._infer(np.column_stack([people, (1 - people.sum(axis=1)).clip(0)]))
            self._last = people, Roles(speaks[:, :-1], answers[:, :-1])
        return self._last[1]

    def _infer(self, people: Matrix) -> Roles:
        """Forward-backward, with messages passed along all lines at once."""
        about = _normalised(np.minimum(self._near @ people, 1) + UNSEEN)
        seen = self._speaking @ people
        likelihood = seen / about + np.maximum(1 - seen.sum(axis=1, keepdims=True), UNSEEN)
        stays, after = self._stays, about[1:]
        leaving = (1 - stays) / np.maximum(1 - after, 1e-9)  # P(j to k) = leaving[j] * after[k], for k other than j
        forward, backward = _normalised(about * likelihood), likelihood.copy()
        for _ in range(REACH):
            left = forward[:-1] * leaving
            forward[1:] = _normalised((stays * forward[:-1] + after * _others(left)) * likelihood[1:])
            backward[:-1] = _normalised(
                (stays * backward[1:] + leaving * _others(after * backward[1:])) * likelihood[:-1]
            )
        kept = stays * forward[:-1] * backward[1:]
        enters = after * backward[1:] * _others(forward[:-1] * leaving)
        scale = self._close / (kept + enters).sum(axis=1, keepdims=True)
        answers, carried = np.zeros_like(seen), FADING * scale * kept.sum(axis=1, keepdims=True)
        for _ in range(REACH):
            answers[:-1] = scale * enters + carried * answers[1:]
        return Roles(_normalised(forward * backward / likelihood), answers)


def _goes_on(line: Line, following: Line, shares_cue: bool) -> float:
    """How often the next line has the same speaker, on the development episodes."""
    text, gap = line.text.rstrip('"” '), following.start - line.end
    if shares_cue:
        return 0.03
    if gap > REPLY_GAP:
        return 0.3
    if text.endswith(("?", "？")):
        return 0.25
    if following.text.startswith(("..", "…")) or (text.endswith(("..", "…", ",")) and following.text[:1].islower()):
        return 0.95
    return 0.8 if text[-1:].isalnum() or text.endswith(",") else 0.43


def _others(rows: Matrix) -> Matrix:
    return np.maximum(rows.sum(axis=1, keepdims=True) - rows, 0)


def _normalised(rows: Matrix) -> Matrix:
    return rows / rows.sum(axis=1, keepdims=True)
