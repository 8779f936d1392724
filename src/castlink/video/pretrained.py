"""The pretrained models: YuNet finds faces (Wu, Peng and Yu, 2023) and SFace tells them apart (Zhong et al., 2021)."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from pathlib import Path

import cv2
import numpy as np

from castlink.video.faces import Detection, Embedding, Face, unit
from castlink.video.likeness import is_same_view
from castlink.video.network import Network
from castlink.video.picture import Image, shrink

STRIDES = (8, 16, 32)
FAINTEST = 0.4  # a score low enough for profiles; the tracker sorts out what else it lets in
EVEN_ODDS = 0.66  # the score at which a detection is as often false as true
SAME_FACE = 0.3  # intersection over union
MOST_VIEWS = 3
CLEAR_VIEW = 1.0  # the quality of a sure, nearly frontal face of full size
LARGE_FACE, REDUCTION = 52, 5 / 9  # pixels high; and the scale at which such a face is still well found
COLOURLESS = 0.04  # the mean difference of red and blue, as a share of the brightness
SEPIA = (255 * np.linspace(0, 1, 256)[:, None, None] ** np.array([0.8, 1.05, 1.25])).round().astype(np.uint8)


_load = lru_cache(maxsize=2)(Network)  # A series or a folder of stills loads each network once.


class YuNet:
    height = 288
    patience = 0.5

    def __init__(self, path: Path) -> None:
        self._network = _load(path)

    def __call__(self, images: Sequence[Image]) -> list[list[Detection]]:
        """While a scene shows only large faces, a smaller picture finds them at a third of the cost."""
        found = [self._detect(images[0])]
        for before, image in pairwise(images):
            sure = [face.box[3] for face in found[-1] if face.odds > 0]
            is_easy = min(sure, default=np.inf) > LARGE_FACE and is_same_view(before, image)
            faces = self._detect_large(image) if is_easy else []
            found.append(
                faces if is_easy and sum(face.odds > 0 for face in faces) >= len(sure) else self._detect(image)
            )
        return found

    def _detect_large(self, image: Image) -> list[Detection]:
        size = np.array(image.shape[1::-1])
        smaller = (size * REDUCTION).round().clip(min=1).astype(int)
        faces = self._detect(shrink(image, tuple(smaller.tolist())))
        return [face.moved(size / smaller, np.zeros(2)) for face in faces]

    def _detect(self, image: Image) -> list[Detection]:
        height, width = image.shape[:2]
        planes = np.zeros((3, height + -height % STRIDES[-1], width + -width % STRIDES[-1]), np.float32)
        for plane, channel in zip(planes[::-1], cv2.split(_tinted(image)), strict=True):  # It was trained on BGR.
            plane[:height, :width] = channel
        outputs = self._network(planes)
        rows = []
        for stride in STRIDES:
            scores = np.sqrt(outputs[f"cls_{stride}"] * outputs[f"obj_{stride}"]).ravel()
            if (found := np.flatnonzero(scores > FAINTEST)).size:
                cells = np.column_stack(np.divmod(found, planes.shape[2] // stride)[::-1])
                offsets = outputs[f"bbox_{stride}"][found]
                sizes = np.exp(offsets[:, 2:]) * stride
                corners = (cells + offsets[:, :2]) * stride - sizes / 2
                points = (np.tile(cells, 5) + outputs[f"kps_{stride}"][found]) * stride
                rows.append(np.column_stack([corners, sizes, points, scores[found]]))
        if not rows:
            return []
        table = np.concatenate(rows)
        kept = cv2.dnn.NMSBoxes(table[:, :4].tolist(), table[:, -1].tolist(), FAINTEST, SAME_FACE)
        return [Detection(row[:4], row[4:14].reshape(5, 2), _logit(row[-1]) - _logit(EVEN_ODDS)) for row in table[kept]]


def _tinted(image: Image) -> Image:
    """YuNet leans on the colour of skin, and finds more faces in a black-and-white film once it is given some."""
    sample = image[::8, ::8].astype(np.int16)
    is_grey = np.abs(sample[..., 0] - sample[..., 2]).sum() < COLOURLESS * sample[..., 1].sum()
    return cv2.LUT(image, SEPIA) if is_grey else image


def _logit(probability: float) -> float:
    return float(np.log(probability / max(1 - probability, 1e-6)))


class SFace:
    def __init__(self, path: Path) -> None:
        self._network = _load(path)

    def views(self, seconds: float, quality: float) -> int:
        """A second view is worth its cost after 1 s and a third after 4 s, but a clear one does the work of two."""
        return int(np.clip(1 + int(np.sqrt(seconds)) - (quality > CLEAR_VIEW), 1, MOST_VIEWS))

    def describe(self, face: Face) -> Embedding:
        (vector,) = self._network(face.registered().transpose(2, 0, 1).astype(np.float32, order="C")).values()
        return unit(vector)

    def embed(self, descriptions: Sequence[Embedding]) -> list[Embedding]:
        return [unit(description) for description in descriptions]
