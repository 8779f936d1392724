"""Cutting speech into turns at its pauses."""

import numpy as np

from castlink.sound import SPEECH_RATE, Speech
from castlink.span import Span

LIKELY, SURE = 0.5, 0.85  # A turn is likely speech throughout, and sure for at least `LEAST_SURE` seconds.
LEAST_SURE = 0.1
LEAST_PAUSE = 0.3  # seconds
LONGEST_TURN = 6.0  # seconds; a longer one is too likely to hold two speakers
CUT_FRAMES = 7  # over which a place to cut should be quiet


def find_turns(speech: Speech, longest: float = LONGEST_TURN) -> list[Span]:
    """Stretches of speech between pauses, in order. Those over `longest` seconds are cut where they are quietest."""
    likely = np.flatnonzero(speech.probability > LIKELY)
    runs = np.split(likely, np.flatnonzero(np.diff(likely) > LEAST_PAUSE * SPEECH_RATE) + 1)
    waiting = [
        (int(run[0]), int(run[-1]) + 1)
        for run in runs
        if np.count_nonzero(speech.probability[run] > SURE) >= LEAST_SURE * SPEECH_RATE
    ]
    turns = []
    while waiting:
        first, last = waiting.pop()
        if last - first <= longest * SPEECH_RATE:
            turns.append(Span(speech.start + first / SPEECH_RATE, speech.start + last / SPEECH_RATE))
            continue
        margin = (last - first) // 6
        middle = slice(first + margin, last - margin)
        level = speech.loudness[middle] + 20 * np.log10(speech.probability[middle] + 1e-3)
        cut = middle.start + CUT_FRAMES // 2 + int(np.convolve(level, np.ones(CUT_FRAMES), "valid").argmin())
        waiting += [(first, cut), (cut, last)]
    return turns[::-1]
