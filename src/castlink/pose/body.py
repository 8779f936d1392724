"""The upper body: ten joints in a tree, and the six sticks that join them. Left and right are the picture's."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[Any]  # OpenCV does not say which type of number it returns

NECK, CHIN, CROWN, WAIST, LEFT_SHOULDER, LEFT_ELBOW, LEFT_WRIST, RIGHT_SHOULDER, RIGHT_ELBOW, RIGHT_WRIST = range(10)
JOINTS = tuple(
    "neck chin crown waist left_shoulder left_elbow left_wrist right_shoulder right_elbow right_wrist".split()
)
N_JOINTS = len(JOINTS)
PARENTS = (-1, NECK, CHIN, NECK, NECK, LEFT_SHOULDER, LEFT_ELBOW, NECK, RIGHT_SHOULDER, RIGHT_ELBOW)
LEFT_ARM, RIGHT_ARM = [LEFT_SHOULDER, LEFT_ELBOW, LEFT_WRIST], [RIGHT_SHOULDER, RIGHT_ELBOW, RIGHT_WRIST]
IN_MIRROR = [NECK, CHIN, CROWN, WAIST, *RIGHT_ARM, *LEFT_ARM]
PARTS = {
    "head": (CROWN, CHIN),
    "torso": (NECK, WAIST),
    "left_upper_arm": (LEFT_SHOULDER, LEFT_ELBOW),
    "right_upper_arm": (RIGHT_SHOULDER, RIGHT_ELBOW),
    "left_lower_arm": (LEFT_ELBOW, LEFT_WRIST),
    "right_lower_arm": (RIGHT_ELBOW, RIGHT_WRIST),
}
PART_ENDS = np.array(list(PARTS.values()))


@dataclass(frozen=True, slots=True, eq=False)
class Body:
    joints: Floats  # (N_JOINTS, 2): x and y in pixels; a joint beyond the picture's edge is a guess
    visible: Floats  # (N_JOINTS,): the chance that each shows in the picture
    confidence: float = 1.0  # that this is a person

    @property
    def sticks(self) -> Floats:
        """The two ends of each part, (6, 2, 2), in the order of `PARTS`."""
        return self.joints[PART_ENDS]

    @property
    def parts(self) -> dict[str, list[float]]:
        """Each part as [x1, y1, x2, y2]."""
        return dict(zip(PARTS, self.sticks.reshape(-1, 4).astype(float).round(1).tolist(), strict=True))

    def to_json(self) -> dict[str, object]:
        visible = dict(zip(JOINTS, self.visible.astype(float).round(2).tolist(), strict=True))
        return {"parts": self.parts, "confidence": round(self.confidence, 3), "visible": visible}


def joints_of_sticks(sticks: Floats) -> Floats:
    """The joints of six sticks whose ends come in any order: ends that meet are the ones nearest each other."""
    head, torso, *arms = sticks
    joints = np.empty((N_JOINTS, 2))
    joints[[NECK, WAIST]] = _nearest_first(torso, head.mean(axis=0))
    joints[[CHIN, CROWN]] = _nearest_first(head, torso.mean(axis=0))
    for arm, upper, lower in ((LEFT_ARM, arms[0], arms[2]), (RIGHT_ARM, arms[1], arms[3])):
        # A folded arm brings the wrist near the shoulder, so the neck has a say too.
        chains = [np.vstack([joints[NECK], a, b]) for a in (upper, upper[::-1]) for b in (lower, lower[::-1])]
        chain = min(chains, key=lambda c: float(np.linalg.norm(c[0] - c[1]) / 3 + np.linalg.norm(c[2] - c[3])))
        joints[arm] = chain[1], (chain[2] + chain[3]) / 2, chain[4]
    return joints


def mirrored(joints: Floats) -> Floats:
    """Poses (..., N_JOINTS, 2) reflected about x = 0."""
    return joints[..., IN_MIRROR, :] * [-1, 1]


def _nearest_first(stick: Floats, point: Floats) -> Floats:
    return stick[np.argsort(np.linalg.norm(stick - point, axis=1), kind="stable")]
