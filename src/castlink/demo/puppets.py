"""Portraits that can open their mouths."""

from dataclasses import dataclass
from functools import cached_property
from importlib.resources import files
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

Image = NDArray[Any]  # bytes, (height, width, 3), BGR

INSIDE_OF_MOUTH = (28, 22, 62)
WIDEST_OPENING = 0.17  # of the mouth's width


@dataclass(frozen=True)
class Puppet:
    filename: str
    lips: tuple[tuple[float, float], ...]  # where they part: the left corner, the middle and the right corner

    @cached_property
    def photograph(self) -> Image:
        data = (files("castlink.demo") / self.filename).read_bytes()
        return np.asarray(cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR), np.uint8)

    def speaking(self, opening: float) -> Image:
        """The portrait with its jaw dropped by `opening`, from 0 to 1."""
        if opening == 0:
            return self.photograph
        (left, _), (middle, level), (right, _) = self.lips
        width = right - left
        region = np.s_[int(level - width / 2) : int(level + 1.5 * width), int(middle - width) : int(middle + width)]
        y, x = np.mgrid[region].astype(np.float32)
        lips = np.array(self.lips)
        below = y - np.polyval(np.polyfit(lips[:, 0], lips[:, 1], 2), x.clip(left, right))
        # The lip drops only between its corners; further down the whole chin does, and the neck takes up the slack.
        reach = np.minimum(width / 2 + below.clip(min=0), 0.95 * width)
        across = (1 - ((x - middle) / reach) ** 2).clip(min=0)
        drop = opening * WIDEST_OPENING * width * across * np.interp(below / width, [0.7, 1.4], [1, 0])
        source = np.where(below > 0, y - np.minimum(drop, below), y).astype(np.float32)
        jaw = cv2.remap(self.photograph, x, source, cv2.INTER_LINEAR)
        gap = np.minimum(below + 0.5, drop - below).clip(0, 1)[..., None] * np.minimum(drop, 1)[..., None]
        picture = self.photograph.copy()
        picture[region] = jaw + gap * (np.array(INSIDE_OF_MOUTH) - jaw)
        return picture
