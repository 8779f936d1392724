"""Steadying the joints along a track."""

import numpy as np
from scipy.linalg import solveh_banded
from scipy.ndimage import median_filter

from castlink.pose.body import Floats

LAG = 0.085  # seconds: movements much quicker than this are taken for jitter
LEAP = 0.6  # units: a joint this far from its smooth path counts half
GUESSED = 0.05  # the weight of a joint that does not show
N_ROUNDS = 4


def smoothed(times: Floats, joints: Floats, visible: Floats, unit: float) -> Floats:
    """Joints (n, N_JOINTS, 2) that stay near those given and accelerate little (Whittaker, 1923).

    Reweighting by Cauchy's function drops a joint that leaps away for one sample.
    """
    if len(times) < 3:
        return joints
    bands, path = _acceleration(times), median_filter(joints, (3, 1, 1), mode="nearest")
    for _ in range(N_ROUNDS):
        weights = (visible + GUESSED) / (1 + ((path - joints) ** 2).sum(axis=2) / (LEAP * unit) ** 2) ** 2
        for joint, weight in enumerate(weights.T + 1e-6):
            system = np.vstack([bands[0] + weight, bands[1:]])
            path[:, joint] = solveh_banded(system, weight[:, None] * joints[:, joint], lower=True)
    return path


def _acceleration(times: Floats) -> Floats:
    """The three lower bands of D'D, where D takes second differences at uneven times."""
    gaps = np.diff(times)
    before, after = 1 / gaps[:-1], 1 / gaps[1:]
    stencil = np.array([before, -before - after, after]) * 2 * LAG**2 / (gaps[:-1] + gaps[1:])
    bands = np.zeros((3, len(times)))
    for first in range(3):
        for second in range(first, 3):
            bands[second - first, first : first + len(before)] += stencil[first] * stencil[second]
    return bands
