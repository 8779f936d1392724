"""Finding faces with no model files: the boosted cascades that OpenCV ships (Viola and Jones, 2001)."""

import threading
from pathlib import Path

import cv2
import cv2.data
import numpy as np

from castlink.video.faces import Detection
from castlink.video.picture import Image

# Where the five points usually stand in a cascade's square.
FRONTAL_POINTS = np.array([[0.31, 0.39], [0.69, 0.39], [0.5, 0.6], [0.35, 0.79], [0.65, 0.79]])


class Cascades:
    patience = 3.0

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._frontal = cv2.CascadeClassifier(str(Path(cv2.data.haarcascades) / "haarcascade_frontalface_alt2.xml"))

    def __call__(self, image: Image) -> list[Detection]:
        with self._lock:
            boxes, votes = self._frontal.detectMultiScale2(cv2.cvtColor(image, cv2.COLOR_RGB2GRAY), 1.15, 1)
        return [
            Detection(np.array(box, float), box[:2] + FRONTAL_POINTS * box[2], float(np.log(count / 2)))
            for box, count in sorted(zip(boxes, votes, strict=True), key=lambda found: tuple(found[0]))
        ]
