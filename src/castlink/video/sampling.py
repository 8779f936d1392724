"""What is kept of a sampled frame: a small picture, and the faces in it."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from castlink.video.faces import Detector, Face, take_face
from castlink.video.picture import Image, shrink

# Faces from 5% to 100% of this height lie within the sizes that YuNet knows.
SEARCH_HEIGHT = 288
NARROWEST_SEARCH = 288  # an upright video keeps enough pixels across
WIDEST_SEARCH = 1024
MOST_FACES = 24  # the largest in a crowd; this bounds time and memory


@dataclass(frozen=True, slots=True, eq=False)
class Sample:
    time: float
    image: Image
    faces: list[Face]

    def fractions(self, boxes: NDArray[np.float64]) -> NDArray[np.float64]:
        """Boxes of pixels as fractions of the frame, cut to its edges."""
        size = self.image.shape[1::-1]
        low, high = (boxes[..., :2] / size).clip(0, 1), ((boxes[..., :2] + boxes[..., 2:]) / size).clip(0, 1)
        return np.concatenate([low, high - low], axis=-1)


def search_size(width: int, height: int) -> tuple[int, int]:
    scale = min(max(SEARCH_HEIGHT / height, NARROWEST_SEARCH / width), WIDEST_SEARCH / max(width, height))
    return max(round(width * scale), 1), max(round(height * scale), 1)


def take_sample(time: float, picture: Image, size: tuple[int, int], detector: Detector) -> Sample:
    image = shrink(picture, size)
    detections = sorted(detector(image), key=lambda found: -found.box[3])[:MOST_FACES]
    scale = np.divide(picture.shape[1::-1], size)
    return Sample(time, image, [take_face(picture, detection, scale) for detection in detections])
