"""Scoring a result's tracks, faces and speakers against gold files."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz, utils

from castlink.dialogue import Line
from castlink.errors import InputError
from castlink.evaluate.names import NameMatcher
from castlink.files import StrPath
from castlink.result import NamedTrack, Result
from castlink.tables import Row, read_table

POINT_TOLERANCE = 0.3  # seconds between a gold point and a track's nearest sample
LINE_TOLERANCE = 5.0  # seconds, since a result's lines may have been moved into step with the sound
MISSED = "(missed)"


@dataclass(frozen=True, slots=True, eq=False)
class Marks:
    """Gold names beside the predicted ones, both as the gold file spells them; "" is anybody outside its cast."""

    gold: NDArray[np.str_]
    predicted: NDArray[np.str_]
    confidence: NDArray[np.float64]

    @property
    def right(self) -> NDArray[np.bool_]:
        return self.gold == self.predicted

    @property
    def accuracy(self) -> float:
        return float(self.right.mean())

    @property
    def precisions(self) -> NDArray[np.float64]:
        """The accuracy down to each rank, by falling confidence."""
        ranked = self.right[np.argsort(-self.confidence, kind="stable")]
        return ranked.cumsum() / np.arange(1, len(ranked) + 1)

    @property
    def average_precision(self) -> float:
        return float(self.precisions.mean())


def mark_tracks(result: Result, path: StrPath, matcher: NameMatcher) -> Marks:
    """Gold rows are `id,name`."""
    rows, tracks = _rows(path, "id", "name"), {str(track.id): track for track in result.tracks}
    if not any(row["id"] in tracks for row in rows):
        raise InputError(path, "none of its ids is a track of this result")
    found = [[tracks[row["id"]]] if row["id"] in tracks else [] for row in rows]
    return _marks(rows, [[(track.name, track.confidence) for track in held] for held in found], matcher)


def mark_faces(result: Result, path: StrPath, matcher: NameMatcher) -> Marks:
    """Gold rows are `time,x,y,name`: a point on a face, which must lie in a box that carries that name."""
    rows = _rows(path, "time", "x", "y", "name")
    points = [(row.number("time"), row.number("x"), row.number("y")) for row in rows]
    guesses = [[(track.name, track.confidence) for track in result.tracks if _holds(track, *point)] for point in points]
    return _marks(rows, guesses, matcher)


def mark_speakers(lines: Sequence[Line], path: StrPath, matcher: NameMatcher) -> Marks:
    """Gold rows are `start,end,name,text`. Each is held against the line near its time that has its words."""
    rows = _rows(path, "start", "end", "name", "text")
    spans = np.array([(line.start, line.end) for line in lines]).reshape(-1, 2)
    guesses = []
    for row in rows:
        gaps = np.maximum(spans[:, 0] - row.number("end"), row.number("start") - spans[:, 1]) + 0.01
        fits = {
            index: _likeness(row["text"], lines[index].text) - 10 * (gaps[index] > 0) - max(gaps[index], 0)
            for index in np.flatnonzero(gaps < LINE_TOLERANCE).tolist()
        }
        best = [lines[max(fits, key=fits.__getitem__)]] if fits else []
        guesses.append([(line.speaker, line.confidence) for line in best])
    return _marks(rows, guesses, matcher)


def _likeness(gold: str, text: str) -> float:
    """How much of a gold row a line holds; of two lines that hold it all, the shorter is better."""
    gold, text = utils.default_process(gold), utils.default_process(text)
    held = fuzz.partial_ratio(f" {gold} ", f" {text} ") * min(len(text) / max(len(gold), 1), 1)
    return held + fuzz.ratio(gold, text) / 20


def _holds(track: NamedTrack, time: float, x: float, y: float) -> bool:
    if not track.start - POINT_TOLERANCE <= time <= track.end + POINT_TOLERANCE:
        return False
    distances = np.abs(np.array(track.times) - time)
    left, top, width, height = track.boxes[distances.argmin()]
    return distances.min() <= POINT_TOLERANCE and left <= x <= left + width and top <= y <= top + height


def _rows(path: StrPath, *columns: str) -> list[Row]:
    if not (rows := read_table(path, columns)):
        raise InputError(path, "this file has no labels under its header")
    return rows


def _marks(rows: list[Row], guesses: list[list[tuple[str | None, float]]], matcher: NameMatcher) -> Marks:
    """Where a row has several guesses, a right one counts."""
    gold = [row["name"] for row in rows]
    known, predicted, confidences = sorted(set(gold)), [], []
    for name, options in zip(gold, guesses, strict=True):
        translated = [(matcher.translate(guess, name, known), confidence) for guess, confidence in options]
        guess, confidence = max(translated, key=lambda pair: (pair[0] == name, pair[1]), default=(MISSED, 0.0))
        predicted.append(guess)
        confidences.append(confidence)
    return Marks(np.array(gold), np.array(predicted), np.array(confidences))
