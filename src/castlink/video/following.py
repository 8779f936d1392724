"""Following a head by its looks where the detector has lost it: in profile, behind a hand, in a blur."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from castlink.video.faces import Face, overlaps
from castlink.video.picture import Box, Image, cut_out
from castlink.video.sampling import Sample

TEMPLATE = 20  # pixels across the head
TEMPLATE_SIDE = 1.2  # in face heights
SEARCH = 56  # pixels across the area that is searched
LEAST_MATCH = 0.55  # mean correlation with the head as last seen and as last detected, which keeps it from drifting
MOVE_COST = 0.1  # of correlation, for a move of one head
LONGEST_BRIDGE = 3.0  # seconds
SAME_PLACE = 0.5


@dataclass(slots=True, eq=False)
class Trail:
    """One face through consecutive samples, by their indices."""

    boxes: dict[int, Box]
    faces: dict[int, Face]  # where it was detected

    def end(self, direction: int) -> int:
        return max(self.boxes) if direction > 0 else min(self.boxes)


def extend(trails: Sequence[Trail], samples: Sequence[Sample], patience: float) -> list[Trail]:
    """Follow each trail on from both ends, for up to `patience` seconds; one that leads into another joins it."""
    remaining = list(trails)
    for direction in (1, -1):
        for trail in list(remaining):
            while trail in remaining and (joined := _extend(trail, remaining, samples, direction, patience)):
                remaining.remove(joined)
    return remaining


def _extend(
    trail: Trail, trails: Sequence[Trail], samples: Sequence[Sample], direction: int, patience: float
) -> Trail | None:
    """Lengthen `trail` in one direction. Returns the trail that it took in, if it met the end of one."""
    end = trail.end(direction)
    followed: dict[int, Box] = {}
    for index, box in _follow(samples, end, trail.boxes[end], direction):
        met = next((t for t in trails if index in t.boxes and overlaps(t.boxes[index], box) > SAME_PLACE), None)
        if met and met.boxes.keys().isdisjoint(trail.boxes):
            trail.boxes |= followed | met.boxes
            trail.faces |= met.faces
            return met
        if met:
            break
        followed[index] = box
    trail.boxes |= {i: box for i, box in followed.items() if abs(samples[i].time - samples[end].time) < patience + 0.1}
    return None


def _follow(samples: Sequence[Sample], start: int, box: Box, direction: int) -> Iterator[tuple[int, Box]]:
    reach = (SEARCH - TEMPLATE) // 2
    moves = np.dstack(np.meshgrid(*2 * [np.arange(-reach, reach + 1)])) / TEMPLATE
    costs = MOVE_COST * (moves**2).sum(axis=2)
    detected = _around(samples[start], box, TEMPLATE)
    for index in range(start + direction, len(samples) if direction > 0 else -1, direction):
        if abs(samples[index].time - samples[start].time) > LONGEST_BRIDGE:
            return
        seen, area = _around(samples[index - direction], box, TEMPLATE), _around(samples[index], box, SEARCH)
        matches = [cv2.matchTemplate(area, template, cv2.TM_CCOEFF_NORMED) for template in (seen, detected)]
        _, match, _, (x, y) = cv2.minMaxLoc(np.mean(matches, axis=0) - costs)
        box = box + np.array([*moves[y, x] * TEMPLATE_SIDE * box[3], 0, 0])
        centre = (box[:2] + box[2:] / 2) / samples[index].size
        if match < LEAST_MATCH or centre.min() < 0 or centre.max() > 1:
            return
        yield index, box


def _around(sample: Sample, box: Box, pixels: int) -> Image:
    side = TEMPLATE_SIDE * box[3] * pixels / TEMPLATE
    square = np.array([*(box[:2] + box[2:] / 2 - side / 2), side, side])
    return cut_out(sample.image, square * sample.image.shape[0] / sample.size[1], (pixels, pixels))
