"""Posteriors of a hidden Markov chain with far more states than can matter at any one step.

In aligning two long sequences, a state is a place in one and a step is an item of the other. The steps are taken in
blocks, each with a few live states: those that the chain proposes, given the states that lead so far. So time and
memory grow with the number of steps alone, and the path can still jump to any place that is proposed.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Indices = NDArray[np.intp]

RESCALE_EVERY = 5  # steps; so each may scale the weights by 1e±30 and leave a product of both passes in range


class Chain(Protocol):
    def propose(self, steps: slice, states: Indices, belief: Floats) -> Indices:
        """The live states of a block, ascending, given the last block's and their probability. Both begin empty."""

    def transitions(self, steps: slice, states: Indices) -> Sequence[Floats]:
        """For each step, the weights (from, to) of the moves into it."""

    def likelihoods(self, steps: slice, states: Indices) -> Floats:
        """Positive weights of shape (n_steps, n_states)."""


@dataclass(frozen=True, slots=True, eq=False)
class Block:
    steps: slice
    states: Indices
    likelihoods: Floats  # (n_steps, n_states)
    posterior: Floats  # (n_steps, n_states)


def smooth(chain: Chain, n_steps: int, block_size: int) -> Iterator[Block]:
    """Forward-backward with scaling (Rabiner 1989, section V.A), from a uniform start. The last block comes first."""
    states, belief = np.empty(0, np.intp), np.empty(0)
    passed = []
    for first in range(0, n_steps, block_size):
        steps = slice(first, min(first + block_size, n_steps))
        live = chain.propose(steps, states, belief)
        belief = _carry(belief, states, live) if first else np.ones(len(live))
        states = live
        likelihoods = chain.likelihoods(steps, states)
        forward = np.empty_like(likelihoods)
        for row, moves in enumerate(chain.transitions(steps, states)):
            forward[row] = belief = belief.dot(moves) * likelihoods[row]
            if not row % RESCALE_EVERY:
                belief /= belief.sum()
        belief /= belief.sum()
        passed.append((steps, states, likelihoods, forward))

    future = np.ones(len(states))
    while passed:
        steps, live, likelihoods, joint = passed.pop()
        future, states = _carry(future, states, live), live
        # The transitions are asked for again, since keeping them all would take many times the memory.
        for row, moves in reversed(list(enumerate(chain.transitions(steps, states)))):
            joint[row] *= future
            future = moves.dot(future * likelihoods[row])
            if not row % RESCALE_EVERY:
                future /= future.sum()
        yield Block(steps, states, likelihoods, joint / joint.sum(axis=1, keepdims=True))


def _carry(values: Floats, old: Indices, new: Indices) -> Floats:
    """The values of the states that two blocks share, and zero for the rest."""
    places = np.searchsorted(old, new).clip(max=len(old) - 1)
    return np.where(old[places] == new, values[places], 0.0)
