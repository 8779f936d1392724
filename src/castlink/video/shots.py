"""Finding where shots change: cuts, fades and dissolves."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from functools import cached_property

import cv2

from castlink.span import Span
from castlink.video.likeness import FLAT, contrast, correlation, difference, residual
from castlink.video.picture import Image

STILL = 3.0  # grey levels of difference too small to be worth explaining by motion
CUT_SHARE = 0.22  # of the pictures' contrast must change at a cut,
CUT_RATIO = 2.5  # and this many times more than between the frames around
NEIGHBOURS = 3
ONE_FRAME = 0.2  # seconds, at most, from one decoded frame to the next
RELIT = 0.9  # the correlation of one picture under two lights
FLASH = 0.4  # seconds: a picture that comes back this soon never left
BLACK, LIT, WHITE = 3.0, 12.0, 235.0  # mean grey levels
DISSOLVE_REACHES = (0.25, 0.5, 1.0)  # seconds from the middle of a dissolve to its ends
DISSOLVE_ERROR = 0.3  # a cut or a movement scores one half or more
UNRELATED = 0.6  # the correlation below which the ends of a dissolve are two pictures
REACH = max(DISSOLVE_REACHES)


@dataclass(frozen=True)
class _Frame:
    time: float
    image: Image
    before: Image
    level: float
    follows_gap: bool

    @cached_property
    def change(self) -> float:
        """Since the frame before. Optical flow is dear, so this is worked out only around what may be a cut."""
        plain = difference(self.before, self.image)
        return residual(self.before, self.image) if plain > STILL else plain


class CutFinder:
    """Takes a video's thumbnails in order, and holds only the last few seconds of them."""

    def __init__(self) -> None:
        self.cuts: list[float] = []  # the first time of each new shot
        self.gaps: list[Span] = []  # cuts that lie among skipped frames; `cuts` has the end of each
        self._frames: list[_Frame] = []
        self._times: list[float] = []
        self._next = 0  # the first frame that is not yet judged
        self._was_lit = False
        self._black: list[float] = []  # the times of the black frames since it was last lit
        self._dissolve: tuple[float, float] | None = None  # error and time of the likeliest middle so far

    @property
    def settled(self) -> float:
        """No more cuts will be found before this time, except within darkness."""
        return self._times[-1] - 2 * REACH - FLASH

    def add(self, time: float, thumbnail: Image, follows_gap: bool = False) -> None:
        before = self._frames[-1].image if self._frames else thumbnail
        self._frames.append(_Frame(time, thumbnail, before, sum(cv2.mean(thumbnail)) / 3, follows_gap))
        self._times.append(time)
        while self._times[self._next] < time - REACH:
            self._judge()
        stale = min(bisect_left(self._times, self._times[self._next] - REACH), max(self._next - NEIGHBOURS, 0))
        del self._frames[:stale], self._times[:stale]
        self._next -= stale

    def finish(self) -> None:
        while self._next < len(self._frames):
            self._judge()
        if self._dissolve:
            self._add_gradual(self._dissolve[1], REACH)

    def _judge(self) -> None:
        index, frame = self._next, self._frames[self._next]
        self._next += 1
        if self._is_cut(index):
            if self.cuts and frame.time - ONE_FRAME < self.cuts[-1] == self._times[index - 1]:
                self.cuts.pop()  # An interlaced or blended frame holds half of each shot.
            self.cuts.append(frame.time)
            self._black.clear()
            if frame.follows_gap:
                self.gaps.append(Span(self._times[index - 1], frame.time))
        self._watch_for_fade(frame)
        self._watch_for_dissolve(index)

    def _is_cut(self, index: int) -> bool:
        frame = self._frames[index]
        before, after = frame.before, frame.image
        if difference(before, after) <= STILL or correlation(before, after) >= RELIT:
            return False
        if frame.change <= max(CUT_SHARE * max(contrast(before), contrast(after)), FLAT):
            return False
        around = self._frames[max(index - NEIGHBOURS, 0) : index + NEIGHBOURS + 1]
        # The second largest, so that one other cut close by does not hide this one.
        usual = sorted([0.0, 0.0, *(other.change for other in around if other is not frame)])[-2]
        return frame.change >= CUT_RATIO * usual and not self._is_flash(index)

    def _is_flash(self, index: int) -> bool:
        """Whether the picture before this change soon comes back, or the one after it was there just now."""
        before, after = self._frames[index - 1], self._frames[index]
        earlier = self._frames[bisect_left(self._times, before.time - FLASH) : index - 1]
        later = self._frames[index + 1 : bisect_right(self._times, after.time + FLASH)]
        pairs = [(other, after) for other in earlier] + [(before, other) for other in later]
        return any(
            (correlation(a.image, b.image) > UNRELATED or difference(a.image, b.image) < STILL)
            and residual(a.image, b.image) < after.change / CUT_RATIO
            for a, b in pairs
        )

    def _watch_for_fade(self, frame: _Frame) -> None:
        if frame.level < BLACK and self._was_lit:
            self._black.append(frame.time)
        elif frame.level > LIT:
            if self._black:
                self._add_gradual(self._black[len(self._black) // 2], FLASH)
            self._was_lit, self._black = True, []

    def _watch_for_dissolve(self, index: int) -> None:
        time = self._times[index]
        if self._dissolve and time > self._dissolve[1] + REACH:
            self._add_gradual(self._dissolve[1], REACH)
            self._dissolve = None
        error = min(self._dissolve_error(index, reach) for reach in DISSOLVE_REACHES)
        if error < (self._dissolve[0] if self._dissolve else DISSOLVE_ERROR):
            self._dissolve = error, time

    def _dissolve_error(self, index: int, reach: float) -> float:
        """How far a frame is from an even mix of two different pictures, `reach` seconds before and after it."""
        frame = self._frames[index]
        first = self._frames[bisect_left(self._times, frame.time - reach)].image
        last = self._frames[bisect_right(self._times, frame.time + reach) - 1].image
        if (distance := difference(first, last)) < 2 * STILL:
            return 1.0
        if frame.level > WHITE:  # A fade through white is a dissolve with a blank middle.
            error = DISSOLVE_ERROR * (255 - frame.level) / (255 - WHITE)
        else:
            error = difference(cv2.addWeighted(first, 0.5, last, 0.5, 0), frame.image) / distance
        if error >= DISSOLVE_ERROR:
            return 1.0
        weaker, stronger = sorted([contrast(first), contrast(last)])
        two_pictures = weaker > 2 * FLAT and correlation(first, last) < UNRELATED
        return error if two_pictures and residual(first, last) > 2 * CUT_SHARE * stronger else 1.0

    def _add_gradual(self, time: float, near: float) -> None:
        """Add the middle of a fade or dissolve, unless a change within `near` seconds already stands for it."""
        place = bisect_left(self.cuts, time)
        if all(abs(time - cut) > near for cut in self.cuts[max(place - 1, 0) : place + 1]):
            self.cuts.insert(place, time)
