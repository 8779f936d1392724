"""Haghighi and Klein's entity-centred model (2010), with the cast as its entities, learnt from the script by EM.

Each mention picks an antecedent by a log-linear prior, or a new entity; the entity then emits the mention's head word.
Names need no resolving, yet they teach the prior which places in a text tend to be taken up again.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import log_softmax

from castlink.mentions import Mentions
from castlink.naming.coreference.discourse import Discourse, Resolution
from castlink.naming.coreference.pairs import Pairs, discourse_features

# Chosen on the development screenplays, where more of either does worse.
_BACK, _ROUNDS = 4, 2
_RIDGE = 1.0
_SMOOTHING = 0.1  # the Dirichlet prior on each entity's words
_SPELT = 5.0  # prior counts for the words of an entity's own cast name


class EntityModel:
    """The video is not heard."""

    def __init__(self, mentions: Mentions) -> None:
        self._text = text = Discourse(mentions)
        self._nodes = text.of_mention
        self._pairs = pairs = Pairs(text, self._nodes, _BACK)
        features = discourse_features(pairs)
        del features["same head"]  # words are emitted after the choice, so the prior cannot see them
        # The option after the antecedents is a new entity, which has no features.
        self._features = np.pad(pairs.stack(features), ((0, 0), (0, 1), (0, 0)))
        self._first_weights = np.array([-1.0 if name == "log rank" else 0.0 for name in features])
        self._barred = np.pad(np.where(pairs.possible, 0, -np.inf), ((0, 0), (0, 1)))
        self._resolution = self._learn()

    def solve(self, pull: NDArray[np.float64] | None = None) -> Resolution:
        return self._resolution

    def _learn(self) -> Resolution:
        text = self._text
        names = text.one_hot(text.settled)
        # As in the original, the first round prefers the nearest antecedent.
        weights = self._first_weights
        cost = 0.0
        for _ in range(_ROUNDS if len(self._nodes) else 0):
            links, cost = self._expect(names, weights, self._emissions(names))
            weights = minimize(self._loss, weights, args=(links,), jac=True, method="L-BFGS-B").x
        return Resolution(names[self._nodes], cost)

    def _emissions(self, names: NDArray[np.float64]) -> NDArray[np.float64]:
        """P(head word | entity) for each mention. A name is emitted only by its bearer, a pronoun by its gender."""
        text, nodes = self._text, self._nodes
        is_nominal = (text.settled[nodes] < 0) & ~text.is_pronoun[nodes]
        nominals = nodes[is_nominal]
        heads = np.unique(text.head[nominals], return_inverse=True)[1]
        counts = np.full((heads.max(initial=0) + 1, text.null + 1), _SMOOTHING)
        np.add.at(counts, heads, names[nominals] + _SPELT * text.one_hot(text.label[nominals]))
        emissions = np.where(text.settled[nodes, None] < 0, text.allowed(nodes), text.one_hot(text.settled[nodes]))
        emissions[is_nominal] *= (counts / counts.sum(axis=0))[heads]
        return emissions

    def _expect(self, names: NDArray, weights: NDArray, emissions: NDArray) -> tuple[NDArray[np.float64], float]:
        """Update `names` from left to right; return the posterior over options and the negative log-likelihood."""
        links = np.exp(log_softmax(self._features @ weights + self._barred, axis=1))
        anybody = np.full(names.shape[1], 1 / names.shape[1])
        cost = 0.0
        for node, link, others, emission in zip(self._nodes, links, self._pairs.other, emissions, strict=True):
            joint = link[:, None] * np.vstack([names[others], anybody]) * emission
            total = joint.sum()
            names[node], link[:] = joint.sum(axis=0) / total, joint.sum(axis=1) / total
            cost -= np.log(total)
        return links, cost

    def _loss(self, weights: NDArray[np.float64], links: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        log_prior = log_softmax(self._features @ weights + self._barred, axis=1)
        gradient = np.einsum("mk,mkf->f", np.exp(log_prior) - links, self._features)
        fit = np.sum(links * np.where(links > 0, log_prior, 0))
        return float(_RIDGE * weights @ weights - fit), gradient + 2 * _RIDGE * weights
