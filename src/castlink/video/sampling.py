"""What is kept of a sampled frame: a small picture, and the faces in it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

import cv2
import numpy as np

from castlink.video.faces import Detector, Face, take_face
from castlink.video.picture import Image, inside_bars, shrink

KEPT_HEIGHT = 288
LONGEST_SIDE = 3.5  # times the shorter, beyond which a strip of a picture is searched smaller
THIN_BARS = 0.9  # bars that leave more of the area than this are not worth cutting off
MOST_FACES = 24  # the largest in a crowd; this bounds time and memory


@dataclass(frozen=True, slots=True, eq=False)
class Glimpse:
    """A frame to be searched, with the frame of a moment before."""

    time: float
    rgb: Image
    earlier: Image | None = None


@dataclass(frozen=True, slots=True, eq=False)
class Sample:
    time: float
    size: tuple[int, int]  # of the frame, which the faces' boxes count in
    image: Image
    faces: list[Face]


def take_samples(frames: Sequence[Glimpse], detector: Detector) -> list[Sample]:
    """Search a few consecutive frames of one size for faces."""
    small = [fit(frame.rgb, KEPT_HEIGHT) for frame in frames]
    height, width = frames[0].rgb.shape[:2]
    rows, columns = _picture_area(small, width, height)
    pictures = [frame.rgb[rows, columns] for frame in frames]
    is_ready = detector.height == KEPT_HEIGHT and pictures[0].shape == frames[0].rgb.shape
    searched = small if is_ready else [fit(picture, detector.height) for picture in pictures]
    scale = np.divide(pictures[0].shape[1::-1], searched[0].shape[1::-1])
    corner = np.array([columns.start, rows.start], float)
    samples = []
    for frame, image, detections in zip(frames, small, detector(searched), strict=True):
        largest = sorted(detections, key=lambda detection: -detection.box[3])[:MOST_FACES]
        faces = [take_face(detection.moved(scale, corner), frame.rgb, frame.earlier) for detection in largest]
        samples.append(Sample(frame.time, (width, height), image, faces))
    return samples


def fit(image: Image, side: int) -> Image:
    """Resize so that the shorter side has `side` pixels."""
    height, width = image.shape[:2]
    scale = min(side / min(width, height), LONGEST_SIDE * side / max(width, height))
    return shrink(image, (max(round(width * scale), 1), max(round(height * scale), 1)))


def _picture_area(small: Sequence[Image], width: int, height: int) -> tuple[slice, slice]:
    """The rows and columns of the full frames that lie within black bars."""
    brightest = reduce(cv2.max, small)
    rows, columns = inside_bars(brightest)
    if brightest[rows, columns].size > THIN_BARS * brightest.size:
        return slice(0, height), slice(0, width)
    top, left = rows.start * height // brightest.shape[0], columns.start * width // brightest.shape[1]
    return slice(top, height - top), slice(left, width - left)
