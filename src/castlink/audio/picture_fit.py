"""Where there is no sound: a cue fits where mouths move during it and rest beside it, and where it ends at a cut.

Editors cut between lines, and subtitlers end a cue on the cut.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import uniform_filter1d

from castlink.audio.fit import Fit, Placing, Scores, Signal, blurred
from castlink.dialogue import Cue
from castlink.footage import Footage
from castlink.sound import SPEECH_RATE
from castlink.span import Span

MOVING_WEIGHT, RESTING_WEIGHT = 1.0, 2.2  # nats a second, from the stillest mouth to the busiest
CUT_AT_START, CUT_AT_END = 0.5, 0.8  # seconds of chance that a cut is worth
START_LAG, END_LAG = 0.1, -0.06  # seconds from the cut
JITTER_FRAMES = (10, 4)
USUAL = 20.0  # seconds over which a scene's usual motion is measured


class PictureFit(Fit):
    source = "picture"
    in_step = 0.8
    trust = 0.12
    clear = 0.15
    unrecorded = -0.2
    drowned = -0.08

    def __init__(self, cues: Sequence[Cue], footage: Footage, recorded: Span) -> None:
        super().__init__(cues, recorded)
        times = self._recorded.start + np.arange(self._length) / SPEECH_RATE
        self._motion = Signal(_mouth_motion(footage, times), self._step, summed=True)
        cuts = np.zeros(len(times) + 1)
        # A tracks file has no shots, but most tracks begin and end with one.
        shots = footage.shots or [track.span for track in footage.tracks]
        for edges in ([shot.start for shot in shots], [shot.end for shot in shots]):
            cuts[times.searchsorted(edges)] += SPEECH_RATE / 2
        self._starts, self._ends = (
            Signal(blurred(1 + worth * cuts[:-1], max(jitter, self._step / 2)), self._step)
            for worth, jitter in zip((CUT_AT_START, CUT_AT_END), JITTER_FRAMES, strict=True)
        )

    def _match(self, cue: int, placing: Placing) -> Scores:
        within, beside = self._motion.within_and_beside(placing)
        cuts = self._starts.at(placing, -START_LAG) + self._ends.at(placing, placing.duration - END_LAG)
        return (MOVING_WEIGHT * within - RESTING_WEIGHT * beside + cuts).astype(np.float32)


def _mouth_motion(footage: Footage, times: NDArray[np.float64]) -> NDArray[np.float64]:
    """The rank of the busiest mouth's motion, less what is usual around that time; zero where none is seen."""
    mouths = [
        (track.times[known], np.abs(track.mouth[known]))
        for track in footage.tracks
        if track.mouth is not None and (known := np.isfinite(track.mouth)).any()
    ]
    measured = np.sort(np.concatenate([[], *(motion for _, motion in mouths)]))
    busiest = np.full(len(times), np.nan)
    for moments, motion in mouths:
        seen = slice(*times.searchsorted(moments[[0, -1]]))
        ranks = measured.searchsorted(motion) / len(measured)
        busiest[seen] = np.fmax(busiest[seen], np.interp(times[seen], moments, ranks))
    both = np.stack([np.nan_to_num(busiest), np.isfinite(busiest)])
    total, share = uniform_filter1d(both, round(USUAL * SPEECH_RATE), mode="constant")
    return np.nan_to_num(busiest - total / np.maximum(share, 1e-6))
