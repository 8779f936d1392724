"""Where people may be: the windows of several finders, pooled so that each person has one."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from castlink.pose.body import Floats
from castlink.pose.window import FACE_CENTRE, is_same_person, window_of_face
from castlink.video.cascades import Cascades
from castlink.video.faces import Detector
from castlink.video.picture import Image
from castlink.video.sampling import Glimpse, take_samples

SECONDED = 1.5  # a further finder adds this to its own log odds, since it would not have looked there for nothing
HOPELESS = -3.5  # log odds that are not worth a look for a face
FACE_EVIDENCE, FACE_SAY = 2.0, 0.3  # the weight of a face's log odds, and of its place and size


@dataclass(frozen=True, slots=True, eq=False)
class Candidate:
    window: Floats
    odds: float  # their log


def face_candidates(rgb: Image, detector: Detector) -> list[Candidate]:
    faces = take_samples([Glimpse(0.0, np.ascontiguousarray(rgb))], detector)[0].faces
    return [Candidate(window_of_face(face.box), face.odds) for face in faces]


def checked_for_faces(rgb: Image, candidates: Sequence[Candidate], cascades: Cascades) -> list[Candidate]:
    """Surer where Haar cascades see a face. They find more there than in a search of the whole picture, and sooner."""
    grey, checked = cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY), []
    for one in (one for one in candidates if one.odds > HOPELESS):
        origin, unit = one.window[:2], one.window[2]
        if face := cascades.examine(rgb, grey, np.array([*origin + unit * (FACE_CENTRE - 0.5), unit, unit])):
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
        window = np.average([one.window for one in votes.values()], axis=0, weights=evidence + 0.1)
        people.append(Candidate(window, float(odds.max() + evidence.sum() - evidence.max())))
        waiting = [pair for pair, same in zip(waiting, is_same, strict=True) if not same]
    return sorted(people, key=lambda one: -one.odds)
