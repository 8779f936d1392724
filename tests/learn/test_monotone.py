from itertools import product

import numpy as np
import pytest

from castlink.learn.monotone import smooth

N_STATES, N_STEPS = 4, 6


class RandomChain:
    def __init__(self, live):
        rng = np.random.default_rng(0)
        self.moves, self.weights = rng.random((N_STEPS, N_STATES, N_STATES)), rng.random((N_STEPS, N_STATES))
        self.live = live

    def propose(self, steps, states, belief):
        return np.array(self.live(steps.start))

    def transitions(self, steps, states):
        return [moves[np.ix_(states, states)] for moves in self.moves[steps]]

    def likelihoods(self, steps, states):
        return self.weights[steps][:, states]


def enumerate_paths(chain, block_size):
    """A path's first state is the one before step 0. Both ends of each move must be live in the move's block."""
    marginals = np.zeros((N_STEPS, N_STATES))
    for path in product(range(N_STATES), repeat=N_STEPS + 1):
        moves = list(zip(range(N_STEPS), path, path[1:], strict=False))
        if all({old, new} <= set(chain.live(step - step % block_size)) for step, old, new in moves):
            weight = np.prod([chain.moves[step, old, new] * chain.weights[step, new] for step, old, new in moves])
            marginals[range(N_STEPS), path[1:]] += weight
    return marginals / marginals.sum(axis=1, keepdims=True)


@pytest.mark.parametrize(
    ("live", "block_size"),
    [(lambda _: [0, 1, 2, 3], 4), ({0: [0, 1, 2], 2: [1, 2, 3], 4: [0, 2, 3]}.get, 2)],
    ids=["all states", "changing states"],
)
def test_posteriors_equal_a_sum_over_all_paths(live, block_size):
    chain = RandomChain(live)
    found = np.zeros((N_STEPS, N_STATES))
    for block in smooth(chain, N_STEPS, block_size):
        found[block.steps, block.states] = block.posterior
    np.testing.assert_allclose(found, enumerate_paths(chain, block_size))
