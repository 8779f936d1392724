"""PCP, the percentage of correct parts (Ferrari, Marin-Jimenez and Zisserman, 2008), over everyone marked."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from castlink.pose.body import PARTS, Body, Floats, joints_of_sticks
from castlink.pose.sticks import Marked
from castlink.pose.window import window_of

TOLERANCE = 0.5  # of the true stick's length
DETECTED = 0.5  # intersection over union
HEAD_AND_SHOULDERS = np.array([[-1.3, -1.3], [1.3, 1.05]])  # corners, in units of a person's window


@dataclass(frozen=True, slots=True)
class PoseScores:
    """Shares of all the marked people. Every part of somebody who was missed is wrong."""

    detected: float
    loose: float  # the two ends' mean error is within the tolerance
    strict: float  # both ends are
    parts: dict[str, float]  # loose
    people_per_image: float  # found, whether marked or not


def score_poses(marked: Sequence[Marked], find: Callable[[Path], Sequence[Body]]) -> PoseScores:
    """A marked person is matched by head and shoulders alone, never by how well the arms came out."""
    errors, counts = [], []
    for image, group in groupby(marked, lambda person: person.image):
        found = list(find(image))
        counts.append(len(found))
        for person in group:
            true = joints_of_sticks(person.sticks)
            overlaps = [_overlap(true, body.joints) for body in found]
            if max(overlaps, default=0) > DETECTED:
                errors.append(stick_errors(found.pop(int(np.argmax(overlaps))).sticks, person.sticks))
            else:
                errors.append(np.full((len(PARTS), 2, 2), np.inf))
    table = np.array(errors)
    loose, strict = ((ends.min(axis=2) <= TOLERANCE) for ends in (table.mean(axis=3), table.max(axis=3)))
    parts = dict(zip(PARTS, loose.mean(axis=0).tolist(), strict=True))
    detected = np.isfinite(table).all(axis=(1, 2, 3))
    return PoseScores(float(detected.mean()), float(loose.mean()), float(strict.mean()), parts, float(np.mean(counts)))


def stick_errors(found: Floats, true: Floats) -> NDArray[np.floating]:
    """(parts, both ways round, both ends), in lengths of the true sticks."""
    lengths = np.linalg.norm(true[:, 0] - true[:, 1], axis=1)
    return np.linalg.norm(np.stack([found, found[:, ::-1]], axis=1) - true[:, None], axis=3) / lengths[:, None, None]


def _overlap(first: Floats, second: Floats) -> float:
    boxes = np.array([window[:2] + window[2] * HEAD_AND_SHOULDERS for window in map(window_of, (first, second))])
    shared = (boxes[:, 1].min(axis=0) - boxes[:, 0].max(axis=0)).clip(min=0).prod()
    return float(shared / ((boxes[:, 1] - boxes[:, 0]).prod(axis=1).sum() - shared))
