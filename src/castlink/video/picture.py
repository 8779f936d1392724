"""Turning a decoded frame into the picture that a player shows."""

import math
from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import av
import cv2
import numpy as np
from av.video.reformatter import VideoReformatter
from numpy.typing import NDArray

Image = NDArray[Any]  # bytes, (height, width, 3) in RGB order, or (height, width) for grey
Box = NDArray[np.float64]  # x, y, width, height

THUMBNAIL = (64, 36)
THUMBNAIL_SAMPLES = 3  # points averaged along each side of a thumbnail's pixel, which is cheaper than averaging all
BAR_LEVEL = 10  # nothing in a black bar is brighter
WIDEST_BAR = 0.35  # an upright phone video in a wide frame
CLOCKWISE = {1: cv2.ROTATE_90_CLOCKWISE, 2: cv2.ROTATE_180, 3: cv2.ROTATE_90_COUNTERCLOCKWISE}


@dataclass(frozen=True, slots=True, eq=False)
class Frame:
    """A picture as a player shows it: upright, with square pixels."""

    time: float
    rgb: Image


class Display:
    """Converts the frames of one stream. Each thread needs its own."""

    def __init__(self, pixel_aspect: Fraction, most_pixels: float = math.inf) -> None:
        self._pixel_aspect, self._most_pixels = pixel_aspect, most_pixels
        self._size: tuple[int, int] | None = None  # the first frame's, since a broadcast may change size midway
        self._full, self._small = VideoReformatter(), VideoReformatter()

    def picture(self, frame: av.VideoFrame) -> Image:
        image = self._full.reformat(frame, format="rgb24", threads=1).to_ndarray()
        if frame.interlaced_frame:
            image = image[::2]  # One field has no combs.
        self._size = self._size or self._size_of(frame)
        image = shrink(image, self._size)
        turns = round(-frame.rotation / 90) % 4
        return cv2.rotate(image, CLOCKWISE[turns]) if turns else image

    def _size_of(self, frame: av.VideoFrame) -> tuple[int, int]:
        width, height = round(frame.width * self._pixel_aspect), frame.height
        while width * height > self._most_pixels:
            width, height = width // 2, height // 2
        return width, height

    def thumbnail(self, frame: av.VideoFrame) -> Image:
        """A tiny picture for comparing frames; as stored, since neither rotation nor aspect matters to that."""
        width, height = (THUMBNAIL_SAMPLES * side for side in THUMBNAIL)
        points = self._small.reformat(frame, width, height, "rgb24", interpolation="POINT", threads=1)
        return cv2.resize(points.to_ndarray(), THUMBNAIL, interpolation=cv2.INTER_AREA)


def shrink(image: Image, size: tuple[int, int]) -> Image:
    """Resize to (width, height) without aliasing. Halving is many times quicker than OpenCV's general area filter."""
    while image.shape[1] >= 2 * size[0] and image.shape[0] >= 2 * size[1]:
        image = cv2.resize(image, (image.shape[1] // 2, image.shape[0] // 2))
    return image if image.shape[1::-1] == size else cv2.resize(image, size)


def inside_bars(image: Image) -> tuple[slice, slice]:
    """The rows and columns that black bars leave. Bars come in pairs, which tells them from a dark corner."""
    _, lit = cv2.threshold(cv2.cvtColor(image, cv2.COLOR_RGB2GRAY), BAR_LEVEL, 1, cv2.THRESH_BINARY)
    left, top, width, height = cv2.boundingRect(lit)
    return _between_bars(top, height, lit.shape[0]), _between_bars(left, width, lit.shape[1])


def _between_bars(first_lit: int, lit: int, whole: int) -> slice:
    bar = min(first_lit, whole - first_lit - lit, int(WIDEST_BAR * whole))
    return slice(bar, whole - bar)


def cut_out(image: Image, box: Box, size: tuple[int, int]) -> Image:
    """The part of `image` in a box of pixels, at `size`. Beyond the edge, the edge repeats."""
    left, top, width, height = (round(side) for side in box.tolist())
    inside = image[max(top, 0) : max(top + height, 0), max(left, 0) : max(left + width, 0)]
    if height >= size[1] and inside.size:  # Whole pixels are then exact enough, and a slice is quicker than a warp.
        above, before = max(-top, 0), max(-left, 0)
        margins = above, height - above - inside.shape[0], before, width - before - inside.shape[1]
        return shrink(
            cv2.copyMakeBorder(inside, *margins, cv2.BORDER_REPLICATE) if any(margins) else inside, size
        ).copy()
    across, down = box[2:] / size
    transform = np.array([[across, 0, box[0] + (across - 1) / 2], [0, down, box[1] + (down - 1) / 2]])
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(image, transform, size, flags=flags, borderMode=cv2.BORDER_REPLICATE)
