"""Choose what the paper and the talk leave open, on the development episodes: `python -m training.published`.

The best mean of accuracy and average precision, over both kinds of tracks, wins.
"""

import logging
from dataclasses import replace
from itertools import product

import numpy as np

from benchmarks import DEVELOPMENT_EPISODES, episodes
from castlink.naming.methods import METHODS, solve
from castlink.naming.published import SLACK_COSTS

COSTS = (0.01, 0.1, 1.0, 10.0)
# Each method adds its own costs to those chosen before it.
SLACKS = {
    "unidir": ("speech", "not in the scene"),
    "unicor": ("mentioned",),
    "unidir-mouths": ("moving mouth", "still mouth", "shares a frame"),
}
SETTINGS = {
    "cour": {"margin": (0.0, 1.0, 3.0, 8.0), "penalty": (0.01, 0.1, 1.0, 10.0)},
    "unif": {"firmness": (1.0, 10.0, 100.0)},
    "bidir": {"firmness": (1.0, 10.0, 100.0)},
}


def quality(method):
    cases = [(name, episodes.episode(name, tracks)) for name, tracks in product(DEVELOPMENT_EPISODES, episodes.TRACKS)]
    marks = [episodes.track_marks(name, one, solve(one, method)) for name, one in cases]
    return np.mean([(one.accuracy, one.average_precision) for one in marks])


def choose(setting, qualities):
    print(setting, *(f"{value}: {found:.3f}" for value, found in qualities.items()), sep="   ", flush=True)
    return max(qualities, key=qualities.get)


def main():
    logging.disable()
    for method, cues in SLACKS.items():
        qualities = {}
        for costs in product(COSTS, repeat=len(cues)):
            SLACK_COSTS.update(zip(cues, costs, strict=True))
            qualities[costs] = quality(METHODS[method])
        SLACK_COSTS.update(zip(cues, choose(method, qualities), strict=True))
    print(SLACK_COSTS)
    for name, settings in SETTINGS.items():
        method = METHODS[name]
        for setting, values in settings.items():
            qualities = {value: quality(replace(method, **{setting: value})) for value in values}
            method = replace(method, **{setting: choose(f"{name}, {setting}", qualities)})


if __name__ == "__main__":
    main()
