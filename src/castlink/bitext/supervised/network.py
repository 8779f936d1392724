"""A small network that turns a cell's features into the log odds of a link.

What a feature means depends on the others: a linked neighbour matters only to a word that has no link itself. So
the matching model reads the features through these networks, each of which has one fold of the gold pairs held out.
"""

from typing import NamedTuple

import numpy as np

from castlink.bitext.corpus import Floats, Integers
from castlink.bitext.supervised.profiles import N_COMMON
from castlink.learn.descent import Adam, probability

N_FOLDS = 8
N_HIDDEN = 32
N_STEPS = 1500
BATCH = 128
RATE = 0.01
DECAY = 0.25
INPUT_DROPOUT = 0.3
HIDDEN_DROPOUT = 0.1
CLEARLY_NOT = -4.0  # log odds
CELLS_AT_ONCE = 512  # whose hidden units fit in the processor's cache


class Networks(NamedTuple):
    """Hidden units side by side, whose outputs add up."""

    weights: Floats  # (n_features, n_units)
    words: Floats  # (2, N_COMMON + 1, n_units): each unit's bias, by the source word and by the target word
    outputs: Floats  # (n_units,)

    def log_odds(self, features: Floats, ranks: list[Integers]) -> Floats:
        """The first network alone judges the cells that are clearly no links, which are most."""
        inputs = features.T
        result = N_FOLDS * self._sum(inputs, ranks, slice(len(self.outputs) // N_FOLDS))
        doubtful = np.flatnonzero(result > CLEARLY_NOT)
        for cells in np.split(doubtful, range(CELLS_AT_ONCE, len(doubtful), CELLS_AT_ONCE)):
            result[cells] = self._sum(inputs[cells], [own[cells] for own in ranks], slice(None))
        return result

    def _sum(self, inputs: Floats, ranks: list[Integers], units: slice) -> Floats:
        hidden = inputs @ self.weights[:, units]
        for n in (0, 1):
            hidden += self.words[n, :, units].take(ranks[n], 0)
        return np.maximum(hidden, 0, out=hidden) @ self.outputs[units]


def fit_networks(
    features: Floats, ranks: list[Integers], pairs: Integers, linked: np.ndarray, known: np.ndarray
) -> tuple[Networks, Floats]:
    """The mean of the networks, and each cell's log odds by the network that never saw its pair."""
    mean, scale = features.mean(axis=1), features.std(axis=1) + np.float32(0.05)
    inputs = np.column_stack(
        [(features.T - mean) / scale, *(np.eye(N_COMMON + 1, dtype=np.float32)[own] for own in ranks)]
    )
    rng, held_out, members = np.random.default_rng(0), np.zeros(len(pairs), np.float32), []
    folds = np.unique(pairs, return_inverse=True)[1] % N_FOLDS
    for fold in range(N_FOLDS):
        rows = np.flatnonzero(known & (folds != fold))
        hidden, outputs = _fit(inputs[rows], linked[rows].astype(np.float32), len(features), rng)
        held_out[folds == fold] = np.maximum(inputs[folds == fold] @ hidden, 0) @ outputs
        members.append((hidden, outputs / N_FOLDS))
    hidden, outputs = map(np.hstack, zip(*members, strict=True))
    weights, words = hidden[: len(features)] / scale[:, None], hidden[len(features) :].reshape(2, N_COMMON + 1, -1)
    words[0] -= mean @ weights
    return Networks(weights, words, outputs), held_out


def _fit(inputs: Floats, linked: Floats, n_dense: int, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """Logistic loss, with dropout and weight decay."""
    hidden = 0.05 * rng.standard_normal((inputs.shape[1], N_HIDDEN), np.float32)
    outputs = 0.1 * rng.standard_normal(N_HIDDEN, np.float32)
    descents = [Adam(weights, RATE, N_STEPS, DECAY) for weights in (hidden, outputs)]
    for _ in range(N_STEPS):
        rows = rng.integers(len(inputs), size=BATCH)
        batch = inputs[rows]
        batch[:, :n_dense] *= _dropout(rng, n_dense, INPUT_DROPOUT)
        sums = batch @ hidden
        gates = (sums > 0) * _dropout(rng, N_HIDDEN, HIDDEN_DROPOUT)
        units = sums * gates
        errors = (probability(units @ outputs) - linked[rows]) / BATCH
        descents[0].step(batch.T @ (errors[:, None] * outputs * gates))
        descents[1].step(errors @ units)
    return hidden, outputs


def _dropout(rng: np.random.Generator, width: int, share: float) -> Floats:
    return (rng.random((BATCH, width), np.float32) > share).astype(np.float32) / np.float32(1 - share)
