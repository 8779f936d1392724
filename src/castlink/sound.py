"""What the sound holds: where there is speech, and what is said."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from castlink.dialogue import Cue

SPEECH_RATE = 50  # frames a second


@dataclass(frozen=True, slots=True, eq=False)
class Speech:
    """Speech over time. Frame i is centred on `start + (i + 0.5) / SPEECH_RATE`; a file with no sound has none."""

    probability: NDArray[np.float32]  # (n,): that someone speaks in the foreground
    loudness: NDArray[np.float32]  # (n,): of everything heard, in decibels below full scale, from -100 up
    start: float = 0.0

    def __len__(self) -> int:
        return len(self.probability)

    @property
    def end(self) -> float:
        return self.start + len(self) / SPEECH_RATE

    @property
    def times(self) -> NDArray[np.float64]:
        return self.start + (np.arange(len(self)) + 0.5) / SPEECH_RATE

    def frames(self, start: float, end: float) -> slice:
        """The frames between two times."""
        first, last = (min(max(round((time - self.start) * SPEECH_RATE), 0), len(self)) for time in (start, end))
        return slice(first, last)


@dataclass(frozen=True, slots=True)
class Transcript:
    cues: tuple[Cue, ...] = ()  # a sentence or less each
    language: str | None = None  # Whisper's code, such as "en"; None when nothing is said
    model: str = ""
