"""The local parameters: priors made for each image from the training examples that resemble it.

This is kernel regression, as in Sapp, Jordan and Taskar's adaptive pose priors (CVPR 2010). Resemblance is learned,
and is judged for each limb apart: a ridge regression maps a coarse view of the window to a code for each joint's
place, and two views are alike for a limb as far as the codes of its two joints are.
"""

from dataclasses import dataclass

import cv2
import numpy as np
from scipy.linalg import solve

from castlink.pose.body import N_JOINTS, Floats
from castlink.pose.limbs import N_LOOKS
from castlink.pose.states import EDGES, PLACES, closeness

COARSE = 12, 10  # columns and rows
N_COARSE = COARSE[0] * COARSE[1] * N_LOOKS
N_NEIGHBOURS = 96
SHRINKAGE = 1.0  # of the ridge, in the mean variance of a feature
WIDTHS = np.array([0.14, 0.14, 0.16, 0.25, *[0.16, 0.25, 0.33] * 2])  # of the density around each joint of an example
RAREST = 1e-3  # the density of a pose that no example has, as a share of the greatest

_ANCHORS = np.mgrid[-1.5:2, -1.5:2].reshape(2, -1).T  # around a joint's mean place, in its standard deviations
N_CODES = len(_ANCHORS)


@dataclass(frozen=True, slots=True, eq=False)
class Exemplars:
    poses: Floats  # (n, N_JOINTS, 2), in units of their windows
    codes: Floats  # (n, N_JOINTS, N_CODES)
    encoder: Floats  # (N_COARSE, N_JOINTS * N_CODES)

    @classmethod
    def fit(cls, views: Floats, poses: Floats) -> "Exemplars":
        """From coarse views (n, N_COARSE) and their poses."""
        standard = (poses - poses.mean(axis=0)) / (poses.std(axis=0) + 1e-3)
        targets = closeness(standard.reshape(-1, 2), _ANCHORS, 0.9).reshape(len(poses), -1)
        centred = views - views.mean(axis=0)
        scatter = centred.T @ centred
        scatter += (SHRINKAGE * scatter.diagonal().mean() + 1) * np.eye(N_COARSE, dtype=np.float32)
        encoder = solve(scatter, centred.T @ targets, assume_a="pos")
        return cls(poses.astype(np.float32), (views @ encoder).reshape(-1, N_JOINTS, N_CODES), encoder)

    def global_priors(self) -> list[Floats]:
        """For each edge, the log density of its two joints among all the examples."""
        return [_log_density(self.poses, edge, np.ones(len(self.poses), np.float32)) for edge in EDGES]

    def local_priors(self, seen: Floats) -> list[Floats]:
        """The same among the examples that look most like this window."""
        code = (coarse(seen) @ self.encoder).reshape(N_JOINTS, N_CODES)
        distances = ((self.codes - code) ** 2).sum(axis=2)
        priors = []
        for edge in EDGES:
            distance = distances[:, edge].sum(axis=1)
            nearest = np.argsort(distance)[:N_NEIGHBOURS]
            kernel = 1.05 - distance[nearest] / (distance[nearest[-1]] + 1e-9)  # Epanechnikov's, out to the last
            priors.append(_log_density(self.poses[nearest], edge, kernel))
        return priors


def coarse(seen: Floats) -> Floats:
    middle = seen[8:48, 12:60]  # from the crown to the hips, and an arm's length to each side
    return cv2.blur(middle, (4, 4), anchor=(0, 0))[::4, ::4].ravel()


def _log_density(poses: Floats, edge: tuple[int, int], weights: Floats) -> Floats:
    parent, child = (closeness(PLACES[joint], poses[:, joint], WIDTHS[joint]) for joint in edge)
    density = (parent * weights) @ child.T
    return np.log(density / density.max() + RAREST)
