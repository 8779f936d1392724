"""Sentence alignment (after Gale and Church 1993) by time as well as by length."""

import math
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from castlink.bitext.subtitles.clock import retime
from castlink.dialogue import Cue

# The worth of joining so many sentences of one file to so many of the other, if they fit perfectly.
BEADS = {(1, 1): 6.0, (1, 2): 5.0, (2, 1): 5.0, (2, 2): 4.0, (1, 3): 4.0, (3, 1): 4.0}
SLACK = 0.7  # seconds between two starts, or two ends, that cost one point
LENGTH_VARIANCE = 6.8  # for each character (Gale and Church 1993, section 5)
BAND = 5  # sentences either way from the nearest in time
ENOUGH_TO_DOUBT = 50  # sentences
LEAST_EVIDENCE = 0.2  # for each of them


class SentencePair(NamedTuple):
    start: float  # on the source's clock
    end: float
    source: str
    target: str


def pair_sentences(source: Sequence[Cue], target: Sequence[Cue]) -> list[SentencePair]:
    """Each cue is one sentence. Those with no counterpart are left out, and unrelated files give no pair."""
    if not source or not target:
        return []
    ours, theirs = (np.array([(cue.start, cue.end) for cue in side]) for side in (source, target))
    theirs, evidence = retime(theirs, ours)
    if (n_shared := min(len(source), len(target))) >= ENOUGH_TO_DOUBT and evidence < LEAST_EVIDENCE * n_shared:
        return []
    lengths = [np.array([len(cue.text) for cue in side]) for side in (source, target)]
    # Scripts differ in how many characters they need, so both sides are measured in the wordier one's.
    scaled = [own * max(side.mean() for side in lengths) / own.mean() for own in lengths]
    pairs = []
    for one, other in _best_beads(ours, theirs, *scaled):
        texts = (" ".join(cue.text for cue in cues) for cues in (source[one], target[other]))
        pairs.append(SentencePair(source[one][0].start, source[one][-1].end, *texts))
    return pairs[::-1]


def _best_beads(
    ours: np.ndarray, theirs: np.ndarray, our_lengths: np.ndarray, their_lengths: np.ndarray
) -> Iterator[tuple[slice, slice]]:
    """From the last to the first."""
    (our_starts, our_ends), (their_starts, their_ends) = ours.T.tolist(), theirs.T.tolist()
    our_sums, their_sums = (list(accumulate(own.tolist(), initial=0)) for own in (our_lengths, their_lengths))

    def worth(i: int, j: int, n: int, m: int) -> float:
        if not n or not m:
            return 0
        apart = abs(our_starts[i - n] - their_starts[j - m]) + abs(our_ends[i - 1] - their_ends[j - 1])
        one, other = our_sums[i] - our_sums[i - n], their_sums[j] - their_sums[j - m]
        return BEADS[n, m] - apart / SLACK - abs(one - other) / math.sqrt(LENGTH_VARIANCE * (one + other) / 2)

    nearest = np.maximum.accumulate(theirs[:, 0]).searchsorted(np.maximum.accumulate(ours[:, 0]))
    centres, steps = [0, *nearest.tolist(), len(theirs)], [*BEADS, (1, 0), (0, 1)]
    best = {(0, 0): (0.0, 0, 0)}
    for i in range(len(ours) + 1):
        for j in range(max(centres[i] - BAND, int(i == 0)), min(centres[i + 1] + BAND, len(theirs)) + 1):
            best[i, j] = max(
                (best[i - n, j - m][0] + worth(i, j, n, m), n, m) for n, m in steps if (i - n, j - m) in best
            )
    i, j = len(ours), len(theirs)
    while i or j:
        _, n, m = best[i, j]
        if n and m:
            yield slice(i - n, i), slice(j - m, j)
        i, j = i - n, j - m
