"""Scenes from the editing alone: within a scene the threads interleave, and between two scenes none carries over."""

from collections.abc import Sequence
from itertools import pairwise

from castlink.footage import Shot
from castlink.span import Span

LONGEST_ABSENCE = 10  # shots; a set-up that has been away longer marks a return to the place, not the same scene
SHORTEST_SCENE = 20.0  # seconds; anything shorter is an establishing shot, or a change of angles within a scene


def scenes_from_shots(shots: Sequence[Shot]) -> list[Span]:
    """Consecutive spans that cover the shots. Shots that lead up to an exchange belong to its scene."""
    if not shots:
        return []
    starts = [shots[0].start]
    for first, last in _exchanges(shots):
        if shots[first].start - starts[-1] >= SHORTEST_SCENE:
            starts.append(shots[first].start)
        if min(shots[last].end - starts[-1], shots[-1].end - shots[last].end) >= SHORTEST_SCENE:
            starts.append(shots[last].end)
    return [Span(start, end) for start, end in pairwise([*starts, shots[-1].end])]


def _exchanges(shots: Sequence[Shot]) -> list[tuple[int, int]]:
    """The first and last shot of each run that interleaved threads hold together."""
    latest: dict[int, int] = {}
    runs: list[tuple[int, int]] = []
    for index, shot in enumerate(shots):
        first = latest.get(shot.thread)
        latest[shot.thread] = index
        if first is not None and index - first <= LONGEST_ABSENCE:
            while runs and runs[-1][1] >= first:
                first = min(first, runs.pop()[0])
            runs.append((first, index))
    return runs
