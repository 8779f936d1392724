"""Bodies drawn as sticks."""

from collections.abc import Iterable

import cv2
import numpy as np

from castlink.pose.body import PART_ENDS, Body
from castlink.pose.window import window_of
from castlink.video.picture import Image

COLOURS = [(255, 221, 0), (240, 60, 60), (40, 220, 90), (60, 150, 255), (190, 255, 120), (130, 230, 255)]  # of PARTS
OUTLINE = (12, 14, 18)


def draw(rgb: Image, bodies: Iterable[Body]) -> Image:
    """A copy of a picture with the bodies on it. A part that probably does not show is drawn thin."""
    canvas = rgb.copy()
    for body in bodies:
        bold = max(round(window_of(body.joints)[2] / 14), 2)
        widths = np.where(body.visible[PART_ENDS].max(axis=1) > 0.5, bold, 1).tolist()
        for (start, end), colour, width in zip(body.sticks.round().astype(int).tolist(), COLOURS, widths, strict=True):
            cv2.line(canvas, start, end, OUTLINE, width + 2, cv2.LINE_AA)
            cv2.line(canvas, start, end, colour, width, cv2.LINE_AA)
    return canvas
