"""How much a mouth moves, apart from the head that carries it.

Two frames a moment apart are compared at the mouth and at the nose, each after the shift that fits best. The nose
is rigid, so what is left there is turning, blur and noise; the mouth's change is measured against it.
"""

import cv2
import numpy as np
from numpy.typing import NDArray

from castlink.video.picture import Image

# Sizes are in pixels of a head that is 160 across.
NOSE, MOUTH = (40, 32), (32, 28)
HEAD_SHIFT, MOUTH_SHIFT = 16, 3  # how far the head may have moved, and the mouth beyond that
NOISE = 0.04  # the change that a still face shows
LOST = 0.25  # a nose that changes more was hidden, or the shot changed


def mouth_motion(head: Image, earlier: Image, points: NDArray[np.float64]) -> float:
    """About 0.4 for a listener and 0.8 for a speaker; NaN if the head cannot be found in the earlier frame."""
    now, before = (cv2.GaussianBlur(cv2.cvtColor(image, cv2.COLOR_RGB2GRAY), (5, 5), 1) for image in (head, earlier))
    nose, mouth = (points[:2].mean(axis=0) + points[2]) / 2, points[3:].mean(axis=0)
    rigid, shift = _change(_patch(now, nose, NOSE), _patch(before, nose, NOSE, HEAD_SHIFT))
    if rigid > LOST:
        return np.nan
    moving, _ = _change(_patch(now, mouth, MOUTH), _patch(before, mouth + shift, MOUTH, MOUTH_SHIFT))
    return moving / (rigid + NOISE)


def _patch(image: Image, centre: NDArray[np.float64], size: tuple[int, int], margin: int = 0) -> Image:
    x, y = centre.clip(0, len(image) - 1)
    return cv2.getRectSubPix(image, (size[0] + 2 * margin, size[1] + 2 * margin), (x, y))


def _change(patch: Image, area: Image) -> tuple[float, NDArray[np.float64]]:
    """The contrast of the difference where `patch` fits `area` best, over its brightness; and the shift to there."""
    fits = cv2.matchTemplate(area, patch, cv2.TM_CCOEFF_NORMED)
    x, y = cv2.minMaxLoc(fits)[3]
    left = area[y : y + patch.shape[0], x : x + patch.shape[1]].astype(np.float32) - patch
    brightness = cv2.mean(patch)[0] + 5  # Noise does not vanish in the dark.
    return float(cv2.meanStdDev(left)[1].item()) / brightness, np.array([x, y], float) - len(fits) // 2
