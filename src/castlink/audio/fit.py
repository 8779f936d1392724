"""How well a cue fits the speech at each of many offsets, as a log likelihood ratio against chance.

A cue fits where speech begins as it appears, lasts about as long as its words take, and rests in the gaps beside it.
"""

import re
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from castlink.dialogue import Cue
from castlink.sound import SPEECH_RATE, Speech

LEAD = 0.14  # seconds by which a cue appears before its first word
LETTERS_A_SECOND = 15
LONGEST_CUE = 15.0  # seconds that are listened to
LONGEST_QUIET = 1.5  # seconds of a gap between cues that are expected to be quiet
SLACK = 0.3  # seconds added to both lengths of speech before they are compared, which forgives short cues
ONSET_WEIGHT, SHORTFALL_WEIGHT, EXCESS_WEIGHT, QUIET_WEIGHT = 1.8, 3.5, 1.5, 2.0
ONSET_FRAMES = (7, 15)  # compared on either side of the first word
JITTER_FRAMES = 2
PEAK_FRAMES = 37  # Loudness counts against the peak within about three syllables either way.
PRESENCE = ((-25.0, -5.0), (0.0, 1.0))  # decibels below that peak, and how far a frame then counts
MISFIT = 0.15  # the share of cues that fit no better than chance: songs, signs, whispers
OUTSIDE = -1.4  # for a cue that falls before or after the sound
NEIGHBOURHOOD = 40.0  # seconds over which chance is measured
UNSPOKEN = re.compile(r"\[[^\[\]]*\]|\([^()]*\)|♪[^♪]*♪?|[\W_]")
FIRST_WIDE = "\u2e80"  # From here on, a character stands for a syllable or so.
MARGIN = round((LONGEST_CUE + LONGEST_QUIET) * SPEECH_RATE) + 2

Scores = NDArray[np.float32]


def speaking_time(cue: Cue) -> float:
    """About how long its words take to say; zero for a sound description or a song."""
    return sum(1 if letter < FIRST_WIDE else 2.5 for letter in UNSPOKEN.sub("", cue.text)) / LETTERS_A_SECOND


class Fit:
    """Spoken cues, in order, against speech, at offsets from `-reach` to `reach` steps of `step` frames."""

    def __init__(self, cues: Sequence[Cue], speech: Speech, step: int, reach: int) -> None:
        self.offsets = np.arange(-reach, reach + 1) * step / SPEECH_RATE
        self.starts = np.array([cue.start for cue in cues])
        ends = np.array([cue.end for cue in cues])
        self._durations = np.minimum(ends - self.starts, LONGEST_CUE)
        self.gaps = self.starts - np.r_[-np.inf, np.maximum.accumulate(self.starts + self._durations)[:-1]]  # before
        self._spoken = np.array([speaking_time(cue) for cue in cues])
        self._speech, self._step, self._reach = speech, step, reach
        # When the sound is an excerpt, most cues must fall outside it, and crowding more in is no gain.
        self.outside = OUTSIDE * min(1.0, len(speech) / SPEECH_RATE / self._durations.sum())
        # A running sum makes the seconds of speech in any stretch one subtraction.
        self._said = _Strided(np.cumsum(np.pad(speech.probability, MARGIN), dtype=float) / SPEECH_RATE, step)
        self._onsets = _Strided(_onsets(speech, max(JITTER_FRAMES, step / 2)), step)

    def is_heard(self) -> NDArray[np.bool_]:
        """Whether each cue begins within the sound, as it stands."""
        return (self.starts + LEAD >= self._speech.start) & (self.starts + LEAD < self._speech.end)

    def scores(self, scale: float) -> Iterator[Scores]:
        """For each cue, with its times multiplied by `scale`, a score at each offset."""
        for cue, start in enumerate(self.starts.tolist()):
            onset = round((start * scale + LEAD - self._speech.start) * SPEECH_RATE)
            first = max(-(onset // self._step), -self._reach)
            last = min((len(self._speech) - 1 - onset) // self._step, self._reach)
            scores = np.full(len(self.offsets), self.outside, np.float32)
            if first <= last:
                match = self._match(cue, scale, onset + first * self._step, last - first + 1)
                scores[self._reach + first : self._reach + last + 1] = self._against_chance(np.exp(match))
            yield scores

    def _match(self, cue: int, scale: float, onset: int, count: int) -> Scores:
        def said_by(time: float) -> Scores:
            return self._said.take(MARGIN + onset + round((time - LEAD) * SPEECH_RATE), count)

        duration = min(float(self._durations[cue]) * scale, LONGEST_CUE)
        gaps = [*self.gaps[cue : cue + 2].tolist(), np.inf]
        before, after = (min(max(gap, 0.0), LONGEST_QUIET) for gap in gaps[:2])
        within = said_by(duration) - said_by(0)
        beside = said_by(duration + after) - said_by(-before) - within
        excess = np.log((within + SLACK) / (min(float(self._spoken[cue]), duration) + SLACK))
        mismatch = np.maximum(EXCESS_WEIGHT * excess, -SHORTFALL_WEIGHT * excess)
        mismatch += QUIET_WEIGHT / LONGEST_QUIET * beside
        return np.subtract(self._onsets.take(onset, count), mismatch)

    def _against_chance(self, odds: Scores) -> Scores:
        """Scale the odds to a mean of at most one, so that unrelated cues gather no evidence, however many they are.

        Where there is much talk any cue fits, so chance is measured nearby as well as overall.
        """
        size = round(NEIGHBOURHOOD * SPEECH_RATE / self._step / 2)
        edges = np.arange(0, len(odds), size)
        sums, counts = np.add.reduceat(odds, edges), np.minimum(len(odds) - edges, size)
        nearby = np.convolve(sums, [1, 2, 1]) / np.convolve(counts, [1, 2, 1])
        chance = np.maximum(nearby[1:-1], sums.sum() / len(odds))
        return np.log(MISFIT + odds * np.repeat(((1 - MISFIT) / chance).astype(np.float32), counts))


class _Strided:
    """A series from which every `step`-th value can be taken as one contiguous slice."""

    def __init__(self, values: NDArray[np.floating], step: int) -> None:
        self._phases = [values[phase::step].astype(np.float32) for phase in range(step)]

    def take(self, first: int, count: int) -> Scores:
        index, phase = divmod(first, len(self._phases))
        return self._phases[phase][index : index + count]


def _onsets(speech: Speech, jitter: float) -> NDArray[np.float64]:
    """The log odds that a line begins within about `jitter` frames of each frame."""
    # Lines that follow each other closely are parted only by a dip in loudness.
    peaks = sliding_window_view(np.pad(speech.loudness, PEAK_FRAMES, mode="edge"), 2 * PEAK_FRAMES + 1).max(axis=1)
    voice = speech.probability * np.interp(speech.loudness - peaks, *PRESENCE)
    rise = np.zeros(len(voice))
    for width in ONSET_FRAMES:
        means = np.convolve(voice, np.full(width, 1 / width))  # each of the frames up to its own
        rise += means[width - 1 :] - np.r_[0, means[: len(voice) - 1]]
    radius = round(3 * jitter)
    bell = np.exp(-0.5 * (np.arange(-radius, radius + 1) / jitter) ** 2)
    return np.log(np.convolve(np.exp(ONSET_WEIGHT * rise), bell)[radius:-radius])
