"""Naming clusters together: the marginals of a model in which two clusters pay for sharing a name."""

import numpy as np
from scipy.optimize import linear_sum_assignment

from castlink.naming.episode import Matrix
from castlink.naming.trust import softmax

CHAINS = 48
SWEEPS = 3


def name_marginals(scores: Matrix, sharing: Matrix) -> Matrix:
    """P(cluster k has name p), where a naming's log-odds are its `scores` (k, n_names + 1) plus `sharing` (k, k) for
    each two clusters with one name. Any number may be NULL, the last column, for free.

    Gibbs sampling alone cannot swap two names, so each chain starts from a best one-to-one matching of perturbed
    scores (Papandreou and Yuille 2011).
    """
    n_clusters, null = len(scores), scores.shape[1] - 1
    random, chains = np.random.default_rng(0), np.arange(CHAINS)[:, None]
    names = np.empty((CHAINS, n_clusters), dtype=int)
    for chain, noisy in enumerate(scores + random.gumbel(size=(CHAINS, *scores.shape))):
        options = np.hstack([noisy[:, :null], np.repeat(noisy[:, null:], n_clusters, axis=1)])
        names[chain] = np.minimum(linear_sum_assignment(options, maximize=True)[1], null)

    marginals = np.zeros_like(scores)
    sharing = sharing * (1 - np.eye(n_clusters))
    for sweep in range(SWEEPS):
        for cluster in range(n_clusters):
            cells, weights = (chains * (null + 1) + names).ravel(), np.tile(sharing[cluster], CHAINS)
            odds = np.bincount(cells, weights, CHAINS * (null + 1)).reshape(CHAINS, -1).astype(float, copy=False)
            odds[:, null] = 0
            odds += scores[cluster]
            names[:, cluster] = (odds + random.gumbel(size=odds.shape)).argmax(axis=1)
            if sweep:
                marginals[cluster] += softmax(odds).mean(axis=0) / (SWEEPS - 1)
    return marginals
