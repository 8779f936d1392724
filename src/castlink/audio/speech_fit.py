"""A cue fits where speech begins as it appears, lasts about as long as its words take, and rests beside it."""

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from castlink.audio.fit import LEAD, LONGEST_QUIET, Fit, Placing, Scores, Signal, blurred, speaking_time
from castlink.dialogue import Cue
from castlink.sound import Speech
from castlink.span import Span

SLACK = 0.3  # seconds added to both lengths of speech before they are compared, which forgives short cues
ONSET_WEIGHT, SHORTFALL_WEIGHT, EXCESS_WEIGHT, QUIET_WEIGHT = 1.8, 3.5, 1.5, 2.0
ONSET_FRAMES = (7, 15)  # compared on either side of the first word
JITTER_FRAMES = 2
PEAK_FRAMES = 37  # Loudness counts against the peak within about three syllables either way.
PRESENCE = ((-25.0, -5.0), (0.0, 1.0))  # decibels below that peak, and how far a frame then counts


class SpeechFit(Fit):
    source = "speech"
    in_step = 0.3
    trust = 0.2
    clear = 0.8
    unrecorded = -1.4
    drowned = -0.2

    def __init__(self, cues: Sequence[Cue], speech: Speech) -> None:
        super().__init__(cues, Span(speech.start, speech.end))
        self._spoken = [speaking_time(cue) for cue in cues]
        self._said = Signal(speech.probability, self._step, summed=True)
        self._onsets = Signal(blurred(_onset_odds(speech), max(JITTER_FRAMES, self._step / 2)), self._step)

    def _match(self, cue: int, placing: Placing) -> Scores:
        within, beside = self._said.within_and_beside(placing)
        excess = np.log((within + SLACK) / (min(self._spoken[cue], placing.duration) + SLACK))
        mismatch = np.maximum(EXCESS_WEIGHT * excess, -SHORTFALL_WEIGHT * excess)
        mismatch += QUIET_WEIGHT / LONGEST_QUIET * beside
        return np.subtract(self._onsets.at(placing, LEAD), mismatch)


def _onset_odds(speech: Speech) -> NDArray[np.float64]:
    """That a line begins at each frame."""
    # Lines that follow each other closely are parted only by a dip in loudness.
    peaks = sliding_window_view(np.pad(speech.loudness, PEAK_FRAMES, mode="edge"), 2 * PEAK_FRAMES + 1).max(axis=1)
    voice = speech.probability * np.interp(speech.loudness - peaks, *PRESENCE)
    rise = np.zeros(len(voice))
    for width in ONSET_FRAMES:
        means = np.convolve(voice, np.full(width, 1 / width))  # each of the frames up to its own
        rise += means[width - 1 :] - np.r_[0, means[: len(voice) - 1]]
    return np.exp(ONSET_WEIGHT * rise)
