"""How well a cue fits a recording at each of many offsets, as a log likelihood ratio against chance."""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from castlink.dialogue import Cue
from castlink.sound import SPEECH_RATE
from castlink.span import Span

LEAD = 0.14  # seconds by which a cue appears before its first word
LETTERS_A_SECOND = 15
LONGEST_CUE = 15.0  # seconds that are listened to
LONGEST_QUIET = 1.5  # seconds of a gap between cues that are expected to be quiet
MISFIT = 0.15  # the share of cues that fit no better than chance: songs, signs, whispers
NEIGHBOURHOOD = 40.0  # seconds over which chance is measured
LEAST_REACH, REACH = 60.0, 1200.0  # seconds of offset searched either way
MOST_OFFSETS = 12_000  # In long files, the search takes coarser steps.
UNSPOKEN = re.compile(r"\[[^\[\]]*\]|\([^()]*\)|♪[^♪]*♪?|[\W_]")
FIRST_WIDE = "\u2e80"  # From here on, a character stands for a syllable or so.
MARGIN = round((LONGEST_CUE + LONGEST_QUIET) * SPEECH_RATE) + 2

Scores = NDArray[np.float32]


def speaking_time(cue: Cue) -> float:
    """About how long its words take to say; zero for a sound description or a song."""
    return sum(1 if letter < FIRST_WIDE else 2.5 for letter in UNSPOKEN.sub("", cue.text)) / LETTERS_A_SECOND


@dataclass(frozen=True, slots=True)
class Placing:
    """A cue at `count` places, a step apart."""

    onset: int  # the frame of its first word, at the first place
    count: int
    duration: float
    before: float  # seconds that should be quiet
    after: float


class Signal:
    """A value for each frame, laid out so that a cue's values at all its places are one contiguous slice."""

    def __init__(self, values: NDArray[np.floating], step: int, *, summed: bool = False) -> None:
        """If `summed`, it holds the integral over time, which makes that of any stretch one subtraction."""
        values = np.pad(values, MARGIN)
        values = np.cumsum(values, dtype=float) / SPEECH_RATE if summed else values
        self._phases = [values[phase::step].astype(np.float32) for phase in range(step)]

    def at(self, placing: Placing, time: float) -> Scores:
        """The values `time` seconds after the cue appears."""
        index, phase = divmod(MARGIN + placing.onset + round((time - LEAD) * SPEECH_RATE), len(self._phases))
        return self._phases[phase][index : index + placing.count]

    def within_and_beside(self, placing: Placing) -> tuple[Scores, Scores]:
        """A summed signal's integral over the cue, and over the quiet on both sides."""
        within = self.at(placing, placing.duration) - self.at(placing, 0)
        return within, self.at(placing, placing.duration + placing.after) - self.at(placing, -placing.before) - within


def blurred(odds: NDArray[np.floating], jitter: float) -> NDArray[np.float64]:
    """The log of the mean odds within about `jitter` frames of each frame."""
    radius = round(3 * jitter)
    bell = np.exp(-0.5 * (np.arange(-radius, radius + 1) / jitter) ** 2)
    return np.log(np.convolve(odds, bell / bell.sum())[radius:-radius])


class Fit(ABC):
    """Spoken cues, in order, against the `recorded` time, which is counted in frames at `SPEECH_RATE`."""

    source: str  # what the cues are compared with, in words
    in_step: float  # seconds by which subtitlers' habits differ
    trust: float  # for each cue left where it is, so that a slightly better fit never adds up to a reason to move
    clear: float  # a mean score that drifting cues do not reach
    unrecorded: float  # the score of a cue that falls before or after the recording
    drowned: float  # the score of each cue in a run that cannot be made out

    def __init__(self, cues: Sequence[Cue], recorded: Span) -> None:
        # Adverts take up to a third of a broadcast, and an excerpt may come from anywhere in the subtitles.
        reach = min(max(recorded.end / 3, abs(cues[-1].start - recorded.end)) + LEAST_REACH, REACH) * SPEECH_RATE
        self._step = int(np.ceil(2 * reach / MOST_OFFSETS))
        self._reach, self._recorded = int(reach / self._step), recorded
        self._length = round(recorded.duration * SPEECH_RATE)
        self.offsets = np.arange(-self._reach, self._reach + 1) * self._step / SPEECH_RATE
        self.starts = np.array([cue.start for cue in cues])
        self._durations = np.minimum(np.array([cue.end for cue in cues]) - self.starts, LONGEST_CUE)
        self.gaps = self.starts - np.r_[-np.inf, np.maximum.accumulate(self.starts + self._durations)[:-1]]  # before
        # When the recording is an excerpt, most cues must fall outside it, and crowding more in is no gain.
        self.outside = self.unrecorded * min(1.0, recorded.duration / self._durations.sum())

    def is_recorded(self) -> NDArray[np.bool_]:
        """Whether each cue begins within the recording, as it stands."""
        return (self.starts + LEAD >= self._recorded.start) & (self.starts + LEAD < self._recorded.end)

    def scores(self, scale: float) -> Iterator[Scores]:
        """For each cue, with its times multiplied by `scale`, a score at each offset."""
        for cue, start in enumerate(self.starts.tolist()):
            onset = round((start * scale + LEAD - self._recorded.start) * SPEECH_RATE)
            first = max(-(onset // self._step), -self._reach)
            last = min((self._length - 1 - onset) // self._step, self._reach)
            scores = np.full(len(self.offsets), self.outside, np.float32)
            if first <= last:
                duration = min(float(self._durations[cue]) * scale, LONGEST_CUE)
                gaps = [*self.gaps[cue : cue + 2].tolist(), np.inf]
                before, after = (min(max(gap, 0.0), LONGEST_QUIET) for gap in gaps[:2])
                placing = Placing(onset + first * self._step, last - first + 1, duration, before, after)
                scores[self._reach + first : self._reach + last + 1] = self._against_chance(
                    np.exp(self._match(cue, placing))
                )
            yield scores

    @abstractmethod
    def _match(self, cue: int, placing: Placing) -> Scores:
        """Log odds at each place, up to a constant."""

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
