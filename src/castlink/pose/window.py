"""Where a person stands and how large: the frame of reference in which bodies are found and parsed.

A window is (x, y, unit) in pixels. Its origin lies at the throat, and its unit is about the length of the head.
"""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from castlink.pose.body import CHIN, CROWN, LEFT_SHOULDER, NECK, PART_ENDS, RIGHT_SHOULDER, Floats
from castlink.video.picture import Box, Image

# Head, torso and upper arms have a say in the unit; their usual lengths, so weighted, add up to UNITS.
SAY, UNITS = np.array([2.0, 1.0, 1.0, 1.0, 0.0, 0.0]), 7.1
FACE_HEIGHT, FACE_CENTRE = 1.07, np.array([0.0, -0.64])
SAME_PLACE, SAME_SIZE = 0.75, 0.7  # units apart; the log of a ratio

_ARM = np.array([[1.0, 0.45], [1.3, 1.8], [1.2, 3.0]])
AT_REST = np.vstack([[[0, 0.3], [0, -0.12], [0, -1.1], [0, 2.65]], _ARM * [-1, 1], _ARM])  # a pose, in units


def window_of(joints: Floats) -> Floats:
    """Of poses (..., N_JOINTS, 2)."""
    lengths = np.linalg.norm(joints[..., PART_ENDS[:, 0], :] - joints[..., PART_ENDS[:, 1], :], axis=-1)
    origin = joints[..., [CROWN, CHIN, NECK, LEFT_SHOULDER, RIGHT_SHOULDER], :].mean(axis=-2)
    return np.concatenate([origin, np.maximum(lengths @ SAY / UNITS, 1e-3)[..., None]], axis=-1)


def window_of_face(box: Box) -> Floats:
    unit = box[3] / FACE_HEIGHT
    return np.append(box[:2] + box[2:] / 2 - unit * FACE_CENTRE, unit)


def rotation(turn: float) -> Floats:
    return np.array([[np.cos(turn), -np.sin(turn)], [np.sin(turn), np.cos(turn)]])


def relative(windows: Floats, to: Floats) -> Floats:
    """The shift in units, and the log of the growth, that lead from `to` to `windows`."""
    shift = (windows[..., :2] - to[..., :2]) / to[..., 2:]
    return np.concatenate([shift, np.log(windows[..., 2:] / to[..., 2:])], axis=-1)


def moved(windows: Floats, by: Floats) -> Floats:
    """The inverse of `relative`."""
    origins = windows[..., :2] + by[..., :2] * windows[..., 2:]
    return np.concatenate([origins, windows[..., 2:] * np.exp(by[..., 2:])], axis=-1)


def apart(first: Floats, second: Floats) -> Floats:
    """The distance between origins, in the mean of the two units."""
    return 2 * np.linalg.norm(first[..., :2] - second[..., :2], axis=-1) / (first[..., 2] + second[..., 2])


def is_same_person(first: Floats, second: Floats) -> NDArray[np.bool_]:
    return (apart(first, second) < SAME_PLACE) & (np.abs(np.log(first[..., 2] / second[..., 2])) < SAME_SIZE)


def in_units(joints: Floats, window: Floats) -> Floats:
    return (joints - window[:2]) / window[2]


def in_pixels(pose: Floats, window: Floats) -> Floats:
    return window[:2] + window[2] * pose


@dataclass(frozen=True, slots=True)
class Crop:
    """A rectangle of a window, and how finely it is read."""

    left: float
    top: float
    width: int  # pixels
    height: int
    pixels_per_unit: float


class Picture:
    """An RGB picture that can be cut at any scale without aliasing."""

    def __init__(self, rgb: Image) -> None:
        self.rgb, (self.height, self.width) = np.ascontiguousarray(rgb), rgb.shape[:2]
        # The fourth channel tells the picture from the void around it.
        self._halvings = [cv2.cvtColor(self.rgb, cv2.COLOR_RGB2RGBA)]

    def cut(self, window: Floats, crop: Crop, axes: Floats | None = None) -> Image:
        """RGBA pixels. `axes` (2, 2) turns, stretches or mirrors the window about its origin."""
        step = window[2] / crop.pixels_per_unit
        level = int(np.clip(np.log2(step * 1.2), 0, np.log2(min(self.height, self.width))))
        while len(self._halvings) <= level:
            self._halvings.append(cv2.pyrDown(self._halvings[-1]))
        linear = step * (np.eye(2) if axes is None else axes)
        corner = window[:2] + linear @ (np.array([crop.left, crop.top]) * crop.pixels_per_unit + 0.5)
        transform = np.column_stack([linear, corner]) / 2**level
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        return cv2.warpAffine(self._halvings[level], transform, (crop.width, crop.height), flags=flags)

    def holds(self, points: Floats) -> NDArray[np.bool_]:
        return np.asarray(((points >= 0) & (points <= [self.width, self.height])).all(axis=-1))
