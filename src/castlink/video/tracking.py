"""From the samples of one shot to its face tracks."""

from collections.abc import Sequence
from itertools import pairwise

import cv2
import numpy as np

from castlink.footage import Track
from castlink.video.faces import Embedder, Embedding, Face
from castlink.video.linking import interpolate, link
from castlink.video.mouth import mouth_motion
from castlink.video.picture import shrink
from castlink.video.sampling import Sample

PORTRAIT = 128


def track_faces(samples: Sequence[Sample], embedder: Embedder) -> list[Track]:
    """The tracks in consecutive samples of one shot, each with its mean description for an embedding."""
    found = [(index, face) for index, sample in enumerate(samples) for face in sample.faces]
    if not found:
        return []
    times = np.array([sample.time for sample in samples])
    indices = np.array([index for index, _ in found])
    boxes = np.array([face.detection.box for _, face in found])
    tracks = []
    for path in link(times[indices], boxes, np.array([face.detection.odds for _, face in found])):
        faces = dict(found[step] for step in path)
        covered = range(indices[path[0]], indices[path[-1]] + 1)
        mouth = np.full(len(covered), np.nan)
        for before, after in pairwise(covered):
            if before in faces and after in faces:
                mouth[after - covered.start] = mouth_motion(faces[before], faces[after])
        filled = interpolate(times[covered], times[indices[path]], boxes[path])
        seen = list(faces.values())
        tracks.append(
            Track(
                0, times[covered], samples[0].fractions(filled), describe(seen, embedder), mouth, None, portrait(seen)
            )
        )
    return tracks


def describe(faces: Sequence[Face], embedder: Embedder) -> Embedding:
    """The mean description of the best face in each stretch of a track."""
    qualities = np.array([face.quality for face in faces])
    stretches = np.array_split(np.arange(len(faces)), min(embedder.views, len(faces)))
    best = [stretch[qualities[stretch].argmax()] for stretch in stretches]
    return np.average([embedder.describe(faces[index]) for index in best], axis=0, weights=qualities[best])


def portrait(faces: Sequence[Face]) -> bytes:
    head = shrink(max(faces, key=lambda face: face.quality).head, (PORTRAIT, PORTRAIT))
    return cv2.imencode(".jpg", cv2.cvtColor(head, cv2.COLOR_RGB2BGR), [cv2.IMWRITE_JPEG_QUALITY, 82])[1].tobytes()
