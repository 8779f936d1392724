"""A second look at a video, for what faces do not tell: the colours of shots, motion, and objects."""

import math
from bisect import bisect_right
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import cv2
import numpy as np

from castlink.actions.action import Action, ObjectBox, Sighting
from castlink.actions.grounding import DOWNWARDS, STEP, TRAVELS, UPWARDS, fitted
from castlink.actions.objects import kinds_in
from castlink.result import Result
from castlink.span import Span
from castlink.text.frames.vocabulary import words
from castlink.video.likeness import difference
from castlink.video.picture import Frame, Image, inside_bars
from castlink.video.skimming import skim

Detect = Callable[[Frame], list[ObjectBox]]

RATE = 4  # frames compared a second
REACH = 2.0  # seconds by which the pictures may move a window
LEVELS = 4  # of each colour in a shot's histogram
BURST = 1.5  # times the motion in the script's window that another must have to take its place
MOTION_CONFIDENCE = 0.3
VIGOROUS = (
    TRAVELS
    | (UPWARDS | DOWNWARDS) - words("stand sit lie")
    | words("punch kick hit throw push shove swing spin leap lunge charge fight slam smash burst flip dance tackle")
)


@dataclass(slots=True)
class Seen:
    looks: list[tuple[float, ...]] = field(default_factory=list)  # for each shot
    motion: list[tuple[float, float]] = field(default_factory=list)  # a time, and the change since the frame before
    things: dict[int, list[ObjectBox]] = field(default_factory=dict)  # by whole second


def look_at(video: Path, result: Result, actions: Sequence[Action], detect: Detect | None) -> Seen:
    """One pass over the video. The detector is slow, so it sees only the seconds around the actions that need it."""
    wanted = {second for action in actions if kinds_in(action) for second in _seconds(action)} if detect else set()
    whole, cuts = Span(result.shots[0].start, result.shots[-1].end), [shot.start for shot in result.shots]
    seen, counts = Seen(), np.zeros((len(cuts), LEVELS**3))
    last_shot, last = -1, np.zeros(0)
    for decoded, display in skim(video, whole, RATE, "Looking at the pictures"):
        shot, thumbnail = max(bisect_right(cuts, decoded.time) - 1, 0), display.thumbnail(decoded.frame)
        counts[shot] += _colours(thumbnail)
        if shot == last_shot:
            seen.motion.append((decoded.time, difference(last, thumbnail)))
        last_shot, last, second = shot, thumbnail, int(decoded.time)
        if detect and second in wanted and second not in seen.things:
            seen.things[second] = detect(Frame(decoded.time, display.picture(decoded.frame)))
    seen.looks = list(map(tuple, (counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)).round(4).tolist()))
    return seen


def sightings_of(actions: Sequence[Action], result: Result, seen: Seen) -> list[Sighting]:
    """An action goes to where its object shows or, if it is a vigorous one, to where the picture moves most."""
    tracks = {track.id: Span(track.start, track.end) for track in result.tracks}
    motion = np.array(seen.motion).reshape(-1, 2)
    sightings = []
    for action in actions:
        face = tracks.get(action.track) if action.track is not None else None
        windows = _windows(action, face)
        if box := _object(action, seen.things, windows, kinds_in(action)):
            showing = (window for window in windows if window.start <= box.time <= window.end)
            window, confidence = min(showing, key=lambda one: abs(one.start - action.start)), box.confidence
        elif action.lemma in VIGOROUS and (burst := _burst(motion, action.span, windows)):
            window, confidence = burst, MOTION_CONFIDENCE
        else:
            continue
        sightings.append(
            Sighting(
                start=window.start, end=window.end, confidence=confidence, track=action.track, key=action.key, box=box
            )
        )
    return sightings


def _colours(thumbnail: Image) -> Image:
    # The root spreads the dark levels, in which most of a film lies.
    levels = (np.sqrt(thumbnail[inside_bars(thumbnail)] / 256) * 256).astype(np.uint8)
    return cv2.calcHist([levels], [0, 1, 2], None, [LEVELS] * 3, [0, 256] * 3).ravel()


def _seconds(action: Action) -> range:
    start, end = max(action.start - REACH, action.allowed[0]), min(action.end + REACH, action.allowed[1])
    return range(math.ceil(start), math.floor(end) + 1)


def _windows(action: Action, face: Span | None) -> list[Span]:
    """The places that the window could take and still show the subject."""
    middle, length = (action.start + action.end) / 2, action.span.duration
    shifts = np.arange(-REACH, REACH + STEP, STEP).tolist()
    windows = (fitted(middle + shift, length, Span(*action.allowed)) for shift in shifts)
    return [window for window in windows if not face or 2 * window.overlap(face) >= action.span.overlap(face)]


def _object(
    action: Action, things: dict[int, list[ObjectBox]], windows: Sequence[Span], kinds: Collection[str]
) -> ObjectBox | None:
    def worth(box: ObjectBox) -> float:
        away = max(action.start - box.time, box.time - action.end, 0)
        return box.confidence * (box.box[2] * box.box[3]) ** 0.1 / (1 + away / REACH / 2)

    found = (box for second in _seconds(action) for box in things.get(second, ()) if box.kind in kinds)
    return max((box for box in found if any(w.start <= box.time <= w.end for w in windows)), key=worth, default=None)


def _burst(motion: np.ndarray, own: Span, windows: Sequence[Span]) -> Span | None:
    def amount(window: Span) -> float:
        first, last = np.searchsorted(motion[:, 0], (window.start, window.end))
        return float(motion[first:last, 1].sum() / max(last - first, 1))

    best = max(windows, key=amount, default=own)
    return best if amount(best) > BURST * amount(own) + 1 else None
