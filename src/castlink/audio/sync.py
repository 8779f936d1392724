"""Moving subtitles into step: one speed for the whole file, and an offset for each part between breaks.

Every change has a cost, minus the log of its prior probability, which the evidence from `Fit` must pay for.
"""

import logging
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from castlink.audio.fit import REACH, Fit, speaking_time
from castlink.audio.speech_fit import SpeechFit
from castlink.dialogue import Cue
from castlink.footage import Footage
from castlink.sound import SPEECH_RATE, Speech
from castlink.span import Span

log = logging.getLogger(__name__)

FILM = 24000 / 1001
# The cost of each factor on the subtitles' times. A conversion made the wrong way round leaves the square.
SCALES = {1.0: 0.0} | {
    ratio**sign: cost
    for ratio, cost in ((25 / FILM, 2.0), (25 / 24, 3.0), (24 / FILM, 3.0), ((25 / FILM) ** 2, 5.0))
    for sign in (1, -1)
}
SHIFT_COST = 3.0
OVERLAP_COST = 8.0  # for a break that lays cues over earlier ones, as when the video lacks a scene
DROWNING_COST = 3.0  # to begin a run of cues that cannot be made out
OVERLAP_ALLOWED = 0.5  # seconds
LEAST_EVIDENCE = 2.0  # beyond all costs
MOST_TOLD = 6  # changes, in the warning
FEWEST_CUES = 4
ENOUGH_TO_DOUBT = 40  # cues


@dataclass(frozen=True, slots=True, eq=False)
class _Timing:
    scale: float
    offsets: NDArray[np.float64]  # for each spoken cue, added after scaling
    score: float  # evidence less costs


def synchronise(cues: Sequence[Cue], speech: Speech | Footage) -> list[Cue]:
    """Undo an offset, frame-rate drift and jumps at breaks. Cues in sync, or beyond judging, come back as they are.

    With no sound, the footage's mouths and cuts stand in for the speech.
    """
    spoken = sorted((cue for cue in cues if cue.end > cue.start and speaking_time(cue)), key=lambda cue: cue.start)
    if len(spoken) < FEWEST_CUES or not (fit := _fit(spoken, speech)):
        return list(cues)
    timings = [_best_timing(fit, 1.0)]
    if np.abs(timings[0].offsets).max() <= fit.in_step and timings[0].score > fit.clear * len(spoken):
        return list(cues)
    timings += [_best_timing(fit, scale) for scale in SCALES if scale != 1]
    best = max(timings, key=lambda timing: timing.score)

    heard = fit.is_recorded()
    unrelated = fit.outside * np.count_nonzero(~heard)  # what cues would score that have nothing to do with the sound
    if best.score < unrelated + LEAST_EVIDENCE:
        if np.count_nonzero(heard) >= ENOUGH_TO_DOUBT:
            log.warning("the subtitles do not follow the %s at any offset, so their times stay as they are", fit.source)
        return list(cues)
    return _apply(best, fit, cues)


def _fit(cues: Sequence[Cue], recording: Speech | Footage) -> Fit | None:
    """None if the recording is empty."""
    if isinstance(recording, Speech):
        return SpeechFit(cues, recording) if len(recording) else None
    # Memory grows with the time that is laid out, and a tracks file may hold any number as a time.
    reachable = Span(min(SCALES) * cues[0].start - 2 * REACH, max(SCALES) * cues[-1].end + 2 * REACH)
    seen = [part for track in recording.tracks if (part := track.span & reachable)]
    if not any(part.duration > 1 / SPEECH_RATE for part in seen):
        return None
    from castlink.audio.picture_fit import PictureFit  # It brings SciPy, which sound does without.

    return PictureFit(cues, recording, Span(seen[0].start, max(part.end for part in seen)))


