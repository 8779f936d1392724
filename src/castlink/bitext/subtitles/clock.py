"""Putting one subtitle file on another's clock: a speed for the whole file, and an offset that drifts or jumps."""

from typing import NamedTuple

import numpy as np

FILM = 24000 / 1001
SPEEDS = (1.0, 25 / FILM, FILM / 25, 25 / 24, 24 / 25)  # The drift absorbs 24 against 23.976.
TICK = 0.2  # seconds
REACH = 4500  # ticks either way from the offset between the two files' first sentences
JITTER = 0.3  # seconds between two subtitlers' times for one event
UNMATCHED = 0.35  # the share of starts and ends that the other file lacks
# Minus the log of each change's prior probability.
SPEED_COST, DRIFT_COST, JUMP_COST = 3.0, 3.0, 16.0


class Retimed(NamedTuple):
    times: np.ndarray  # (n_sentences, 2)
    evidence: float  # the log odds, against files that have nothing to do with each other


def retime(times: np.ndarray, reference: np.ndarray) -> Retimed:
    """Move `times` to where they best meet those of `reference`. Both hold starts and ends, in order of start."""
    return max((_follow(times, speed, reference) for speed in SPEEDS), key=lambda retimed: retimed.evidence)


def _follow(times: np.ndarray, speed: float, reference: np.ndarray) -> Retimed:
    """Viterbi's algorithm over offsets."""
    ticks = np.round((times - times[0, 0]) * speed / TICK).astype(int).clip(0)
    grid = reference[0, 0] + TICK * np.arange(-REACH, ticks.max() + REACH + 1)
    fits = [_fit(grid, np.sort(events)) for events in reference.T]
    offsets = grid[: 2 * REACH + 1] - speed * times[0, 0]
    totals = -np.log1p(np.abs(offsets)) - SPEED_COST * (speed != 1)
    trail = []
    for start, end in ticks:
        padded = np.pad(totals - DRIFT_COST, 1, constant_values=-np.inf)
        best = np.maximum(np.maximum(totals, totals.max() - JUMP_COST), np.maximum(padded[:-2], padded[2:]))
        trail.append((totals.argmax(), np.packbits([best == totals, best == padded[:-2], best == padded[2:]], axis=1)))
        totals = best + fits[0][start : start + len(best)] + fits[1][end : end + len(best)]
    path = [totals.argmax()]
    for leader, bits in trail[:0:-1]:
        state = path[-1]
        stayed, rose, fell = bits[:, state // 8] >> (7 - state % 8) & 1
        path.append(state if stayed else state - 1 if rose else state + 1 if fell else leader)
    return Retimed(times * speed + offsets[path[::-1], None], totals.max())


def _fit(grid: np.ndarray, events: np.ndarray) -> np.ndarray:
    """How much likelier a time on the `grid` is for a counterpart of one of `events` than by chance, as a log."""
    after = events.searchsorted(grid)
    nearest = np.minimum(*(np.abs(events.take(places, mode="clip") - grid) for places in (after, after - 1)))
    spacing = max(np.median(np.diff(events)), 1) if len(events) > 1 else 1
    return np.log(UNMATCHED + (1 - UNMATCHED) * spacing * np.exp(-nearest / JITTER) / (2 * JITTER))
