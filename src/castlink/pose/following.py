"""Parsing the body under each face track, in one pass over the video."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import cv2
import numpy as np

from castlink.pose.body import Body, Floats
from castlink.pose.parser import Parser
from castlink.pose.smoothing import smoothed
from castlink.pose.tracks import PoseTrack
from castlink.pose.window import Picture, window_of, window_of_face
from castlink.result import NamedTrack
from castlink.span import Span
from castlink.threads import in_threads
from castlink.video.picture import Frame, shrink
from castlink.video.skimming import skim

RATE = 6  # frames a second
PAN_SIZE = (96, 64)
PAN_CLARITY = 0.3  # a weaker peak of correlation is a cut, or many things moving


def follow(video: Path, faces: Sequence[NamedTrack], parser: Parser) -> list[PoseTrack]:
    """One for each face. A track that falls between two sampled frames has no poses."""
    spans = np.array([(face.start, face.end) for face in faces])
    paths = [(np.array(face.times), np.transpose(face.boxes)) for face in faces]

    def parse(frame: Frame) -> tuple[Frame, dict[int, Body]]:
        picture, bodies = Picture(frame.rgb), {}
        for number in np.flatnonzero((spans[:, 0] <= frame.time) & (frame.time <= spans[:, 1])).tolist():
            times, sides = paths[number]
            box = np.array([np.interp(frame.time, times, side) for side in sides])
            bodies[number] = parser.at(picture, window_of_face(box * np.tile(frame.rgb.shape[1::-1], 2)))
        return frame, bodies

    samples: list[list[tuple[float, Body, Floats]]] = [[] for _ in faces]
    size, last = np.ones(2), None
    for frame, bodies in in_threads(parse, _frames(video, Span(spans.min(), spans.max() + 1 / RATE))):
        size, pan, last = np.array(frame.rgb.shape[1::-1]), _pan(last, frame), frame
        for number, body in bodies.items():
            samples[number].append((frame.time, body, pan))
    return [_track(face, seen, size) for face, seen in zip(faces, samples, strict=True)]


def _frames(video: Path, span: Span) -> Iterator[Frame]:
    for decoded, display in skim(video, span, RATE, "Parsing bodies"):
        yield Frame(decoded.time, display.picture(decoded.frame))


def _pan(before: Frame | None, after: Frame) -> Floats:
    """A camera that follows somebody keeps them still, so it is the background that shows them walk."""
    if before is None:
        return np.zeros(2)
    greys = [shrink(frame.rgb, PAN_SIZE).mean(axis=2) for frame in (before, after)]
    shift, clarity = cv2.phaseCorrelate(greys[0], greys[1], cv2.createHanningWindow(PAN_SIZE, cv2.CV_64F))
    return np.divide(shift, PAN_SIZE) / (after.time - before.time) if clarity > PAN_CLARITY else np.zeros(2)


def _track(face: NamedTrack, seen: Sequence[tuple[float, Body, Floats]], size: Floats) -> PoseTrack:
    times, pans = np.array([time for time, _, _ in seen]), np.array([pan for _, _, pan in seen])
    joints, visible = np.array([body.joints for _, body, _ in seen]), np.array([body.visible for _, body, _ in seen])
    if seen:
        joints = smoothed(times, joints, visible, float(np.median(window_of(joints)[:, 2]))) / size
    return PoseTrack(
        id=face.id,
        name=face.name,
        face=(face.start, face.end),
        times=times.round(3).tolist(),
        joints=[list(map(tuple, row)) for row in joints.round(4).tolist()],
        visible=visible.round(2).tolist(),
        pans=list(map(tuple, pans.round(3).tolist())),
    )
