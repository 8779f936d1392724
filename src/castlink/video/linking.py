"""Linking detections into paths by dynamic programming (Cour, Sapp and Taskar's tracker).

A path earns each detection's odds of being a face, and pays for every jump in place, size or colour and for the
time that it goes unseen. The best path is taken, with all that overlaps it, then the next best, while any pays.
"""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from castlink.video.faces import overlaps

Array = NDArray[np.float64]

LONGEST_GAP = 1.3  # seconds
GAP_COST = 1.0  # a second
# Each of these jumps costs one half.
DRIFT, SPEED = 0.25, 1.2  # in face heights: at once, and more for each second
LONGEST_RUN = 0.5  # seconds for which that allowance grows
SIZE_DRIFT = 0.3  # in the logarithm of the height
USUAL_LOOKS, LOOKS_DRIFT = 0.25, 0.2  # in the root mean square of the log colours: what is free, and the jump beyond it

LINK_REWARD = 0.75  # a detection that recurs is likelier to be real
# A long path could pay for a jump to another face, so links that cost more than this are barred,
DEAREST_LINK = 3.0
WORSE_THAN_BEST = 1.0  # and so are those that cost this much more than the cheapest at either end.
LEAST_SCORE = 1.0
SAME_PLACE = 0.5  # overlap


@dataclass(frozen=True, slots=True, eq=False)
class Candidates:
    """The detections of one shot, in order of time."""

    times: Array  # (n,)
    boxes: Array  # (n, 4), in pixels
    odds: Array  # (n,)
    looks: Array  # (n, d)
    pans: Array  # (n, 2): how far the camera's turning had slid the scene by then


def link(found: Candidates) -> list[NDArray[np.intp]]:
    """Paths, best first, as indices into `found`."""
    times = found.times
    layers = [slice(*ends) for ends in pairwise([*np.unique(times, return_index=True)[1], len(times)])]
    earlier = [slice(np.searchsorted(times, times[layer.start] - LONGEST_GAP), layer.start) for layer in layers]
    gains = _gains(found, earlier, layers)
    worth = found.odds.copy()
    paths: list[NDArray[np.intp]] = []
    while True:
        best, previous = worth.copy(), np.full(len(worth), -1)
        for before, layer, gain in zip(earlier, layers, gains, strict=True):
            if gain.size:
                through = best[before, None] + gain
                earned = through.max(axis=0)
                best[layer] += earned.clip(min=0)
                previous[layer] = np.where(earned > 0, before.start + through.argmax(axis=0), -1)
        if best.max() < LEAST_SCORE:
            return paths
        backwards = [best.argmax()]
        while previous[backwards[-1]] >= 0:
            backwards.append(previous[backwards[-1]])
        paths.append(path := np.array(backwards[::-1]))
        during = (times >= times[path[0]]) & (times <= times[path[-1]])
        covered = overlaps(found.boxes, interpolate(times, times[path], found.boxes[path])) > SAME_PLACE
        worth[during & covered] = worth[path] = -np.inf


def _gains(found: Candidates, earlier: list[slice], layers: list[slice]) -> list[Array]:
    """For each layer, what a link to it from each earlier detection adds to a path."""
    costs = [_costs(found, before, layer) for before, layer in zip(earlier, layers, strict=True)]
    cheapest_out = np.full(len(found.times), np.inf)
    for before, cost in zip(earlier, costs, strict=True):
        cheapest_out[before] = np.minimum(cheapest_out[before], cost.min(axis=1))
    gains = []
    for before, cost in zip(earlier, costs, strict=True):
        cheapest = np.minimum(cheapest_out[before, None], cost.min(axis=0, initial=np.inf))
        gains.append(np.where(cost < np.minimum(cheapest + WORSE_THAN_BEST, DEAREST_LINK), LINK_REWARD - cost, -np.inf))
    return gains


def _costs(found: Candidates, before: slice, layer: slice) -> Array:
    def change(values: Array) -> Array:
        return values[None, layer] - values[before, None]

    gaps, heights = change(found.times), found.boxes[:, 3]
    moves = change(found.boxes[:, :2] + found.boxes[:, 2:] / 2)
    # In a pan, a face either slides with the scene or is what the camera follows.
    pixels = np.minimum(np.linalg.norm(moves, axis=-1), np.linalg.norm(moves - change(found.pans), axis=-1))
    allowed = (heights[None, layer] + heights[before, None]) / 2 * (DRIFT + SPEED * np.minimum(gaps, LONGEST_RUN))
    colours = (np.sqrt((change(found.looks) ** 2).mean(axis=-1)) - USUAL_LOOKS).clip(min=0)
    jumps = (pixels / allowed) ** 2 + (change(np.log(heights)) / SIZE_DRIFT) ** 2 + (colours / LOOKS_DRIFT) ** 2
    return jumps / 2 + GAP_COST * gaps


def interpolate(times: Array, known: Array, boxes: Array) -> Array:
    return np.column_stack([np.interp(times, known, side) for side in boxes.T])
