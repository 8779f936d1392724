"""Logistic regression over hashed features, for tags and for relations, learned from uncertain projected labels."""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import softmax

from castlink.bitext.corpus import Floats, Integers
from castlink.learn.descent import Adam

N_STEPS = 40
RATE = 0.3
REGULARISATION = 2.0


class Labeller(NamedTuple):
    known: Integers  # the features seen in training, in rising order
    weights: Floats  # (n_known, n_labels)

    def probabilities(self, features: Integers) -> Floats:
        """(n_items, n_labels), for (n_features, n_items) features."""
        return softmax(_design(self.known, features) @ self.weights, axis=1)


def fit_labeller(features: Integers, votes: np.ndarray) -> Labeller:
    """`votes` is (n_items, n_labels); an item counts as much as its votes add up to."""
    known, votes = np.unique(features), votes.astype(np.float32)
    design, weights = _design(known, features), np.zeros((len(known), votes.shape[1]), np.float32)
    descent, totals = Adam(weights, RATE, N_STEPS), votes.sum(axis=1, keepdims=True)
    for _ in range(N_STEPS):
        descent.step(design.T @ (totals * softmax(design @ weights, axis=1) - votes) + REGULARISATION * weights)
    return Labeller(known, weights)


def _design(known: Integers, features: Integers) -> sparse.csr_array:
    flat = features.T.ravel()
    columns = known.searchsorted(flat).clip(max=len(known) - 1)
    entries = (known[columns] == flat).astype(np.float32), columns, np.arange(0, len(flat) + 1, len(features))
    return sparse.csr_array(entries, shape=(features.shape[1], len(known)))
