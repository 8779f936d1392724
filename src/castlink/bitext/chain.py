"""The hidden Markov model of alignment (Vogel, Ney and Tillmann 1996): forward-backward and Viterbi.

The *emitted* sentence is read from left to right. Each of its words either jumps to a word of the *given* sentence,
or comes from NULL and leaves the position where it was (Och and Ney 2003). Position 0 is the start, and a last jump
goes to the end. Jumps of -6 to +8 have a weight each; one more weight is shared evenly among all positions, so that
a pair costs time by the product of its lengths and no more.

Direction 0, forward, emits the target given the source; direction 1, reverse, the source given the target.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from castlink.bitext.corpus import Corpus, Floats, Integers
from castlink.bitext.lanes import LANES
from castlink.bitext.trellis import FAR, N_JUMPS, STAY, best_path, forward_backward


class Jumps(NamedTuple):
    """One language's jump weights, and where the tokens of a batch find theirs."""

    weights: Floats  # (3, n_rows, N_JUMPS)
    rows: Integers  # (n_tokens,) int32


def first_jumps(far: float) -> Floats:
    """A distribution to start from, which favours the next word."""
    near = np.exp(-0.5 * np.abs(np.arange(FAR) - STAY - 1))
    return np.append((1 - far) * near / near.sum(), far).astype(np.float32)


@dataclass(frozen=True, eq=False)
class Chain:
    """One direction's HMM on a batch."""

    batch: Corpus
    direction: int
    emission: Floats  # over cells
    null: Floats  # over emitted tokens
    given: Jumps
    emitted: Jumps

    def infer(self, counts: tuple[Floats, Floats] | None = None) -> tuple[Floats, np.ndarray]:
        """Each cell's posterior, and each pair's log likelihood.

        Expected jumps are added to `counts`: the given language's and the emitted one's, shaped as their weights.
        """
        posterior, log_likelihood = np.empty_like(self.emission), np.zeros(len(self.batch))
        tallies = counts or (self.given.weights, self.emitted.weights)  # The weights only stand in, unread.
        scratch = _scratch(self.batch, self.direction)
        forward_backward(*self._arguments(), counts is not None, *tallies, scratch, posterior, log_likelihood)
        return posterior, log_likelihood

    def viterbi(self) -> Floats:
        """One in the cells of the likeliest alignment, and zero elsewhere."""
        chosen = np.zeros_like(self.emission)
        best_path(*self._arguments(), chosen)
        return chosen

    def select(self, kept: np.ndarray) -> "Chain":
        """The pairs for which `kept` is true."""
        given, emitted = (kept.repeat(self.batch.sides[n].lengths) for n in (self.direction, 1 - self.direction))
        return Chain(
            self.batch.select(kept),
            self.direction,
            self.emission[kept.repeat(np.diff(self.batch.cell_starts))],
            self.null[emitted],
            Jumps(self.given.weights, self.given.rows[given]),
            Jumps(self.emitted.weights, self.emitted.rows[emitted]),
        )

    def _arguments(self) -> tuple:
        return self.batch.layout, self.direction, self.emission, self.null, *self.given, *self.emitted


def _scratch(batch: Corpus, direction: int) -> Floats:
    """Room for the largest pair's rows, starting on a vector's boundary."""
    n_given, n_emitted = batch.sides[direction].lengths, batch.sides[1 - direction].lengths
    size = ((n_given + 3 * LANES) * (3 * n_emitted + 2 * N_JUMPS + 12)).max(initial=0)
    room = np.empty(size + LANES, np.float32)
    return room[-(room.ctypes.data // room.itemsize) % LANES :]
