"""Exact inference in a conditional random field on a tree, by passing sums of products up and down it.

Node 0 is the root, and each other node follows its parent. `tables[n - 1][i, j]` scores state i of node n's parent
with state j of node n, and the chance of a choice of states is proportional to exp(the sum of its scores).
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from castlink.pose.body import Floats

FLOOR = -45.0  # Scores further below a table's best are raised to this, so that no message is zero.


@dataclass(frozen=True, slots=True, eq=False)
class Posterior:
    log_partition: float
    marginals: list[Floats]  # for each node
    _factors: list[tuple[Floats, Floats, Floats]]  # for each edge: from above, its own, and from below

    def pair(self, node: int) -> Floats:
        """The joint marginal of a node's parent (rows) and the node (columns)."""
        above, own, below = self._factors[node - 1]
        return above[:, None] * own * below


def infer(parents: Sequence[int], tables: Sequence[Floats]) -> Posterior:
    peaks = [table.max() for table in tables]
    factors = [np.exp(np.maximum(t - peak, FLOOR)).astype(float) for t, peak in zip(tables, peaks, strict=True)]
    below = [np.ones(len(tables[0])), *(np.ones(table.shape[1]) for table in tables)]
    upward, log_partition = {}, float(sum(peaks))
    for node in range(len(tables), 0, -1):
        upward[node] = factors[node - 1] @ below[node]
        below[parents[node]] *= upward[node]
        total = below[parents[node]].sum()
        below[parents[node]] /= total
        log_partition += np.log(total)
    marginals, edges = [below[0]], []
    for node, factor in enumerate(factors, 1):
        above = marginals[parents[node]] / upward[node]
        marginals.append(above @ factor * below[node])
        edges.append((above, factor, below[node]))
    return Posterior(log_partition, marginals, edges)


def scores(features: Sequence[Floats], weights: Floats) -> list[Floats]:
    """Each edge's table, from its features (n_features, rows, columns) and its row of weights."""
    return [np.tensordot(row.astype(f.dtype), f, 1) for row, f in zip(weights, features, strict=True)]


def expectations(features: Sequence[Floats], posterior: Posterior) -> Floats:
    """Of each edge's features."""
    return np.array([np.tensordot(f, posterior.pair(node).astype(f.dtype), 2) for node, f in enumerate(features, 1)])


def likelihood_gradient(
    parents: Sequence[int], features: Sequence[Floats], weights: Floats, states: Sequence[int]
) -> Floats:
    """Of the log chance of `states`: their features less the expected ones."""
    seen = [f[:, states[parents[node]], states[node]] for node, f in enumerate(features, 1)]
    return np.array(seen) - expectations(features, infer(parents, scores(features, weights)))
