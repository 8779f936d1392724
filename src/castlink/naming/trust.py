"""How far each cue can be trusted: a conditional logit over names, fitted to the episode itself."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path

import numpy as np
from scipy import sparse

from castlink.naming.episode import Episode, Matrix
from castlink.naming.events import Event, gather_events
from castlink.naming.evidence import Evidence

TRUST_FILE = Path(__file__).with_name("trust.json")
STIFFNESS = 20.0  # precision of the belief in the usual weights: a clip keeps them, an episode moves them
NEWTON_STEPS = 20
SETTLED = 0.1  # nats that a further step could gain


@cache
def usual_trust() -> Mapping[str, Mapping[str, float]]:
    """Each cue's weight on the development episodes, with a script and without, from `python -m training.trust`."""
    return json.loads(TRUST_FILE.read_bytes())


@dataclass(frozen=True, slots=True, eq=False)
class Testimony:
    """Evidence with a weight for each cue, which makes its support log-odds."""

    evidence: Sequence[Evidence]
    weights: Matrix
    events: Sequence[Event] = ()

    @classmethod
    def usual(cls, evidence: Sequence[Evidence], episode: Episode) -> "Testimony":
        """A cue that was never fitted has the weight 1, so its strengths should be log-odds."""
        trust = usual_trust()["scripted" if episode.scripted else "unscripted"]
        by_track = [claims for claims in evidence if not claims.event]
        weights = np.array([trust.get(claims.cue, 1.0) for claims in by_track])
        return cls(by_track, weights, gather_events(evidence, usual_trust()["events"]))

    def refitted(self, labels: Matrix) -> "Testimony":
        """With the weights that best explain the names believed so far."""
        return replace(self, weights=fit_trust([(supports(self.evidence, labels), labels)], self.weights, STIFFNESS))

    def scores(self) -> Matrix:
        """Log-odds of each name for each track, from the claims about names."""
        named = [weight * claims.support() for weight, claims in self._weighed() if claims.names is not None]
        return np.sum(named, axis=0)

    def ties(self, n_tracks: int, *, firm_only: bool = False) -> sparse.csr_array:
        """Log-odds that two tracks show one person, from the claims about tracks."""
        ties = (
            (-weight if claims.absent else weight) * claims.bags
            for weight, claims in self._weighed()
            if claims.names is None and (claims.firm or not firm_only)
        )
        return sum(ties, sparse.csr_array((n_tracks, n_tracks)))

    def reasons(self, labels: Matrix) -> dict[str, Matrix]:
        weighed = self.weights[:, None, None] * supports(self.evidence, labels)
        return {claims.cue: odds for claims, odds in zip(self.evidence, weighed, strict=True)}

    def _weighed(self) -> list[tuple[float, Evidence]]:
        return list(zip(self.weights.tolist(), self.evidence, strict=True))


def supports(evidence: Sequence[Evidence], labels: Matrix) -> Matrix:
    """Each cue's support, (n_cues, n_tracks, n_names + 1). Two people who differ may both be NULL."""
    named = labels * (np.arange(labels.shape[1]) < labels.shape[1] - 1)
    return np.array([claims.support(named if claims.absent else labels) for claims in evidence])


def log_softmax(scores: Matrix) -> Matrix:
    shifted = scores - scores.max(axis=-1, keepdims=True)
    return shifted - np.log(np.exp(shifted).sum(axis=-1, keepdims=True))


def softmax(scores: Matrix) -> Matrix:
    return np.exp(log_softmax(scores))


def fit_trust(problems: Sequence[tuple[Matrix, Matrix]], usual: Matrix, stiffness: float) -> Matrix:
    """The most probable weights, by Newton's method, under a Gaussian prior about the `usual` ones.

    Each problem is an episode's `supports` and its labels.
    """

    def loss(weights: Matrix) -> float:
        fit = sum(np.vdot(labels, log_softmax(np.tensordot(weights, support, 1))) for support, labels in problems)
        return float(stiffness / 2 * np.square(weights - usual).sum() - fit)

    weights, current = usual, loss(usual)
    for _ in range(NEWTON_STEPS):
        gradient, hessian = stiffness * (weights - usual), stiffness * np.eye(len(usual))
        for support, labels in problems:
            predicted, mass = softmax(np.tensordot(weights, support, 1)), labels.sum(axis=1)
            flat, expected = support.reshape(len(usual), -1), np.einsum("cnp,np->cn", support, predicted)
            gradient += flat @ (mass[:, None] * predicted - labels).ravel()
            hessian += (flat * (mass[:, None] * predicted).ravel()) @ flat.T - (expected * mass) @ expected.T
        step = np.linalg.solve(hessian, gradient)
        if gradient @ step < SETTLED:
            break
        while (lower := loss(weights - step)) > current:
            step /= 2
        weights, current = weights - step, lower
    return weights
