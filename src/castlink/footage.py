"""What the pictures hold: shots and face tracks."""

from dataclasses import dataclass, field, replace

import numpy as np
from numpy.typing import NDArray

from castlink.span import Span


@dataclass(frozen=True, slots=True)
class Shot:
    start: float
    end: float
    thread: int  # shots from one camera set-up share it


@dataclass(frozen=True, slots=True, eq=False)
class Track:
    """One face through part of one shot."""

    id: int | str
    times: NDArray[np.float64]  # (n,), rising
    boxes: NDArray[np.float64]  # (n, 4): x, y, width, height, in fractions of the displayed frame
    embedding: NDArray[np.float32]  # (d,)
    mouth: NDArray[np.float64] | None = None  # (n,): motion at each time, in any unit; NaN where unknown
    group: int | None = None  # tracks that editing shows to be one camera set-up of one person
    portrait: bytes | None = None  # its best face, as a JPEG
    picture: str | None = None  # for a face in a still picture: that picture, relative to the result's folder

    @property
    def span(self) -> Span:
        return Span(float(self.times[0]), float(self.times[-1]))


@dataclass(frozen=True, slots=True, eq=False)
class Footage:
    tracks: tuple[Track, ...] = ()  # in order of their first time
    shots: tuple[Shot, ...] = ()
    models: dict[str, str] = field(default_factory=dict)  # the model that did each job

    def within(self, window: Span) -> "Footage":
        return replace(self, tracks=tuple(track for track in self.tracks if track.span & window))


@dataclass(frozen=True, slots=True)
class Media:
    """What a video or sound file says of itself. A file with no picture has a size of zero."""

    duration: float
    width: int = 0  # as displayed, after rotation and pixel aspect
    height: int = 0
    frame_rate: tuple[int, int] | None = None  # the nominal rate, as numerator and denominator
    has_audio: bool = False
