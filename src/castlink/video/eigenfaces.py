"""Telling faces apart with no model files: eigenfaces, with the colour of hair and clothes (Cour, Sapp and Taskar)."""

from collections.abc import Sequence

import cv2
import numpy as np

from castlink.video.faces import Embedding, Face, unit
from castlink.video.picture import Image

FACE_SIZE = (20, 30)
COMPONENTS = 50
COLOUR_BINS = 4


class Eigenfaces:
    views = 12

    def describe(self, face: Face) -> Embedding:
        grey = cv2.cvtColor(face.registered()[14:, 23:89], cv2.COLOR_RGB2GRAY)
        pixels = cv2.resize(grey, FACE_SIZE, interpolation=cv2.INTER_AREA).ravel().astype(np.float32)
        return np.concatenate(
            [unit(pixels - pixels.mean()), _colours(face.head[15:45, 50:110]), _colours(face.clothes)]
        )

    def embed(self, descriptions: Sequence[Embedding]) -> list[Embedding]:
        return [unit(description) for description in descriptions]


def _colours(image: Image) -> Embedding:
    counts = cv2.calcHist([np.ascontiguousarray(image)], [0, 1, 2], None, [COLOUR_BINS] * 3, [0, 256] * 3)
    return unit(np.sqrt(counts.ravel()))
