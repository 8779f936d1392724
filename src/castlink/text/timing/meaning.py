"""Evidence from meaning, for subtitles in another language than the script."""

from collections.abc import Sequence

import numpy as np

from castlink.learn.monotone import Floats, Indices
from castlink.text.timing.encoder import Vectors
from castlink.text.timing.pieces import Piece

# Similarities are standard scores among those of the same piece, since a short "Yes." is like many sentences.
EVEN = 1.8  # the score at which a translation is as likely as not
SLOPE = 3.0  # log likelihood ratio for each unit of score
LEAST, MOST = -2.5, 9.0  # a subtitle may keep only a scrap of its sentence; and no one line may force a jump
LEAST_SPREAD, TYPICAL = 0.1, 0.2  # of cosines, for a script too short to measure them on
FEW_SENTENCES = 20


class Meaning:
    """A step is a piece of the subtitles."""

    block_size = 6

    def __init__(self, pieces: Sequence[Piece], said: Vectors, written: Vectors) -> None:
        self.breaks = np.array([piece.breaks[0] for piece in pieces], np.intp)
        self.words = np.array([len(piece.breaks) for piece in pieces], np.intp)
        self.said, self.written = said, written
        centre = written.mean(axis=0)
        share = len(written) / (len(written) + FEW_SENTENCES)
        self.usual = share * (said @ centre) + (1 - share) * TYPICAL
        variance = np.square(said @ np.linalg.qr(written - centre, mode="r").T).sum(axis=1) / len(written)
        self.spread = np.maximum(np.sqrt(share * variance), LEAST_SPREAD)

    def seeds(self, steps: slice, count: int) -> list[int]:
        scores = self._scores(steps, self.written)
        return scores.argmax(axis=1)[np.argsort(-scores.max(axis=1))[:count]].tolist()

    def ratios(self, steps: slice, sentences: Indices) -> Floats:
        return np.exp(np.clip(SLOPE * (self._scores(steps, self.written[sentences]) - EVEN), LEAST, MOST))

    def _scores(self, steps: slice, written: Vectors) -> Floats:
        return (self.said[steps] @ written.T - self.usual[steps, None]) / self.spread[steps, None]
