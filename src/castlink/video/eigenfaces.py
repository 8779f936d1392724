"""Telling faces apart with no model files: eigenfaces, with the colours of hair, skin and clothes.

This is the description of Cour, Sapp and Taskar. It holds within a scene or a costume, and less well beyond.
"""

from collections.abc import Sequence

import cv2
import numpy as np
from numpy.typing import NDArray

from castlink.video.faces import CLOTHES, HEAD, Embedding, Face, unit
from castlink.video.picture import Image

FACE_AREA = np.s_[14:, 23:89]  # brow to chin in a registered face, 2 wide to 3 high
FACE_SIZE = (16, 24)
FACE_LENGTH = FACE_SIZE[0] // 2 * FACE_SIZE[1]
EIGENFACES = 50
VIEWS = 8
FACE_WEIGHT = 0.7  # beside 1 for each colour

# Colours are binned by log brightness, log(red / green) and log(green / blue), the last two blind to the light's level.
# Skins differ little in hue, so their bins are finer.
Bins = tuple[NDArray[np.float64], ...]
ANY_COLOUR = np.linspace(np.log(8), np.log(256), 5), np.linspace(-0.2, 0.9, 5), np.linspace(-0.4, 0.6, 5)
SKIN_COLOUR = np.linspace(np.log(30), np.log(200), 3), np.linspace(0, 0.7, 8), np.linspace(-0.15, 0.45, 7)

# Where each colour is read, as weights over a small picture of the head or the chest.
HEAD_SIZE = 32
_Y, _X = (np.mgrid[:HEAD_SIZE, :HEAD_SIZE] + 0.5) / HEAD_SIZE - 0.5
PROFILE = 0.1  # of the picture: how far from its middle the nose then stands
SKIN = np.exp(-((np.hypot(_X, _Y) / 0.12) ** 2) / 2)
CHEST = np.tile(np.exp(-(np.linspace(-2, 2, CLOTHES) ** 2) / 2), (CLOTHES, 1))


class Eigenfaces:
    def views(self, seconds: float, quality: float) -> int:
        return VIEWS

    def describe(self, face: Face) -> Embedding:
        grey = cv2.cvtColor(face.registered()[FACE_AREA], cv2.COLOR_RGB2GRAY)
        pixels = cv2.resize(grey, FACE_SIZE, interpolation=cv2.INTER_AREA).astype(np.float32)
        half = (pixels + pixels[:, ::-1])[:, : FACE_SIZE[0] // 2]  # Folding cancels light from one side.
        head = cv2.resize(face.head, (HEAD_SIZE, HEAD_SIZE), interpolation=cv2.INTER_AREA)
        return np.concatenate(
            [
                FACE_WEIGHT * unit(half.ravel() - half.mean()),
                _colours(head, _hair(face), ANY_COLOUR),
                _colours(head, SKIN, SKIN_COLOUR),
                _colours(face.clothes, CHEST, ANY_COLOUR),
            ]
        )

    def embed(self, descriptions: Sequence[Embedding]) -> list[Embedding]:
        """Project each face on the video's eigenfaces. It stays in pixels, so that videos can be compared."""
        if not descriptions:
            return []
        vectors = np.array(descriptions)
        mean = vectors[:, :FACE_LENGTH].mean(axis=0)
        centred = vectors[:, :FACE_LENGTH] - mean
        eigenfaces = np.linalg.svd(centred, full_matrices=False).Vh[:EIGENFACES]
        vectors[:, :FACE_LENGTH] = mean + centred @ eigenfaces.T @ eigenfaces
        return [unit(vector) for vector in vectors]


def _hair(face: Face) -> NDArray[np.float64]:
    """An arch over the brow. In profile only its back half is hair; the rest is the wall behind."""
    turn = np.clip((face.points[2, 0] / HEAD - 0.5) / PROFILE, -1, 1)
    arch = np.exp(-(((np.hypot((_X + 0.08 * turn) / 0.85, _Y) - 0.34) / 0.05) ** 2) / 2) * (_Y < -0.1)
    return arch * np.exp(-8 * turn * _X)


def _colours(image: Image, weights: NDArray[np.float64], bins: Bins) -> Embedding:
    """A histogram in which each pixel is shared between its nearest bins, rooted so that cosines compare it well."""
    red, green, blue = np.log(image.reshape(-1, 3).T + 6.0)
    shares = [
        (1 - abs(values.clip(centres[0], centres[-1])[:, None] - centres) / (centres[1] - centres[0])).clip(min=0)
        for values, centres in zip([(red + green + blue) / 3, red - green, green - blue], bins, strict=True)
    ]
    return unit(np.sqrt(np.einsum("n,ni,nj,nk->ijk", weights.ravel(), *shares).ravel()))