def _best_timing(fit: Fit, scale: float) -> _Timing:
    """Viterbi's algorithm over offsets: each cue keeps the last one's, or pays for a break."""
    count, step = len(fit.offsets), fit.offsets[1] - fit.offsets[0]
    shift_costs = (SHIFT_COST * (fit.offsets != 0) + np.log1p(np.abs(fit.offsets))).astype(np.float32)
    # A break costs a shift and the choice of its place, likelier in a long gap.
    # One may move a cue back through the gap before it, `room` steps.
    gaps = fit.gaps[1:].clip(0, 2 * REACH) * scale
    break_costs = np.log((1 + gaps).sum() / (1 + gaps))
    room = np.minimum((gaps + OVERLAP_ALLOWED) / step, count - 1).astype(int)
    resume_costs = shift_costs.clip(min=SHIFT_COST)  # After a break, an offset of zero is no likelier than another.
    trust = np.float32(fit.trust) * ((fit.offsets == 0) & (scale == 1))

    rows = fit.scores(scale)
    totals = next(rows) + trust - shift_costs
    drowned = -shift_costs - DROWNING_COST
    trail = []
    for scores, cost, steps in zip(rows, break_costs, room, strict=True):
        records = np.maximum.accumulate(totals)
        before_break = np.concatenate([records[steps:], np.full(steps, records[-1])])
        overlaps = before_break < records[-1] - OVERLAP_COST
        after_break = np.maximum(before_break, records[-1] - OVERLAP_COST) - resume_costs - np.float32(cost)
        broke = after_break > totals
        trail.append(np.packbits([broke, overlaps, totals == records], axis=1))
        # Misfits come in runs, under music or in whispers. Such a run costs little, or cues would move to flee it.
        drowned = np.maximum(drowned, totals - DROWNING_COST)
        drowned[broke] = -np.inf
        drowned += np.where(scores == fit.outside, scores, np.float32(fit.drowned))
        totals = np.maximum(np.maximum(totals, after_break) + scores + trust, drowned)

    path = [int(totals.argmax())]
    for bits, steps in zip(reversed(trail), room[::-1], strict=True):
        broke, overlaps, is_record = np.unpackbits(bits, axis=1, count=count)
        state = path[-1]
        if broke[state]:
            state = int(np.flatnonzero(is_record[: None if overlaps[state] else state + steps + 1])[-1])
        path.append(state)
    return _Timing(scale, fit.offsets[path[::-1]], float(totals.max()) - SCALES[scale])


def _apply(timing: _Timing, fit: Fit, cues: Sequence[Cue]) -> list[Cue]:
    edges = np.r_[0, np.flatnonzero(np.diff(timing.offsets)) + 1, len(fit.starts)]
    moves = np.abs(fit.starts * (timing.scale - 1) + timing.offsets)
    parts = [
        (timing.scale, float(timing.offsets[first])) if moves[first:last].max() > fit.in_step else (1.0, 0.0)
        for first, last in pairwise(edges)
    ]
    if set(parts) == {(1.0, 0.0)}:
        return list(cues)

    # Unspoken cues in the gap at a break go with the nearer side.
    breaks = fit.starts[edges[1:-1]] - fit.gaps[edges[1:-1]].clip(min=0) / 2
    moved = []
    for cue in cues:
        scale, offset = parts[np.searchsorted(breaks, cue.start, side="right")]
        start, end = (round(time * scale + offset, 3) for time in (cue.start, cue.end))
        if (scale, offset) == (1.0, 0.0):
            moved.append(cue)
        elif end > 0:
            moved.append(replace(cue, start=max(start, 0.0), end=end))
    offsets = [offset for _, offset in parts]
    changes = _describe(timing.scale, offsets, fit.starts[edges[:-1]], len(cues) - len(moved))
    log.warning("the subtitles were out of step with the %s, so their times were %s", fit.source, changes)
    return sorted(moved, key=lambda cue: cue.start)


def _describe(scale: float, offsets: Sequence[float], starts: NDArray[np.float64], lost: int) -> str:
    changes = [] if scale == 1 else [f"multiplied by {scale:.4f} for another frame rate"]
    for previous, offset, start in zip([0.0, *offsets], offsets, starts, strict=False):
        if abs(offset - previous) > 0.05:
            place = f" from {int(start // 60)}:{int(start % 60):02} on" if start > starts[0] else ""
            changes.append(f"moved by {offset:+.1f} s{place}")
    left_out = f"; {lost} cues fall before the start and are left out" if lost else ""
    if len(changes) > MOST_TOLD:
        changes[MOST_TOLD - 2 : -1] = [f"{len(changes) - MOST_TOLD + 1} times more"]
    return ", ".join(changes) + left_out
