"""Linking detections into paths by dynamic programming (Cour, Sapp and Taskar's tracker).

A path earns each detection's odds of being a face, and pays for every jump in place or size and for every
sample that it misses. The best path is taken, with all that overlaps it, then the next best, while any pays.
"""

import numpy as np
from numpy.typing import NDArray

from castlink.video.faces import overlaps

LONGEST_GAP = 1.3  # seconds
GAP_COST = 1.0  # a second
DRIFT = 0.25  # face heights by which a box may move in no time at all,
SPEED = 1.2  # and in each second, at a cost of one half
SIZE_DRIFT = 0.3  # the same for the logarithm of its height
LINK_REWARD = 0.75  # a detection that recurs is likelier to be real
LEAST_SCORE = 1.0
SAME_PLACE = 0.5  # overlap
DEAREST_LINK = 3.0  # so that a long path cannot pay for a jump to another face


def link(times: NDArray[np.float64], boxes: NDArray[np.float64], odds: NDArray[np.float64]) -> list[NDArray[np.intp]]:
    """Paths, best first, as indices into detections that stand in order of time."""
    steps = np.unique(times, return_index=True)[1]
    layers = [slice(first, last) for first, last in zip(steps, [*steps[1:], len(times)], strict=True)]
    reach = np.searchsorted(times, times[steps] - LONGEST_GAP)
    earlier = [slice(first, layer.start) for first, layer in zip(reach, layers, strict=True)]
    gains = [_gains(times[a], boxes[a], times[b.start], boxes[b]) for a, b in zip(earlier, layers, strict=True)]
    worth = odds.copy()
    paths = []
    while len(worth):
        best, previous = worth.copy(), np.full(len(worth), -1)
        for before, layer, gain in zip(earlier, layers, gains, strict=True):
            if gain.size:
                through = best[before, None] + gain
                earned = through.max(axis=0)
                best[layer] += earned.clip(min=0)
                previous[layer] = np.where(earned > 0, before.start + through.argmax(axis=0), -1)
        if best.max() < LEAST_SCORE:
            break
        backwards = [best.argmax()]
        while previous[backwards[-1]] >= 0:
            backwards.append(previous[backwards[-1]])
        paths.append(path := np.array(backwards[::-1]))
        during = (times >= times[path[0]]) & (times <= times[path[-1]])
        worth[during & (overlaps(boxes, interpolate(times, times[path], boxes[path])) > SAME_PLACE)] = -np.inf
        worth[path] = -np.inf
    return paths


def _gains(
    times: NDArray[np.float64], boxes: NDArray[np.float64], time: float, later: NDArray[np.float64]
) -> NDArray[np.float64]:
    """What a link from each of `boxes` to each of `later` adds to a path."""
    gaps = (time - times)[:, None]
    first, second = boxes[:, None], later[None]
    moves = first[..., :2] + first[..., 2:] / 2 - second[..., :2] - second[..., 2:] / 2
    distances = np.linalg.norm(moves, axis=-1) / ((first[..., 3] + second[..., 3]) / 2)
    growths = np.log(second[..., 3] / first[..., 3])
    costs = (
        (distances / (DRIFT + SPEED * np.minimum(gaps, 0.5))) ** 2 + (growths / SIZE_DRIFT) ** 2
    ) / 2 + GAP_COST * gaps
    return np.where(costs < DEAREST_LINK, LINK_REWARD - costs, -np.inf)


def interpolate(
    times: NDArray[np.float64], known: NDArray[np.float64], boxes: NDArray[np.float64]
) -> NDArray[np.float64]:
    return np.column_stack([np.interp(times, known, side) for side in boxes.T])
