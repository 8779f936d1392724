"""A face in one picture, and what detectors and embedders do with it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import cv2
import numpy as np
from numpy.typing import NDArray

from castlink.video.mouth import mouth_motion
from castlink.video.picture import Box, Image, cut_out

Points = NDArray[np.float64]  # (5, 2): the eyes, the tip of the nose and the mouth's corners, left of picture first
Embedding = NDArray[np.float32]

REGISTERED = 112
# Where the five points stand in a registered face: the layout that ArcFace brought in and SFace was trained on.
TEMPLATE = np.array([[38.29, 51.70], [73.53, 51.50], [56.03, 71.74], [41.55, 92.37], [70.73, 92.20]])
HEAD = 160  # pixels across the square that is kept of each face
HEAD_MARGIN = 1.6  # its side, in face heights
CLOTHES = 16


@dataclass(frozen=True, slots=True, eq=False)
class Detection:
    box: Box  # in pixels, from hairline to chin
    points: Points
    odds: float  # the evidence that this is a face: above zero for, below against

    def moved(self, scale: NDArray[np.float64], offset: NDArray[np.float64]) -> "Detection":
        """The same detection in a picture `scale` times as large, where this one's corner is at `offset`."""
        box = np.concatenate([self.box[:2] * scale + offset, self.box[2:] * scale])
        return Detection(box, self.points * scale + offset, self.odds)


@dataclass(frozen=True, slots=True, eq=False)
class Face:
    """A detection with its pixels, so that the frame need not be kept."""

    box: Box  # in pixels of the frame
    odds: float
    head: Image  # (HEAD, HEAD, 3)
    points: Points  # in `head`
    clothes: Image  # (CLOTHES, CLOTHES, 3): what lies below the chin
    mouth: float  # its motion, or NaN

    def registered(self) -> Image:
        """The face turned and scaled so that its points lie nearest the template's."""
        transform = similarity(self.points, TEMPLATE)
        return cv2.warpAffine(self.head, transform, (REGISTERED, REGISTERED), borderMode=cv2.BORDER_REPLICATE)

    def looks(self) -> NDArray[np.float64]:
        """The log colours of a few parts of the head and chest: enough to tell it from its neighbours."""
        head = cv2.resize(self.head[16:-16, 16:-16], (4, 4), interpolation=cv2.INTER_AREA)
        chest = cv2.resize(self.clothes, (2, 2), interpolation=cv2.INTER_AREA)
        return np.log(np.concatenate([head.ravel(), chest.ravel()]) + 12.0)

    @property
    def frontality(self) -> float:
        """1 when the nose stands midway between the eyes, falling to 0 in profile."""
        left, right, nose = self.points[:3]
        across = right - left
        middle = (self.points[:2].sum(axis=0) + self.points[3:].sum(axis=0)) / 4
        return float(max(0.0, 1 - abs((nose - middle) @ across) / max(across @ across, 1.0)))

    @property
    def quality(self) -> float:
        """How well this view should show who it is: sure, large and frontal."""
        sureness = 1 / (1 + np.exp(-self.odds))
        return float(sureness * min(self.box[3] / REGISTERED, 1.0) ** 0.5 * (0.3 + self.frontality))


class Detector(Protocol):
    height: int  # of a picture in which it finds faces from 5% to 100% of that height
    patience: float  # seconds for which a face that it has lost is still followed

    def __call__(self, images: Sequence[Image]) -> list[list[Detection]]:
        """The faces in each of a few pictures that follow one another."""


class Embedder(Protocol):
    def views(self, seconds: float, quality: float) -> int:
        """How many faces are worth describing, in a track of this length whose best has this quality."""

    def describe(self, face: Face) -> Embedding: ...

    def embed(self, descriptions: Sequence[Embedding]) -> list[Embedding]:
        """Unit vectors, from each track's mean description."""


def take_face(detection: Detection, picture: Image, earlier: Image | None) -> Face:
    """Cut a face from a frame. The frame of a moment before shows whether its mouth is moving."""
    x, y, width, height = detection.box
    side = max(round(HEAD_MARGIN * height), 1)
    corner = np.array([x + width / 2, y + height / 2]) - side / 2
    chest = np.array([x + width / 2 - 0.6 * height, y + 1.2 * height, 1.2 * height, height])
    square = np.array([*corner, side, side])
    head, points = cut_out(picture, square, (HEAD, HEAD)), (detection.points - corner) * HEAD / side
    mouth = np.nan
    if earlier is not None and detection.odds > 0:  # The points of a faint face are guesses.
        mouth = mouth_motion(head, cut_out(earlier, square, (HEAD, HEAD)), points)
    return Face(detection.box, detection.odds, head, points, cut_out(picture, chest, (CLOTHES, CLOTHES)), mouth)


def similarity(source: Points, target: Points) -> NDArray[np.float64]:
    """The least-squares rotation, scale and shift (2, 3), solved as a complex linear regression."""
    z, w = source @ [1, 1j], target @ [1, 1j]
    centred = z - z.mean()
    a = np.vdot(centred, w) / max(np.vdot(centred, centred).real, 1e-6)
    b = w.mean() - a * z.mean()
    return np.array([[a.real, -a.imag, b.real], [a.imag, a.real, b.imag]])


def overlaps(first: NDArray[np.float64], second: NDArray[np.float64]) -> NDArray[np.float64]:
    """The share of the smaller box that lies in the other. Boxes are along the last axis; the rest broadcast."""
    low = np.maximum(first[..., :2], second[..., :2])
    high = np.minimum(first[..., :2] + first[..., 2:], second[..., :2] + second[..., 2:])
    smaller = np.minimum(first[..., 2:].prod(axis=-1), second[..., 2:].prod(axis=-1))
    return (high - low).clip(min=0).prod(axis=-1) / np.maximum(smaller, 1e-12)


def unit(vector: NDArray[np.floating]) -> Embedding:
    return (vector / max(float(np.linalg.norm(vector)), 1e-12)).astype(np.float32)
