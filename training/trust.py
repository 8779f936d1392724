"""Fit the cues' usual weights on the development episodes: `python -m training.trust`."""

import json
import logging
from itertools import product

import numpy as np

from benchmarks import DEVELOPMENT_EPISODES, episodes
from castlink.files import write_file
from castlink.naming.mention_block import MentionBlock
from castlink.naming.mixture import Mixture
from castlink.naming.trust import TRUST_FILE, fit_trust, softmax, supports

STIFFNESS = 2.0
ROUNDS = 3


def fit(givens, start):
    """A cue that these episodes say little about keeps its weight from `start`, or else 1."""
    method, cases = Mixture(), []
    for name, given in product(DEVELOPMENT_EPISODES, givens):
        episode = episodes.episode(name, given=given)
        mentions, _ = MentionBlock(episode, method.coreference).solve()
        right = episodes.right_answers(name, episode)
        right[~right.any(axis=1), -1] = True  # somebody whom the script does not know
        cases.append((method.evidence(episode) + method.mention_evidence(episode, mentions), right))

    # A track of an extra has several right answers, so expectation-maximisation shares it out among them.
    cues = [claims.cue for claims in cases[0][0]]
    labels = [right / right.sum(axis=1, keepdims=True) for _, right in cases]
    for _ in range(ROUNDS):
        problems = [(supports(evidence, names), names) for (evidence, _), names in zip(cases, labels, strict=True)]
        weights = fit_trust(problems, np.array([start.get(cue, 1.0) for cue in cues]), STIFFNESS)
        scores = [np.tensordot(weights, support, 1) for support, _ in problems]
        labels = [softmax(np.where(right, score, -np.inf)) for score, (_, right) in zip(scores, cases, strict=True)]

    return dict(zip(cues, weights.round(2).tolist(), strict=True))


def main():
    logging.disable()
    scripted = fit(["script"], {})
    fitted = json.dumps({"scripted": scripted, "unscripted": fit(["cast", "nothing"], scripted)}, indent=2)
    write_file(TRUST_FILE, fitted + "\n")
    print(fitted)


if __name__ == "__main__":
    main()
