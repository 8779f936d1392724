"""Where people may be: the windows of several finders, pooled so that each person has one."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from castlink.pose.body import Floats
from castlink.pose.window import is_same_person, window_of_face
from castlink.video.faces import Detector
from castlink.video.picture import Image
from castlink.video.sampling import Glimpse, take_samples

SECONDED = 1.5  # a further finder adds this to its own log odds, since it would not have looked there for nothing


@dataclass(frozen=True, slots=True, eq=False)
class Candidate:
    window: Floats
    odds: float  # their log


def face_candidates(rgb: Image, detector: Detector) -> list[Candidate]:
    faces = take_samples([Glimpse(0.0, np.ascontiguousarray(rgb))], detector)[0].faces
    return [Candidate(window_of_face(face.box), face.odds) for face in faces]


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
