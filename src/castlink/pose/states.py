"""The places that a joint can take: the points of one grid, in units of a window, that lie in the joint's ellipse."""

import numpy as np

from castlink.pose.body import N_JOINTS, PARENTS, Floats

STEP = 0.25
N_DIRECTIONS = 16
TOLERANCE = 0.35  # how far off a joint can be and still count as found

# The centre and the half-axes of each ellipse.
_TRUNK = [(0, 0.25, 0.55, 0.6), (0, -0.125, 0.7, 0.7), (0, -1, 0.9, 0.8), (0, 2.6, 1.3, 1.3)]
_LEFT_ARM = [(-1, 0.5, 0.9, 0.9), (-1.25, 1.1, 1.8, 2.0), (-1, 1.35, 2.8, 2.9)]
_ELLIPSES = np.array([*_TRUNK, *_LEFT_ARM, *((-x, *rest) for x, *rest in _LEFT_ARM)])

_GRID = np.mgrid[-16:17, -8:18].reshape(2, -1).T * STEP
_HELD = (((_GRID - _ELLIPSES[:, None, :2]) / _ELLIPSES[:, None, 2:]) ** 2).sum(axis=2) <= 1

POINTS = _GRID[_HELD.any(axis=0)].astype(np.float32)
STATES = [np.flatnonzero(held) for held in _HELD[:, _HELD.any(axis=0)]]  # for each joint, its rows of POINTS
PLACES = [POINTS[states] for states in STATES]
EDGES = [(PARENTS[joint], joint) for joint in range(1, N_JOINTS)]


def direction(offsets: Floats) -> Floats:
    """The angle of each offset, in steps of a turn over N_DIRECTIONS."""
    return np.arctan2(offsets[..., 1], offsets[..., 0]) * N_DIRECTIONS / (2 * np.pi)


def squared_distances(first: Floats, second: Floats) -> Floats:
    return (first[:, None, 0] - second[:, 0]) ** 2 + (first[:, None, 1] - second[:, 1]) ** 2


def closeness(first: Floats, second: Floats, width: float) -> Floats:
    """A Gaussian kernel between two sets of points. Its tail is cut short of subnormal numbers, which are slow."""
    return np.exp(np.maximum(squared_distances(first, second) / (-2 * width**2), -30)).astype(np.float32)


def nearest_states(pose: Floats) -> list[int]:
    return [int(squared_distances(places, joint[None]).argmin()) for places, joint in zip(PLACES, pose, strict=True)]


def likeliest_pose(marginals: list[Floats]) -> Floats:
    """Each joint where the most chance lies within the tolerance. Mean shift frees it from the grid."""
    pose = []
    for places, chances in zip(PLACES, marginals, strict=True):
        likely = np.argsort(-chances)[:60]
        places, chances = places[likely], chances[likely]
        joint = places[(closeness(places, places, TOLERANCE) @ chances).argmax()]
        for _ in range(3):
            weights = closeness(joint[None], places, TOLERANCE)[0] * chances
            joint = weights @ places / weights.sum()
        pose.append(joint)
    return np.array(pose)
