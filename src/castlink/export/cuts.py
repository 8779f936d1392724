"""Each person's appearances in whole frames, for editors."""

import logging
import re
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

import numpy as np
from ttconv.time_code import SmpteTimeCode

from castlink.appearances import merge, presences
from castlink.errors import CastlinkError
from castlink.result import Result
from castlink.span import Span

log = logging.getLogger(__name__)

STANDARD_RATES = sorted([*map(Fraction, (24, 25, 30, 48, 50, 60)), *(Fraction(n, 1001) for n in (24000, 30000, 60000))])
DEFAULT_RATE = Fraction(25)
SAME_RATE = 0.01  # 23.98 and 23.976 both mean 24000/1001
ON_GRID = 0.99  # how well times, rounded to milliseconds, agree in phase with the frames that they came from
LOWEST_RATE, HIGHEST_RATE = 1, 240
TIMECODE = re.compile(r"\d\d:\d\d:\d\d[:;]\d\d")


@dataclass(frozen=True, slots=True)
class Reel:
    """The source as an editor sees it. Frames are counted from timecode zero."""

    video: Path | None
    rate: Fraction
    first_frame: int
    drop_frame: bool

    def timecode(self, frame: int) -> str:
        return str(SmpteTimeCode.from_frames(frame, _counted(self.rate), self.drop_frame))


def open_reel(result: Result, folder: Path, rate: float | None) -> Reel:
    video = (folder / result.sources.video).resolve() if result.sources.video else None
    exact = _frame_rate(result, rate)
    can_drop = exact in (Fraction(30000, 1001), Fraction(60000, 1001))
    if not (start := _embedded_timecode(video)):
        return Reel(video, exact, 0, can_drop)
    drop_frame = can_drop and ";" in start
    hours, minutes, seconds, frames = map(int, re.findall(r"\d+", start))
    first = SmpteTimeCode(hours, minutes, seconds, frames, _counted(exact), drop_frame).to_frames()
    return Reel(video, exact, first, drop_frame)


def cuts(result: Result, reel: Reel) -> dict[str, list[range]]:
    """The frames in which each person is seen or, in a result with no faces, heard."""
    found = {}
    for person in presences(result):
        # A track's last time is the start of a frame that shows the face, while a line's end is just after it.
        spans, last_frame = (person.on_screen, 1) if result.tracks else (person.speaking, 0)
        rounded = ((round(span.start * reel.rate), round(span.end * reel.rate) + last_frame) for span in spans)
        joined = merge(Span(max(start, 0), max(end, start + 1, 1)) for start, end in rounded)
        if joined:
            found[person.label] = [
                range(reel.first_frame + int(span.start), reel.first_frame + int(span.end)) for span in joined
            ]
    return found


def _frame_rate(result: Result, given: float | None) -> Fraction:
    if given is not None:
        if not LOWEST_RATE <= given <= HIGHEST_RATE:
            raise CastlinkError(f"the frame rate must be from {LOWEST_RATE} to {HIGHEST_RATE}, not {given}")
        return _standard(Fraction(given).limit_denominator(1001))
    if result.media and result.media.frame_rate:
        return _standard(Fraction(*result.media.frame_rate))
    # A tracks file states no rate, but its times fall on the frames of one.
    times = np.array([time for track in result.tracks for time in track.times])
    for rate in STANDARD_RATES:
        if times.size and abs(np.exp(2j * np.pi * float(rate) * times).mean()) > ON_GRID:
            log.warning("the tracks' times fit %.5g frames a second; if the video has another rate, give --rate", rate)
            return rate
    log.warning("nothing tells the frame rate, so it is taken to be %s; give another with --rate", DEFAULT_RATE)
    return DEFAULT_RATE


def _standard(rate: Fraction) -> Fraction:
    return next((standard for standard in STANDARD_RATES if abs(standard - rate) < SAME_RATE), rate)


def _counted(rate: Fraction) -> Fraction:
    """The rate that timecodes count in: whole frames, but for television's."""
    return rate if rate in STANDARD_RATES else Fraction(round(rate))


def _embedded_timecode(video: Path | None) -> str | None:
    """Masters and camera files seldom start at zero, and editors find their frames by this."""
    if not (video and video.is_file()):
        return None
    from castlink.media import open_media

    with open_media(video) as container:
        for tags in (container.metadata, *(stream.metadata for stream in container.streams)):
            if TIMECODE.fullmatch(found := tags.get("timecode") or tags.get("TIMECODE") or ""):
                return found
    return None
