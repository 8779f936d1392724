"""From the samples of one shot to its face tracks."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import cv2
import numpy as np
from numpy.typing import NDArray

from castlink.footage import Track
from castlink.span import Span
from castlink.video.faces import Embedder, Embedding, Face, overlaps
from castlink.video.following import Trail, extend
from castlink.video.linking import Candidates, interpolate, link
from castlink.video.picture import shrink
from castlink.video.sampling import Sample

SURE_ODDS = 0.7  # A pattern on the wall recurs as a face does, but is never once seen this surely.
PAN_SIZE = (64, 36)
PAN_PEAK = 0.2  # of the phase correlation, below which two samples share too little to say
PORTRAIT = 128
PORTRAIT_QUALITY = 82
POOR_VIEW = 0.6  # of the best view's quality: such a view would only blur the embedding
SAME_PLACE = 0.5
LONGEST_LEAD = 0.6  # seconds; a first sample that comes later still means that the picture began late
TIME_STEP = 0.001  # a track ends this long before the next shot begins


def track_faces(samples: Sequence[Sample], patience: float, embedder: Embedder) -> list[Track]:
    """The tracks in consecutive samples of one shot, each with its mean description for an embedding."""
    trails = extend(_trails(samples), samples, patience)
    real = [trail for trail in trails if any(face.odds > SURE_ODDS for face in trail.faces.values())]
    return [make_track(trail, samples, embedder) for trail in real]


def _trails(samples: Sequence[Sample]) -> list[Trail]:
    found = [(index, face) for index, sample in enumerate(samples) for face in sample.faces]
    if not found:
        return []
    times = np.array([sample.time for sample in samples])
    indices = np.array([index for index, _ in found])
    boxes = np.array([face.box for _, face in found])
    odds = np.array([face.odds for _, face in found])
    looks = np.array([face.looks() for _, face in found])
    trails = []
    for path in link(Candidates(times[indices], boxes, odds, looks, _pans(samples)[indices])):
        covered = range(indices[path[0]], indices[path[-1]] + 1)
        filled = interpolate(times[covered], times[indices[path]], boxes[path])
        trails.append(Trail(dict(zip(covered, filled, strict=True)), dict(found[step] for step in path)))
    return trails


def _pans(samples: Sequence[Sample]) -> NDArray[np.float64]:
    """How far the whole scene has slid by each sample, in pixels of the frame."""
    greys = [cv2.cvtColor(shrink(sample.image, PAN_SIZE), cv2.COLOR_RGB2GRAY).astype(np.float32) for sample in samples]
    window = cv2.createHanningWindow(PAN_SIZE, cv2.CV_32F)
    steps = [cv2.phaseCorrelate(before * window, after * window) for before, after in pairwise(greys)]
    shifts = [shift if peak > PAN_PEAK else (0, 0) for shift, peak in steps]
    return np.cumsum([(0, 0), *shifts], axis=0) * samples[0].size / PAN_SIZE


def make_track(trail: Trail, samples: Sequence[Sample], embedder: Embedder) -> Track:
    indices = sorted(trail.boxes)
    times = np.array([samples[index].time for index in indices])
    boxes = np.array([trail.boxes[index] for index in indices]) / np.tile(samples[0].size, 2)
    low, high = boxes[:, :2].clip(0, 1), (boxes[:, :2] + boxes[:, 2:]).clip(0, 1)
    faces = [trail.faces[index] for index in sorted(trail.faces)]
    qualities = np.array([face.quality for face in faces])
    views = embedder.views(times[-1] - times[0], qualities.max())
    return Track(
        id=0,
        times=times,
        boxes=np.hstack([low, high - low]),
        embedding=_describe(faces, qualities, views, embedder),
        mouth=np.array([trail.faces[index].mouth if index in trail.faces else np.nan for index in indices]),
        portrait=_portrait(faces[qualities.argmax()]),
    )


def _describe(faces: Sequence[Face], qualities: NDArray[np.float64], views: int, embedder: Embedder) -> Embedding:
    """The mean description of the best face in each of `views` stretches of a track."""
    good = np.flatnonzero(qualities >= POOR_VIEW * qualities.max())
    best = [stretch[qualities[stretch].argmax()] for stretch in np.array_split(good, min(views, len(good)))]
    return np.average([embedder.describe(faces[index]) for index in best], axis=0, weights=qualities[best])


def _portrait(face: Face) -> bytes:
    image = cv2.cvtColor(shrink(face.head, (PORTRAIT, PORTRAIT)), cv2.COLOR_RGB2BGR)
    return cv2.imencode(".jpg", image, [cv2.IMWRITE_JPEG_QUALITY, PORTRAIT_QUALITY])[1].tobytes()


def stitch(earlier: Sequence[Track], later: Sequence[Track]) -> list[Track]:
    """Join the tracks of two parts of a long shot, which have one sample in common."""
    tracks = list(earlier)
    for track in later:
        for place, other in enumerate(tracks):
            if other.times[-1] == track.times[0] and overlaps(other.boxes[-1], track.boxes[0]) > SAME_PLACE:
                tracks[place] = _joined(other, track)
                break
        else:
            tracks.append(track)
    return tracks


def _joined(first: Track, second: Track) -> Track:
    assert first.mouth is not None and second.mouth is not None
    return replace(
        first,
        times=np.concatenate([first.times, second.times[1:]]),
        boxes=np.concatenate([first.boxes, second.boxes[1:]]),
        mouth=np.concatenate([first.mouth, second.mouth[1:]]),
        embedding=np.average([first.embedding, second.embedding], 0, [len(first.times), len(second.times)]),
    )


def held_to_ends(track: Track, sampled: Span, shot: Span) -> Track:
    """A face in its shot's first or last sample is there up to the cut."""
    assert track.mouth is not None
    last = shot.end - TIME_STEP
    first = max(shot.start, sampled.start - LONGEST_LEAD)
    before = [first] if first < track.times[0] == sampled.start else []
    after = [last] if last > track.times[-1] == sampled.end else []
    padding = len(before), len(after)
    return replace(
        track,
        times=np.concatenate([before, track.times, after]),
        boxes=np.pad(track.boxes, (padding, (0, 0)), mode="edge"),
        mouth=np.pad(track.mouth, padding, constant_values=np.nan),
    )
