"""How well a cue fits the speech at each of many offsets, as a log likelihood ratio against chance."""

import re
from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from castlink.dialogue import Cue
from castlink.sound import SPEECH_RATE, Speech

LEAD = 0.1  # seconds by which a cue appears before its first word
LETTERS_A_SECOND = 15  # brisk speech; a cue often stays up well after its last word
ONSET = 0.3  # seconds compared on either side of the first word
LONGEST_QUIET = 1.5  # seconds of a gap between cues that are expected to be quiet
ONSET_WEIGHT, BODY_WEIGHT, QUIET_WEIGHT = 3.0, 4.0, 2.0
MISFIT = 0.15  # the share of cues that fit no better than chance: songs, signs, whispers
OUTSIDE = -1.0  # for a cue that falls before or after the sound, as those of an excerpt's subtitles do
NEIGHBOURHOOD = 40.0  # seconds over which chance is measured
UNSPOKEN = re.compile(r"\[[^\[\]]*\]|\([^()]*\)|♪[^♪]*♪?|[\W_]")
FIRST_WIDE = "\u2e80"  # From here on, a character stands for a syllable or so.

Scores = NDArray[np.float32]


def speaking_time(cue: Cue) -> float:
    """About how long its words take to say; zero for a sound description or a song."""
    return sum(1 if letter < FIRST_WIDE else 2.5 for letter in UNSPOKEN.sub("", cue.text)) / LETTERS_A_SECOND


class Fit:
    """Spoken cues, in order, against speech, at offsets from `-reach` to `reach` steps of `step` frames."""

    def __init__(self, cues: Sequence[Cue], speech: Speech, step: int, reach: int) -> None:
        self.offsets = np.arange(-reach, reach + 1) * step / SPEECH_RATE
        self.starts = np.array([cue.start for cue in cues])
        self.ends = np.array([cue.end for cue in cues])
        self.gaps = self.starts - np.r_[-np.inf, np.maximum.accumulate(self.ends)[:-1]]  # before each cue
        self._spoken = np.array([speaking_time(cue) for cue in cues])
        self._speech, self._step, self._reach = speech, step, reach
        # Running sums make the mean over any stretch one subtraction. Each row holds every `step`-th of them, so that
        # all offsets lie side by side; centring keeps them small enough for single precision.
        self._margin = round((self._spoken.max() + 2 * LONGEST_QUIET + ONSET) * SPEECH_RATE) + step
        padded = np.pad(speech.probability.astype(float), (self._margin, self._margin + -len(speech) % step))
        sums = np.r_[0, np.cumsum(padded - padded.mean())].astype(np.float32)
        self._sums = [sums[phase::step].copy() for phase in range(step)]

    def is_heard(self, starts: NDArray[np.float64]) -> NDArray[np.bool_]:
        return (starts + LEAD >= self._speech.start) & (starts + LEAD < self._speech.end)

    def scores(self, scale: float) -> Iterator[Scores]:
        """For each cue, with its times multiplied by `scale`, a score at each offset."""
        gaps_after = np.r_[self.gaps[1:], np.inf]
        for start, end, spoken, before, after in zip(
            self.starts * scale, self.ends * scale, self._spoken, self.gaps, gaps_after, strict=True
        ):
            onset = round((start + LEAD - self._speech.start) * SPEECH_RATE)
            first = max(-(onset // self._step), -self._reach)
            last = min((len(self._speech) - 1 - onset) // self._step, self._reach)
            scores = np.full(len(self.offsets), OUTSIDE, np.float32)
            if first <= last:
                template = _template(end - start, spoken, before, after)
                match = self._match(template, onset + first * self._step, last - first + 1)
                scores[self._reach + first : self._reach + last + 1] = self._against_chance(np.exp(match))
            yield scores

    def _match(self, template: list[tuple[float, float, float]], onset: int, count: int) -> Scores:
        total = np.zeros(count, np.float32)
        for begin, end, weight in template:
            first, last = (self._margin + onset + round(time * SPEECH_RATE) for time in (begin, end))
            if last > first:
                total += np.float32(weight / (last - first)) * (self._from(last, count) - self._from(first, count))
        return total

    def _from(self, frame: int, count: int) -> Scores:
        index, phase = divmod(frame, self._step)
        return self._sums[phase][index : index + count]

    def _against_chance(self, odds: Scores) -> Scores:
        """Scale the odds to a mean of at most one, so that unrelated cues gather no evidence, however many they are.

        Where there is much talk any cue fits, so chance is measured nearby as well as overall.
        """
        size = round(NEIGHBOURHOOD * SPEECH_RATE / self._step / 2)
        edges = np.arange(0, len(odds), size)
        counts = np.diff(edges, append=len(odds))
        nearby = np.convolve(np.add.reduceat(odds, edges), [1, 2, 1]) / np.convolve(counts, [1, 2, 1])
        chance = np.maximum(nearby[1:-1], odds.mean())
        return np.log(MISFIT + odds * np.repeat(((1 - MISFIT) / chance).astype(np.float32), counts))


def _template(duration: float, spoken: float, gap_before: float, gap_after: float) -> list[tuple[float, float, float]]:
    """Stretches around a cue's first word, each with a weight for its mean probability of speech."""
    shown = min(duration - LEAD, spoken + LONGEST_QUIET)
    before, after = (min(max(gap, 0.0), LONGEST_QUIET) for gap in (gap_before, gap_after))
    return [
        (-ONSET, 0.0, -ONSET_WEIGHT),
        (0.0, ONSET, ONSET_WEIGHT),
        (0.0, max(ONSET, min(shown, spoken)), BODY_WEIGHT),
        (-LEAD - before, -LEAD, -QUIET_WEIGHT * before / LONGEST_QUIET),
        (shown, shown + after, -QUIET_WEIGHT * after / LONGEST_QUIET),
    ]
