"""Rare events that concern a whole person, such as being called by name, as Poisson regressions over the lines.

If cluster k has name p, the event befalls p in line l at a rate proportional to exp(w . f[l, k]), where f is what the
line's bags hold of the cluster. The evidence for the name is that likelihood against a rate that is the same in all
lines, so a face that is always on screen gains nothing from being there when a name is spoken.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from castlink.naming.episode import Matrix
from castlink.naming.evidence import Evidence

# How far an event's number tells as well as its times: those who are seen most are addressed most.
COUNT_WEIGHT = {"called by name": 0.75, "talked about": 0.3}
DISPERSION = 4.0  # of that number, a negative binomial
FACELESS = 0.5  # how often somebody is addressed who is never seen


@dataclass(frozen=True, slots=True, eq=False)
class Inferred(Evidence):
    """An event's cue that is no sum over tracks, such as who answers."""

    feature: Callable[[Matrix], Matrix] = field(kw_only=True)  # from each track's share in each cluster: (n_lines, k)


@dataclass(frozen=True, slots=True, eq=False)
class Event:
    name: str
    evidence: Sequence[Evidence]
    counts: Matrix  # (n_lines, n_names + 1)
    weights: Matrix

    def features(self, members: Matrix) -> Matrix:
        """(n_cues, n_lines, k), given each track's share in each cluster."""
        return np.array(
            [
                claims.feature(members)
                if isinstance(claims, Inferred)
                else np.sqrt(np.minimum(claims.bags @ members, 1))
                for claims in self.evidence
            ]
        )

    def scores(self, members: Matrix) -> Matrix:
        """Log-odds of each name for each cluster: (k, n_names + 1), with zeros for NULL."""
        log_rates, totals = np.tensordot(self.weights, self.features(members), 1), self.counts.sum(axis=0)
        exposure = np.exp(log_rates).mean(axis=0)[:, None]
        scores = log_rates.T @ self.counts - np.log(exposure) * totals
        if self.name in COUNT_WEIGHT:
            present = members.sum(axis=0)[:, None]
            expected = FACELESS + present * totals.sum() / (present.sum() + 1e-9)
            scores += COUNT_WEIGHT[self.name] * (_log_count(totals, expected) - _log_count(totals, np.array(FACELESS)))
            scores[:, -1] = 0
        return scores


def gather_events(evidence: Iterable[Evidence], trust: Mapping[str, float]) -> list[Event]:
    events = defaultdict(list)
    for claims in evidence:
        if claims.event:
            events[claims.event].append(claims)
    return [
        Event(name, cues, np.asarray(cues[0].names), np.array([trust.get(claims.cue, 1.0) for claims in cues]))
        for name, cues in events.items()
    ]


def _log_count(count: Matrix, mean: Matrix) -> Matrix:
    """The negative binomial's log-probability, less the terms that do not depend on its mean."""
    return count * np.log(mean) - (count + DISPERSION) * np.log(mean + DISPERSION)
