"""Tying a correction to a face, a line or a mention in a way that outlives their numbers, and finding them again."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import PurePosixPath

import numpy as np
from rapidfuzz import fuzz, utils
from rapidfuzz.distance import Postfix

from castlink.corrections import Face, FacePoint, NameLine, NameMention
from castlink.dialogue import Line
from castlink.footage import Track
from castlink.script import Mention

POINT_GAP = 1.0  # seconds between the points that mark a track
FRAME = 0.021  # seconds: half a frame, so that a point never reaches across a cut
LINE_DRIFT = 60.0  # seconds by which other subtitles may move a line
CONTEXT = 60  # characters on each side of a mention
ALIKE = 80  # RapidFuzz's score, out of 100


def mark_face(track: Track) -> Face:
    count = int(track.span.duration / POINT_GAP) + 1
    samples = np.unique(((np.arange(count) + 0.5) / count * len(track.times)).astype(int))
    points = np.column_stack([track.times[samples], _centres(track.boxes[samples])]).round(4).tolist()
    return tuple(FacePoint(time, x, y, track.picture) for time, x, y in points)


class FaceFinder:
    def __init__(self, tracks: Sequence[Track]) -> None:
        self._tracks = tracks
        self._stills = defaultdict(list)
        for index, track in enumerate(tracks):
            self._stills[track.picture and PurePosixPath(track.picture).name].append(index)
        self._spans = np.array([track.times[[0, -1]] for track in tracks]).reshape(-1, 2)

    def find(self, face: Face) -> set[int]:
        """The tracks that hold the face's points. Another tracker may have cut its track in several."""
        return {index for point in face if (index := self._holder(point)) is not None}

    def _holder(self, point: FacePoint) -> int | None:
        present = (self._spans[:, 0] - FRAME <= point.time) & (point.time <= self._spans[:, 1] + FRAME)
        offsets = {}
        for index in self._in_picture(point.picture) if point.picture else np.flatnonzero(present).tolist():
            track = self._tracks[index]
            box = track.boxes[np.abs(track.times - point.time).argmin()]
            offset = np.abs((point.x, point.y) - _centres(box))
            if (offset <= box[2:] / 2 + 1e-4).all():
                offsets[index] = offset.sum()
        return min(offsets, key=offsets.__getitem__, default=None)

    def _in_picture(self, picture: str) -> list[int]:
        """Of the pictures with this file name, the one whose path ends most like it, since folders get moved."""
        alike = {
            index: Postfix.similarity(picture, str(self._tracks[index].picture))
            for index in self._stills[PurePosixPath(picture).name]
        }
        return [index for index, letters in alike.items() if letters == max(alike.values())]


def mark_line(line: Line, name: str | None) -> NameLine:
    return NameLine(round((line.start + line.end) / 2, 3), line.text, name)


def find_line(mark: NameLine, lines: Sequence[Line]) -> int | None:
    """The nearest line with much the same words. The fewer the words, the nearer it must be."""
    reach = min(len(mark.text) / 2, LINE_DRIFT)
    distances = {
        index: distance
        for index, line in enumerate(lines)
        if (distance := abs((line.start + line.end) / 2 - mark.time)) <= reach
        and fuzz.ratio(line.text, mark.text, processor=utils.default_process) >= ALIKE
    }
    return min(distances, key=distances.__getitem__, default=None)


def mark_mention(mention: Mention, text: str, name: str | None) -> NameMention:
    before, after = _surroundings(mention, text)
    return NameMention(before, mention.text, after, mention.span[0], name)


def find_mention(mark: NameMention, mentions: Sequence[Mention], text: str) -> int | None:
    """The mention with the same words and the most alike surroundings."""
    scores = {}
    for index, mention in enumerate(mentions):
        if mention.text.casefold().split() == mark.text.casefold().split():
            before, after = _surroundings(mention, text)
            if (score := (fuzz.ratio(before, mark.before) + fuzz.ratio(after, mark.after)) / 2) >= ALIKE:
                scores[index] = score, -abs(mention.span[0] - mark.offset)
    return max(scores, key=scores.__getitem__, default=None)


def _surroundings(mention: Mention, text: str) -> tuple[str, str]:
    begin, end = mention.span
    before, after = text[max(begin - 10 * CONTEXT, 0) : begin], text[end : end + 10 * CONTEXT]
    return " ".join(before.split())[-CONTEXT:], " ".join(after.split())[:CONTEXT]


def _centres(boxes: np.ndarray) -> np.ndarray:
    return boxes[..., :2] + boxes[..., 2:] / 2
