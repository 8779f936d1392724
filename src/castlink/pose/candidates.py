"""Where people may be: the windows of several finders, pooled so that each person has one."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from castlink.models import Models
from castlink.pose.body import Floats
from castlink.pose.window import FACE_CENTRE, Picture, is_same_person, window_of_face
from castlink.video.cascades import Cascades
from castlink.video.faces import Detector
from castlink.video.recognisers import YUNET, FaceModels
from castlink.video.sampling import Glimpse, take_samples

SECONDED = 1.5  # a further finder adds this to its own log odds, since it would not have looked there for nothing
HOPELESS = -3.5  # log odds that are not worth a look for a face
FACE_EVIDENCE = 2.0  # the weight of the log odds of a face that is found there
FACE_SAY = np.array([0.3, 0.3, 0.6])  # its weight in the window: a face tells a person's size better than their place


@dataclass(frozen=True, slots=True, eq=False)
class Candidate:
    window: Floats
    odds: float  # their log
    size_say: float = 1.0  # its weight in a pooled size, against that in the place


def face_detector(models: Models, cascade_height: int) -> Detector:
    """YuNet, or else Haar cascades. Those are slow, so they search a picture that is shrunk to this height."""
    detector = FaceModels(models.file(YUNET)).detector()
    if isinstance(detector, Cascades):
        detector.height = cascade_height
    return detector


def face_candidates(picture: Picture, detector: Detector) -> list[Candidate]:
    faces = take_samples([Glimpse(0.0, picture.rgb)], detector)[0].faces
    return [Candidate(window_of_face(face.box), face.odds, size_say=3.0) for face in faces]


def checked_for_faces(picture: Picture, candidates: Sequence[Candidate], cascades: Cascades) -> list[Candidate]:
    """Surer where Haar cascades see a face. They find more there than in a search of the whole picture, and sooner."""
    grey, checked = cv2.cvtColor(picture.rgb, cv2.COLOR_RGB2GRAY), []
    for one in (one for one in candidates if one.odds > HOPELESS):
        origin, unit = one.window[:2], one.window[2]
        if face := cascades.examine(picture.rgb, grey, np.array([*origin + unit * (FACE_CENTRE - 0.5), unit, unit])):
            window = one.window + FACE_SAY * (face.odds > 0) * (window_of_face(face.box) - one.window)
            one = Candidate(window, one.odds + FACE_EVIDENCE * max(face.odds + SECONDED, 0))
        checked.append(one)
    return checked


def pooled(opinions: Sequence[Sequence[Candidate]]) -> list[Candidate]:
    """Best first, from a list for each finder. Finders that agree add their evidence, and average their windows."""
    waiting = sorted(((one, n) for n, found in enumerate(opinions) for one in found), key=lambda pair: -pair[0].odds)
    people = []
    while waiting:
        is_same = is_same_person(np.array([one.window for one, _ in waiting]), waiting[0][0].window)
        votes = {n: one for (one, n), same in zip(waiting[::-1], is_same[::-1], strict=True) if same}
        odds = np.array([one.odds for one in votes.values()])
        evidence = np.maximum(odds + SECONDED, 0)
        weights = (evidence[:, None] + 0.1) * [(1, 1, one.size_say) for one in votes.values()]
        window = np.average([one.window for one in votes.values()], axis=0, weights=weights)
        people.append(Candidate(window, float(odds.max() + evidence.sum() - evidence.max())))
        waiting = [pair for pair, same in zip(waiting, is_same, strict=True) if not same]
    return sorted(people, key=lambda one: -one.odds)
