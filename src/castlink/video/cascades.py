"""Finding faces with no model files: the boosted cascades that OpenCV ships (Viola and Jones, 2001).

Searching a whole picture is slow, so each view of a face (frontal, left, right) searches one picture of a batch.
Every place that any of them suggests is then examined closely, in all the pictures and by all the views.
"""

import threading
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

import cv2
import cv2.data
import numpy as np
from numpy.typing import NDArray

from castlink.video.faces import Detection, Points, overlaps, similarity
from castlink.video.likeness import is_same_view
from castlink.video.picture import Box, Image, cut_out

SEARCH_STEP, CLOSE_STEP = 1.2, 1.1  # from one size of window to the next
CLOSE_FACE, CLOSE_AREA = 52, 104  # pixels across a face, and across the area around it, when it is examined
CLOSE_SIZES = (40, 40), (68, 68)
# The votes (overlapping windows) at which a find is as often false as true. Skin of every shade is redder than it is
# green, so they fall with log(red / green); a picture with no colour gets the middle figure.
REDNESS, EVEN_VOTES = (0.12, 0.28, 0.42), (14, 9, 5)
COLOURLESS = 3.0  # grey levels between a picture's red and green
SURE_VOTES = 30  # a frontal face with so many needs no second opinion
PROFILE_DOUBT = 0.3  # in log odds: any skin-coloured edge, such as a chair's, is a little like a profile
EYES_SHOW = 32  # pixels across the smallest face whose eyes are looked for
EYE_FACE, EYE_AREA = 96, 38
EYE_SIZES = (20, 20), (28, 28)
SAME_PLACE = 0.5
SAME_SHOT = 0.25  # correlation
MOST_PLACES = 12


@dataclass(frozen=True, slots=True, eq=False)
class View:
    """A cascade, and where a face usually stands in the square that it finds."""

    cascade: str
    mirrored: bool
    smallest: int  # pixels across the smallest square that a whole picture is searched for
    box: Box
    points: Points


FRONTAL = View(
    "haarcascade_frontalface_alt2.xml",
    mirrored=False,
    smallest=20,
    box=np.array([0.08, 0.0, 0.82, 1.0]),
    points=np.array([[0.32, 0.39], [0.66, 0.39], [0.49, 0.6], [0.35, 0.75], [0.63, 0.75]]),
)
LEFT = View(
    "haarcascade_profileface.xml",
    mirrored=False,
    smallest=32,
    box=np.array([0.12, 0.1, 0.7, 0.87]),
    points=np.array([[0.22, 0.42], [0.46, 0.42], [0.26, 0.59], [0.26, 0.75], [0.45, 0.75]]),
)
RIGHT = replace(
    LEFT, mirrored=True, box=np.array([0.18, 0.1, 0.7, 0.87]), points=LEFT.points[[1, 0, 2, 4, 3]] * [-1, 1] + [1, 0]
)
EYE = replace(FRONTAL, cascade="haarcascade_eye.xml")
VIEWS = LEFT, FRONTAL, RIGHT


class Cascades:
    height = 384
    patience = 3.0

    def __init__(self) -> None:
        self._local = threading.local()  # A classifier holds the picture that it is searching.

    def __call__(self, images: Sequence[Image]) -> list[list[Detection]]:
        # One picture can only stand for others of the same shot.
        starts = [n for n, (a, b) in enumerate(pairwise(images), 1) if not is_same_view(a, b, SAME_SHOT)]
        runs = pairwise([0, *starts, len(images)])
        return [found for first, last in runs for found in self._detect(images[first:last])]

    def _detect(self, images: Sequence[Image]) -> list[list[Detection]]:
        greys = [cv2.cvtColor(image, cv2.COLOR_RGB2GRAY) for image in images]
        places: list[tuple[int, Box]] = []
        for turn, view in enumerate(VIEWS):
            grey = greys[(turn + 1) * len(greys) // (len(VIEWS) + 1)]
            places += self._search(view, grey, SEARCH_STEP, (view.smallest, view.smallest), (0, 0))
        places.sort(key=lambda place: -place[0])
        boxes = [places[n][1] for n in _distinct([box for _, box in places])[:MOST_PLACES]]
        detections = []
        for image, grey in zip(images, greys, strict=True):
            found = [detection for box in boxes if (detection := self.examine(image, grey, box))]
            found.sort(key=lambda detection: -detection.odds)
            detections.append([found[n] for n in _distinct([detection.box for detection in found])])
        return detections

    def examine(self, image: Image, grey: Image, place: Box) -> Detection | None:
        """The face at about this place and of about this size, if any view finds one."""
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
        odds = float(np.log(votes / _even_votes(image, box))) - PROFILE_DOUBT * (view is not FRONTAL)
        return Detection(view.box, points, odds).moved(box[2:], box[:2])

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
