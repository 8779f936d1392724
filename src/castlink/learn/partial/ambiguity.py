"""What candidates can and cannot teach: the (ε, δ)-ambiguity of Cour, Sapp, Jordan and Taskar, and its bound."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from castlink.learn.partial.candidates import Candidates, read_candidates
from castlink.learn.partial.convex import Floats


@dataclass(frozen=True, slots=True, eq=False)
class Ambiguity:
    """How often each label is offered beside each true label.

    The theory's ε is the worst case over examples; here it is taken over true labels, which comes to the same where
    the extra candidates depend on the true label alone.
    """

    labels: NDArray[Any]  # (n_labels,)
    shares: Floats  # (n_labels,): P(true label is i)
    seen_with: Floats  # (n_labels, n_labels): P(j is a candidate | true label is i)

    @property
    def chance_confusion(self) -> Floats:
        """The talk's confusion matrix of chance: `seen_with`, each row scaled to sum to 1."""
        totals = self.seen_with.sum(axis=1, keepdims=True)
        return self.seen_with / np.where(totals > 0, totals, 1)

    def degree(self, delta: float = 0.0) -> float:
        """ε: the largest P(z is a candidate | true label y ≠ z), after setting aside up to `delta` of the rows."""
        if not 0 <= delta < 1:
            raise ValueError(f"delta is a share of the rows, from 0 to below 1, not {delta}")
        epsilons, deltas = self._trade_off()
        return float(epsilons[deltas <= delta].min())

    def error_bound(self, ambiguous_error: float) -> float:
        """The talk's theorem, error ≤ ambiguous error / (1 - ε) + δ, for the pair (ε, δ) that makes it tightest."""
        epsilons, deltas = self._trade_off()
        usable = epsilons < 1
        return float(np.min(ambiguous_error / (1 - epsilons[usable]) + deltas[usable], initial=1))

    def _trade_off(self) -> tuple[Floats, Floats]:
        """Each ε and δ that comes of setting aside the most ambiguous labels, one after another."""
        worst = self.seen_with.max(axis=1, where=~np.eye(len(self.labels), dtype=bool), initial=0)
        order = np.argsort(-worst)
        return worst[order], np.concatenate([[0], np.cumsum(self.shares[order])[:-1]])


def measure_ambiguity(candidates: Any, true_labels: Any = None) -> Ambiguity:
    """Exact for these rows given their true labels. Without, each of a row's candidates is taken as equally likely.

    A fitted classifier's `ambiguity_` is a better estimate, since it weighs the candidates by the features.
    """
    candidates = read_candidates(candidates)
    if true_labels is None:
        return expected_ambiguity(candidates, candidates.mask / candidates.mask.sum(axis=1, keepdims=True))
    if (absent := np.flatnonzero(~candidates.contain(true_labels))).size:
        raise ValueError(f"the true label of row {absent[0]} is not among its candidates")
    truth = candidates.columns_of(true_labels)[:, None] == np.arange(len(candidates.labels))
    return expected_ambiguity(candidates, truth.astype(np.float64))


def expected_ambiguity(candidates: Candidates, beliefs: Floats) -> Ambiguity:
    """The ambiguity if `beliefs`, (n_rows, n_labels), gives the probability of each row's true label."""
    together = (beliefs.T @ candidates.mask.astype(beliefs.dtype)).astype(np.float64)
    counts = together.diagonal()
    seen_with = together / np.where(counts > 0, counts, 1)[:, None]
    return Ambiguity(candidates.labels, counts / counts.sum(), np.minimum(seen_with, 1))


def ambiguous_error(candidates: Any, predicted: Any) -> float:
    """The share of rows whose predicted label is not a candidate: at most the true error, and needs no true label."""
    return float(np.mean(~read_candidates(candidates).contain(predicted)))


def inseparable_labels(candidates: Any) -> list[list[Any]]:
    """The groups of labels that only ever occur together, and that no method can therefore tell apart."""
    candidates = read_candidates(candidates)
    groups = defaultdict(list)
    for label, column in zip(candidates.labels.tolist(), candidates.mask.T, strict=True):
        if column.any():
            groups[np.packbits(column).tobytes()].append(label)
    return [group for group in groups.values() if len(group) > 1]
