from itertools import product

import numpy as np
import pytest
from scipy.special import logsumexp

from castlink.pose import crf
from castlink.pose.perceptron import Perceptron


def random_tree(random):
    parents = [-1, *(random.integers(node) for node in range(1, 6))]
    sizes = random.integers(1, 4, 6)
    return parents, sizes, [random.normal(0, 1, (3, sizes[parents[n]], sizes[n])) for n in range(1, 6)]


def enumerated(parents, sizes, tables):
    scores = np.empty(sizes)
    for states in product(*map(range, sizes)):
        scores[states] = sum(table[states[parents[n]], states[n]] for n, table in enumerate(tables, 1))
    return scores


@pytest.mark.parametrize("seed", range(8))
def test_inference_agrees_with_enumeration(seed):
    random = np.random.default_rng(seed)
    parents, sizes, features = random_tree(random)
    tables = crf.scores(features, random.normal(0, 2, (5, 3)))
    scores, posterior = enumerated(parents, sizes, tables), crf.infer(parents, tables)
    chances = np.exp(scores - logsumexp(scores))
    assert posterior.log_partition == pytest.approx(logsumexp(scores))
    for node in range(6):
        assert posterior.marginals[node] == pytest.approx(np.einsum(chances, range(6), [node]))
    for node in range(1, 6):
        assert posterior.pair(node) == pytest.approx(np.einsum(chances, range(6), [parents[node], node]))


def test_huge_scores_neither_overflow_nor_vanish():
    parents, _, features = random_tree(random := np.random.default_rng(1))
    posterior = crf.infer(parents, crf.scores(features, random.normal(0, 1e4, (5, 3))))
    assert [marginal.sum() for marginal in posterior.marginals] == pytest.approx([1] * 6)


def differences(function, array):
    slopes = np.empty_like(array)
    for index in np.ndindex(array.shape):
        array[index] += 1e-6
        above = function()
        array[index] -= 1e-6
        slopes[index] = (above - function()) / 1e-6
    return slopes


def test_the_gradient_is_that_of_the_enumerated_likelihood():
    parents, sizes, features = random_tree(random := np.random.default_rng(2))
    weights, states = random.normal(size=(5, 3)), tuple(random.integers(sizes))

    def likelihood():
        scores = enumerated(parents, sizes, crf.scores(features, weights))
        return scores[states] - logsumexp(scores)

    gradient = crf.likelihood_gradient(parents, features, weights, states)
    assert gradient == pytest.approx(differences(likelihood, weights), abs=1e-4)


def test_backpropagation_agrees_with_differences():
    random = np.random.default_rng(0)
    layers = [random.normal(size=shape) for shape in [(4, 5), (5, 3), (3, 2), 5, 3, 2]]
    perceptron, inputs = Perceptron(layers[:3], layers[3:]), random.normal(size=(6, 4))
    for gradient, layer in zip(perceptron.gradients((inputs, lambda outputs: 2 * outputs)), layers, strict=True):
        assert gradient == pytest.approx(differences(lambda: (perceptron(inputs) ** 2).sum() / 6, layer), abs=1e-3)
