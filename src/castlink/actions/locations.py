"""Where each shot takes place: from the scene headings, corrected by how the shots look."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from castlink.actions.places import location_of, place_in
from castlink.result import Result
from castlink.span import Span

SAME_PLACE = 0.9  # the likeness from which a shot with no heading takes another's location
CLEAR_LEAD = 0.05  # by which it must be less like any other location
ROUNDING = 0.01  # seconds
SCRIPT_PULL = 0.02  # likeness given up for each shot by which a scene's boundary moves


@dataclass(frozen=True, slots=True)
class Stay:
    """A shot, or a scene of a result that has no shots, and its location."""

    start: float
    end: float
    location: str | None


def locate(result: Result, looks: Sequence[Sequence[float]] = ()) -> list[Stay]:
    """`looks` are the shots' colour histograms. Without them, shots look alike only within one camera set-up."""
    places = _scene_locations(result)
    if not (result.shots and result.scenes):
        return [Stay(scene.start, scene.end, place) for scene, place in zip(result.scenes, places, strict=True)]
    likeness = _Likeness(result, looks)
    scenes = _move_boundaries(result, likeness)
    found = [None if scene < 0 else places[scene] for scene in scenes]
    named = np.flatnonzero([place is not None for place in found])
    names = np.array([found[shot] for shot in named])
    for shot in np.flatnonzero([place is None for place in found]) if named.size else ():
        alike = likeness.between(np.array([shot]), named)[0]
        best = alike.argmax()
        if alike[best] >= max(SAME_PLACE, alike[names != names[best]].max(initial=0) + CLEAR_LEAD):
            found[shot] = str(names[best])
    return [Stay(shot.start, shot.end, place) for shot, place in zip(result.shots, found, strict=True)]


def location_at(stays: Sequence[Stay], window: Span) -> str | None:
    middle = (window.start + window.end) / 2
    place = bisect_right(stays, middle, key=lambda stay: stay.start) - 1
    return stays[place].location if place >= 0 and middle <= stays[place].end else None


def _scene_locations(result: Result) -> list[str | None]:
    """A transcript's scene with no heading often opens by naming the place."""
    text, passages = (result.script.text, result.script.passages) if result.script else ("", ())
    told = sorted((one.start, one.span) for one in passages if one.type == "description" and one.start is not None)
    places = []
    for scene in result.scenes:
        first = bisect_left(told, (scene.start - ROUNDING,))
        openings = (text[slice(*span)] for start, span in told[first : first + 1] if start < scene.end)
        places.append(location_of(scene.heading) or place_in(next(openings, "")))
    return places


class _Likeness:
    """1 for shots of one camera set-up, and else the Bhattacharyya coefficient of their colours."""

    def __init__(self, result: Result, looks: Sequence[Sequence[float]]) -> None:
        self._threads = np.array([shot.thread for shot in result.shots])
        self._roots = np.sqrt(looks) if len(looks) == len(result.shots) else np.zeros((len(result.shots), 1))

    def between(self, shots: NDArray[np.int_], others: NDArray[np.int_]) -> NDArray[np.float64]:
        same_set_up = self._threads[shots, None] == self._threads[others]
        return np.maximum(same_set_up, self._roots[shots] @ self._roots[others].T)


def _move_boundaries(result: Result, likeness: _Likeness) -> NDArray[np.int_]:
    """Each shot's scene, or -1. The script only guesses where a scene ends in a silence, so the look decides there."""
    edges = np.array([(shot.start, shot.end) for shot in result.shots])
    middles = edges.mean(axis=1)
    starts, ends = np.array([(scene.start, scene.end) for scene in result.scenes]).T
    scenes = np.searchsorted(starts, middles, side="right") - 1
    scenes[middles > ends[scenes]] = -1
    heard = np.array([(line.start + line.end) / 2 for line in result.lines if line.element is not None])
    spoken = np.isin(np.arange(len(edges)), np.searchsorted(edges[:, 0], heard, side="right") - 1)
    sure = []  # for each scene that has shots, those that are surely its own
    for scene in np.unique(scenes[scenes >= 0]):
        own = np.flatnonzero(scenes == scene)
        sure.append(own[spoken[own]] if spoken[own].any() else own[len(own) // 2 :][:1])
    for earlier, later in pairwise(sure):
        free = np.arange(earlier[-1] + 1, later[0])
        if not free.size or (scenes[free] < 0).any():
            continue
        gain = likeness.between(free, earlier).max(axis=1) - likeness.between(free, later).max(axis=1)
        scripted = np.sum(scenes[free] == scenes[earlier[-1]])
        cut = np.argmax(np.cumsum([0, *gain]) - SCRIPT_PULL * np.abs(np.arange(free.size + 1) - scripted))
        scenes[free[:cut]], scenes[free[cut:]] = scenes[earlier[-1]], scenes[later[0]]
    return scenes
