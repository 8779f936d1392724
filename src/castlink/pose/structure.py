"""The pictorial structure: what the CRF knows of each pair of places for two joints that a bone joins."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray

from castlink.pose import crf
from castlink.pose.body import PARENTS, Body, Floats
from castlink.pose.exemplars import Exemplars
from castlink.pose.limbs import CROP, OUTPUT_OF, limb_odds, looks
from castlink.pose.perceptron import Perceptron
from castlink.pose.states import (
    EDGES,
    N_DIRECTIONS,
    PLACES,
    POINTS,
    STATES,
    direction,
    likeliest_pose,
    squared_distances,
)
from castlink.pose.window import Picture, in_pixels, in_units

PARENT_END, CHILD_END, LENGTH, GLOBAL_PRIOR, LOCAL_PRIOR, PARENT_HINT, CHILD_HINT, SURE_HINT = range(8)
N_FEATURES = 8
HINTS = [PARENT_HINT, CHILD_HINT, SURE_HINT]
HINT_WIDTH = 0.25  # units
KINDS = np.array([0, 1, 2, 3, 4, 5, 3, 4, 5])  # of EDGES: left and right share their weights
N_KINDS = 6
IS_STICK = np.array([edge in OUTPUT_OF for edge in EDGES])


@dataclass(frozen=True, eq=False)
class Structure:
    limbs: Perceptron
    exemplars: Exemplars

    def parse(self, picture: Picture, window: Floats, hint: Body | None, weights: Floats) -> tuple[Floats, Floats]:
        """The joints in pixels, and for each stick within the picture the log odds that it looks like a limb.

        `weights` is (N_KINDS, N_FEATURES), and `hint` is the pretrained network's opinion.
        """
        features = self.features(picture, window, hint)
        posterior = crf.infer(PARENTS, crf.scores(features, weights[KINDS]))
        ends = crf.expectations([table[PARENT_END : CHILD_END + 1] for table in features], posterior)
        joints = in_pixels(likeliest_pose(posterior.marginals), window)
        return joints, ends[IS_STICK & picture.holds(joints)[np.array(EDGES)].all(axis=1)].sum(axis=1)

    def features(self, picture: Picture, window: Floats, hint: Body | None) -> list[Floats]:
        """For each edge, (N_FEATURES, the parent's states, the child's states)."""
        seen = looks(picture.cut(window, CROP))
        odds, priors = limb_odds(self.limbs, seen), self.exemplars.local_priors(seen)
        tables = [table.copy() for table in self._constant_features]
        for table, prior, (parent, child) in zip(tables, priors, EDGES, strict=True):
            table[LOCAL_PRIOR] = prior
            if (parent, child) in OUTPUT_OF:
                from_parent, from_child = _stick_ends(parent, child)
                table[PARENT_END] = odds[OUTPUT_OF[parent, child]].take(from_parent)
                table[CHILD_END] = odds[OUTPUT_OF[child, parent]].take(from_child)
            if hint:
                table[PARENT_HINT] = _agreement(hint, parent, window)[:, None]
                table[CHILD_HINT] = _agreement(hint, child, window)
                table[SURE_HINT] = table[CHILD_HINT] * hint.visible[child]
        return tables

    @cached_property
    def _constant_features(self) -> list[Floats]:
        tables = []
        for prior, (parent, child) in zip(self.exemplars.global_priors(), EDGES, strict=True):
            usual = np.linalg.norm(self.exemplars.poses[:, parent] - self.exemplars.poses[:, child], axis=1)
            lengths = np.sqrt(squared_distances(PLACES[parent], PLACES[child]))
            table = np.zeros((N_FEATURES, *prior.shape), np.float32)
            table[LENGTH] = -(((lengths - usual.mean()) / (usual.std() + 0.1)) ** 2) / 2
            table[GLOBAL_PRIOR] = prior
            tables.append(table)
        return tables


def _agreement(hint: Body, joint: int, window: Floats) -> Floats:
    """A Cauchy density's log, whose long tail lets the picture overrule a wrong hint."""
    hinted = in_units(hint.joints[[joint]], window)
    return -np.log1p(squared_distances(PLACES[joint], hinted)[:, 0] / HINT_WIDTH**2)


@cache
def _stick_ends(parent: int, child: int) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """For each pair of states, where the stick's two ends lie in a flat table of directions by points."""
    ways = direction(PLACES[child] - PLACES[parent][:, None]).round().astype(np.intp)
    forth, back = ways % N_DIRECTIONS, (ways + N_DIRECTIONS // 2) % N_DIRECTIONS
    return forth * len(POINTS) + STATES[parent][:, None], back * len(POINTS) + STATES[child]
