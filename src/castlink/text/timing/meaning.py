"""Evidence from meaning, for subtitles in another language than the script."""

from collections.abc import Sequence

import numpy as np

from castlink.learn.monotone import Floats, Indices
from castlink.text.timing.encoder import Vectors
from castlink.text.timing.phrases import Phrase
from castlink.text.timing.pieces import Piece
from castlink.text.timing.words import asks

# A score is a cosine in units of its spread over the whole script, since a short "Yes." is like many sentences.
EVEN = 1.8  # the score at which a translation is as likely as not
SLOPE = 2.0  # log likelihood ratio for each unit of score
LEAST, MOST = -2.0, 9.0  # A subtitle may keep only a scrap of its sentence, and no one line may force a jump.
TRUST = (0.0, 5.0), (0.6, 0.97)  # log likelihood ratios, and how often a match with each is right
# The form of a sentence outlasts translation (Gale and Church 1993), even where the model knows a language poorly.
BOTH_ASK, ONE_ASKS, NEITHER_ASKS = 1.2, -1.0, 0.15  # log likelihood ratios
LENGTH_SLOPE, EVEN_LENGTH, FARTHEST_LENGTH = 2.0, 0.4, 1.2  # for the difference of the logarithms of two lengths
TYPICAL_SPREAD = 0.12
FEW = 10  # vectors, below which their mean and spread say little


class Meaning:
    """A step is a piece of the subtitles."""

    block_size = 6

    def __init__(self, pieces: Sequence[Piece], sentences: Sequence[str], vectors: Vectors) -> None:
        """`vectors` are those of the pieces, then those of the sentences."""
        said, written = vectors[: len(pieces)], vectors[len(pieces) :]
        self.said_asks, self.said_lengths = _forms([piece.text for piece in pieces])
        self.written_asks, self.written_lengths = _forms(sentences)
        self.breaks = np.array([piece.breaks[0] for piece in pieces], np.intp)
        self.words = np.array([len(piece.breaks) for piece in pieces], np.intp)
        self.said, self.written = _centre(said), _centre(written)
        squares = (self.said @ (self.written.T @ self.written) * self.said).sum(axis=1)
        self.spread = np.sqrt((squares + FEW * TYPICAL_SPREAD**2) / (len(written) + FEW))
        # A ratio of likelihoods averages one over unrelated pairs. Where a piece is like many sentences, it would not.
        everything = np.arange(len(written))
        self.excess = np.ones(len(said))
        for first in range(0, len(said), 256):
            steps = slice(first, first + 256)
            ratios = np.minimum(self._alike(steps, everything), max(len(written), FEW) / FEW)
            self.excess[steps] = np.maximum(ratios.mean(axis=1), 1.0)

    def seeds(self, steps: slice, count: int) -> list[int]:
        scores = self._scores(steps, self.written)
        return scores.argmax(axis=1)[np.argsort(-scores.max(axis=1))[:count]].tolist()

    def ratios(self, steps: slice, sentences: Indices) -> Floats:
        asking = self.said_asks[steps, None] + self.written_asks[sentences]
        apart = np.abs(self.said_lengths[steps, None] - self.written_lengths[sentences]).clip(max=FARTHEST_LENGTH)
        form = np.take((NEITHER_ASKS, ONE_ASKS, BOTH_ASK), asking) + LENGTH_SLOPE * (EVEN_LENGTH - apart)
        return self._alike(steps, sentences) * np.exp(form)

    def _alike(self, steps: slice, sentences: Indices) -> Floats:
        logs = np.clip(SLOPE * (self._scores(steps, self.written[sentences]) - EVEN), LEAST, MOST)
        return np.exp(logs) / self.excess[steps, None]

    def _scores(self, steps: slice, written: Vectors) -> Floats:
        return self.said[steps] @ written.T / self.spread[steps, None]


def temper(phrase: Phrase) -> Phrase:
    """The chain is too sure of a place that only the order of the lines suggests: translators merge and drop lines."""
    return phrase.trusted(float(np.interp(phrase.support, *TRUST)))


def _forms(texts: Sequence[str]) -> tuple[Indices, Floats]:
    """Whether each text asks, and the logarithm of its length beside the others'."""
    lengths = np.log([len(text.strip()) + 3 for text in texts])
    return np.array(list(map(asks, texts)), np.intp), lengths - lengths.mean()


def _centre(vectors: Vectors) -> Vectors:
    """Without what all of a text's sentences share. In a language that the model knows poorly, that is most of each."""
    centred = vectors - vectors.sum(axis=0) / (len(vectors) + FEW)
    return centred / np.linalg.norm(centred, axis=1, keepdims=True)
