"""Finding faces with no model files: the boosted cascades that OpenCV ships (Viola and Jones, 2001).

Searching a whole picture is slow, so each view of a face (frontal, left, right) searches one picture of a batch.
Every place that any of them suggests is then examined closely, in all the pictures and by all the views.
"""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import cv2
import cv2.data
import numpy as np
from numpy.typing import NDArray

from castlink.video.faces import Detection, Points, overlaps, similarity
from castlink.video.picture import Box, Image, cut_out

SEARCH_STEP, CLOSE_STEP = 1.2, 1.1  # from one size of window to the next
CLOSE_FACE, CLOSE_AREA = 52, 104  # pixels across a face, and across the area around it, when it is examined
CLOSE_SIZES = (40, 40), (68, 68)
# The votes (overlapping windows) at which a find is as often false as true. Skin of every shade is redder than it is
# green, so they fall with log(red / green); a picture with no colour gets the middle figure.
REDNESS, EVEN_VOTES = (0.12, 0.28, 0.42), (24, 10, 5)
COLOURLESS = 3.0  # grey levels between a picture's red and green
SURE_VOTES = 30  # a frontal face with so many needs no second opinion
EYES_SHOW = 32  # pixels across the smallest face whose eyes are looked for
EYE_FACE, EYE_AREA = 96, 38
EYE_SIZES = (20, 20), (28, 28)
SAME_PLACE = 0.5
MOST_PLACES = 12


@dataclass(frozen=True, slots=True, eq=False)
class View:
    cascade: str
    mirrored: bool
    smallest: int  # pixels
    points: Points  # where they usually stand in the cascade's square


FRONTAL = View(
    "haarcascade_frontalface_alt2.xml",
    False,
    20,
    np.array([[0.31, 0.39], [0.69, 0.39], [0.5, 0.6], [0.35, 0.79], [0.65, 0.79]]),
)
LEFT = View(
    "haarcascade_profileface.xml",
    False,
    32,
    np.array([[0.17, 0.36], [0.42, 0.36], [0.15, 0.56], [0.2, 0.74], [0.4, 0.74]]),
)
RIGHT = View(LEFT.cascade, True, LEFT.smallest, [1, 0] + [-1, 1] * LEFT.points[[1, 0, 2, 4, 3]])
EYE = View("haarcascade_eye.xml", False, 20, np.empty((0, 2)))
VIEWS = LEFT, FRONTAL, RIGHT


class Cascades:
    height = 384
    patience = 3.0

    def __init__(self) -> None:
        self._local = threading.local()  # A classifier holds the picture that it is searching.

    def __call__(self, images: Sequence[Image]) -> list[list[Detection]]:
        greys = [cv2.cvtColor(image, cv2.COLOR_RGB2GRAY) for image in images]
        places: list[tuple[int, Box]] = []
        for turn, view in enumerate(VIEWS):
            grey = greys[(turn + 1) * len(greys) // (len(VIEWS) + 1)]
            places += self._search(view, grey, SEARCH_STEP, (view.smallest, view.smallest), (0, 0))
        places.sort(key=lambda place: -place[0])
        boxes = [places[n][1] for n in _distinct([box for _, box in places])[:MOST_PLACES]]
        detections = []
        for image, grey in zip(images, greys, strict=True):
            found = [detection for box in boxes if (detection := self._examine(image, grey, box))]
            found.sort(key=lambda detection: -detection.odds)
            detections.append([found[n] for n in _distinct([detection.box for detection in found])])
        return detections

    def _examine(self, image: Image, grey: Image, place: Box) -> Detection | None:
        scale = place[3] / CLOSE_FACE
        corner = place[:2] + place[2:] / 2 - scale * CLOSE_AREA / 2
        area = cut_out(grey, np.array([*corner, scale * CLOSE_AREA, scale * CLOSE_AREA]), (CLOSE_AREA, CLOSE_AREA))
        finds: list[tuple[int, Box, View]] = []
        for view in (FRONTAL, LEFT, RIGHT):
            if all(votes < SURE_VOTES for votes, _, _ in finds):
                finds += [(*find, view) for find in self._search(view, area, CLOSE_STEP, *CLOSE_SIZES)]
        if not finds:
            return None
        _, box, view = max(finds, key=lambda find: find[0] * (2 if find[2] is FRONTAL else 1))
        votes = sum(count for count, other, _ in finds if overlaps(box, other) > SAME_PLACE)
        box = np.concatenate([corner + scale * box[:2], scale * box[2:]])
        points = self._points_by_eyes(grey, box) if view is FRONTAL and box[3] >= EYES_SHOW else view.points
        return Detection(box, box[:2] + points * box[2:], float(np.log(votes / _even_votes(image, box))))

    def _points_by_eyes(self, grey: Image, box: Box) -> Points:
        """The usual points, turned and scaled to fit the eyes if both are found."""
        face = cut_out(grey, box, (EYE_FACE, EYE_FACE))
        eyes = []
        for usual in FRONTAL.points[:2] * EYE_FACE:
            left, top = (usual - EYE_AREA / 2).astype(int)
            area = face[top : top + EYE_AREA, left : left + EYE_AREA]
            found = self._search(EYE, area, CLOSE_STEP, *EYE_SIZES)
            if not found:
                return FRONTAL.points
            _, eye = max(found, key=lambda find: find[0])
            eyes.append((eye[:2] + eye[2:] / 2 + (left, top)) / EYE_FACE)
        transform = similarity(FRONTAL.points[:2], np.array(eyes))
        return FRONTAL.points @ transform[:, :2].T + transform[:, 2]

    def _search(
        self, view: View, grey: Image, step: float, smallest: tuple[int, int], largest: tuple[int, int]
    ) -> list[tuple[int, Box]]:
        """Boxes, each with the number of windows that voted for it."""
        classifiers = self._local.__dict__
        if view.cascade not in classifiers:
            classifiers[view.cascade] = cv2.CascadeClassifier(str(Path(cv2.data.haarcascades) / view.cascade))
        seen = cv2.flip(grey, 1) if view.mirrored else grey
        found, votes = classifiers[view.cascade].detectMultiScale2(seen, step, 1, minSize=smallest, maxSize=largest)
        boxes = np.array(found, float).reshape(-1, 4)
        if view.mirrored:
            boxes[:, 0] = grey.shape[1] - boxes[:, 0] - boxes[:, 2]
        return sorted(zip(map(int, votes), boxes, strict=True), key=lambda find: tuple(find[1]))


def _even_votes(image: Image, box: Box) -> float:
    red, green = image[::8, ::8, 0], image[::8, ::8, 1]
    if cv2.absdiff(red, green).mean() < COLOURLESS:
        return EVEN_VOTES[1]
    middle = cut_out(image, np.concatenate([box[:2] + box[2:] / 4, box[2:] / 2]), (12, 12)) + 4.0
    return float(np.interp(np.median(np.log(middle[..., 0] / middle[..., 1])), REDNESS, EVEN_VOTES))


def _distinct(boxes: Sequence[NDArray[np.float64]]) -> list[int]:
    """Which boxes do not lie on an earlier one."""
    kept: list[int] = []
    for number, box in enumerate(boxes):
        if all(overlaps(box, boxes[other]) < SAME_PLACE for other in kept):
            kept.append(number)
    return kept
