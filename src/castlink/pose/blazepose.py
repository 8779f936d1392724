"""The pretrained model: MediaPipe's BlazePose (Bazarevsky et al., 2020), with its person and face detectors."""

import logging
from functools import cached_property
from pathlib import Path

import cv2
import numpy as np
from scipy.special import expit

from castlink.errors import CastlinkError
from castlink.models import Models
from castlink.pose.blazepose_files import FACE_DETECTOR, LANDMARKS, PERSON_DETECTOR, REMEDY, find_blazepose
from castlink.pose.body import LEFT_ARM, N_JOINTS, RIGHT_ARM, Body, Floats
from castlink.pose.candidates import Candidate
from castlink.pose.tflite_network import TfliteNetwork
from castlink.pose.window import Crop, Picture, is_same_person, moved, rotation, window_of
from castlink.video.picture import Image

log = logging.getLogger(__name__)

OUTPUTS = "Identity", "Identity_1"
SIDE = 256  # pixels across the square that the landmark network reads
SQUARE = np.array([0, 2.8, np.log(10.3)])  # the move from a window to that square, which is centred on the hips
MARGIN = 2.5  # its side, in distances from the hips to the landmark that tells the body's reach
LIGHT, STRONGEST_GAMMA = 0.35, 0.5  # darker pictures are brightened towards this mean
FAINTEST = -1.2  # the log odds of a detection
HOPELESS, PRESENT = 0.02, 0.3  # chances that a square holds a person
SAME_BOX = 0.3  # intersection over union

EARS, SHOULDERS, HIPS, ARMS, CENTRE, REACH = [7, 8], [11, 12], [23, 24], [[11, 13, 15], [12, 14, 16]], 33, 34
# The neck, chin, crown and waist as mixtures of the middles of the ears, shoulders and hips.
TRUNK = np.array([[0.2, 0.75, 0.05], [0.55, 0.4, 0.05], [1.5, -0.5, 0.0], [0.0, 0.1, 0.9]])


class Detector:
    """A single-shot detector of boxes. `layers` gives the stride and the number of anchors of each of its grids."""

    def __init__(self, path: Path, side: int, layers: list[tuple[int, int]], to_window: tuple[float, ...]) -> None:
        self._network, self._side, self._to_window = TfliteNetwork(path.read_bytes(), OUTPUTS), side, to_window
        grids = [(np.mgrid[: side // stride, : side // stride][::-1] + 0.5) * stride for stride, _ in layers]
        self._anchors = np.concatenate(
            [grid.reshape(2, -1).T.repeat(count, axis=0) for grid, (_, count) in zip(grids, layers, strict=True)]
        )

    def __call__(self, picture: Picture) -> list[Candidate]:
        extent = max(picture.width, picture.height)
        corner = (np.array([picture.width, picture.height]) - extent) / 2
        square = picture.cut(np.append(corner, extent), Crop(0, 0, self._side, self._side, self._side))
        boxes, odds = self._network(2 * _well_lit(square, square) - 1)
        found = np.flatnonzero(odds[:, 0] > FAINTEST)
        centres, sizes, odds = boxes[found, :2] + self._anchors[found], boxes[found, 2:4], odds[found, 0]
        kept = list(cv2.dnn.NMSBoxes(np.hstack([centres - sizes / 2, sizes]).tolist(), expit(odds), 0, SAME_BOX))
        squares = np.column_stack([centres, sizes[:, 1]])[kept] * extent / self._side + [*corner, 0]
        return list(map(Candidate, moved(squares, np.array(self._to_window)), odds[kept].tolist()))


class BlazePose:
    """Each network is built on first use: a track needs no detector, and a rerun needs nothing."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    @cached_property
    def faces(self) -> Detector:
        return Detector(self._folder / FACE_DETECTOR, 192, [(4, 1)], (0, 0.64, 0.03))

    @cached_property
    def people(self) -> Detector:
        return Detector(self._folder / PERSON_DETECTOR, 224, [(8, 2), (16, 2), (32, 6)], (0, 0.08, -0.85))

    @cached_property
    def _landmarks(self) -> TfliteNetwork:
        return TfliteNetwork((self._folder / LANDMARKS).read_bytes(), OUTPUTS)

    def __call__(self, picture: Picture, window: Floats) -> Body | None:
        """The person in a window, unless the network sees none there or strays to a neighbour."""
        first, square, turn = self._look(picture, moved(window, SQUARE), 0.0)
        # The first square is a guess. The network says which would suit it better.
        looks = [self._look(picture, square, turn)[0], first] if first.confidence > HOPELESS else []
        return next((body for body in looks if _shows(body, window)), None)

    def _look(self, picture: Picture, square: Floats, turn: float) -> tuple[Body, Floats, float]:
        axes = rotation(turn)
        crop = picture.cut(square, Crop(-0.5, -0.5, SIDE, SIDE, SIDE), axes)
        marks, presence = self._landmarks(_well_lit(crop, crop[40:140, 96:160]))
        marks = marks.reshape(-1, 5)  # x, y, depth, and the log odds of being visible and of being in the square
        points, visible = square[:2] + square[2] * (marks[:, :2] / SIDE - 0.5) @ axes.T, expit(marks[:, 3])
        left, right = ARMS if points[SHOULDERS[0], 0] < points[SHOULDERS[1], 0] else ARMS[::-1]
        joints, shown = np.empty((N_JOINTS, 2)), np.empty(N_JOINTS)
        joints[: len(TRUNK)] = TRUNK @ points[[EARS, SHOULDERS, HIPS]].mean(axis=1)
        shown[: len(TRUNK)] = visible[[SHOULDERS, EARS, EARS, HIPS]].max(axis=1)
        joints[LEFT_ARM + RIGHT_ARM], shown[LEFT_ARM + RIGHT_ARM] = points[left + right], visible[left + right]
        x, y = points[REACH] - points[CENTRE]
        next_square = np.append(points[CENTRE], max(MARGIN * np.hypot(x, y), 1))
        return Body(joints, shown * picture.holds(joints), float(presence[0])), next_square, np.arctan2(x, -y)


def load_blazepose(models: Models, *, is_needed: bool = False) -> BlazePose | None:
    if folder := find_blazepose(models):
        return BlazePose(folder)
    if is_needed:
        raise CastlinkError(f"the pretrained pose model is not here. {REMEDY} Or make one with `castlink pose train`.")
    log.warning("Parsing bodies without the pretrained pose model, which is less accurate. %s", REMEDY)
    return None


def _shows(body: Body, window: Floats) -> bool:
    return body.confidence > PRESENT and bool(is_same_person(window_of(body.joints), window))


def _well_lit(rgba: Image, subject: Image) -> Floats:
    """RGB from 0 to 1, with a gamma that brightens a dark subject."""
    *colour, coverage = cv2.mean(subject)
    light = np.clip(np.mean(colour) / max(coverage, 1), 0.01, LIGHT)
    curve = np.linspace(0, 1, 256, dtype=np.float32) ** np.float32(max(np.log(LIGHT) / np.log(light), STRONGEST_GAMMA))
    return cv2.LUT(rgba, curve)[..., :3]
