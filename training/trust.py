"""Fit the cues' usual weights on the development episodes: `python -m training.trust`."""

import json
import logging
from collections import defaultdict
from itertools import product

import numpy as np

from benchmarks import DEVELOPMENT_EPISODES, episodes
from castlink.files import write_file
from castlink.naming.events import gather_events
from castlink.naming.mention_block import MentionBlock
from castlink.naming.mixture import Mixture
from castlink.naming.trust import TRUST_FILE, fit_trust, softmax, supports

STIFFNESS = 2.0
ROUNDS = 3


def lessons(givens):
    """Whole episodes and, with a script, excerpts too: only those show what it means to be absent from a part."""
    for name, given in product(DEVELOPMENT_EPISODES, givens):
        yield name, episodes.episode(name, given=given)
        yield from ((name, part) for part in episodes.excerpts(name) if given == "script")


def fit(givens, start):
    """A cue that these episodes say little about keeps its weight from `start`, or else 1."""
    method, cases = Mixture(), []
    for name, episode in lessons(givens):
        mentions, _ = MentionBlock(episode, method.coreference).solve()
        right = episodes.right_answers(name, episode)
        right[~right.any(axis=1), -1] = True  # somebody whom the script does not know
        evidence = method.evidence(episode) + method.mention_evidence(episode, mentions)
        if episode.scripted == ("script" in givens):
            cases.append(([claims for claims in evidence if not claims.event], right))

    # A track of an extra has several right answers, so expectation-maximisation shares it out among them.
    cues = [claims.cue for claims in cases[0][0]]
    labels = [right / right.sum(axis=1, keepdims=True) for _, right in cases]
    for _ in range(ROUNDS):
        problems = [(supports(evidence, names), names) for (evidence, _), names in zip(cases, labels, strict=True)]
        weights = fit_trust(problems, np.array([start.get(cue, 1.0) for cue in cues]), STIFFNESS)
        scores = [np.tensordot(weights, support, 1) for support, _ in problems]
        labels = [softmax(np.where(right, score, -np.inf)) for score, (_, right) in zip(scores, cases, strict=True)]

    return dict(zip(cues, weights.round(2).tolist(), strict=True))


def fit_events():
    """Each event's weights, by the likelihood of the lines in which it befalls each person, given their true tracks."""
    problems, cues = defaultdict(list), {}
    for name in DEVELOPMENT_EPISODES:
        episode = episodes.episode(name, given="cast")
        people = episodes.right_answers(name, episode)[:, :-1] * 1.0
        for event in gather_events(Mixture().evidence(episode), {}):
            counts = event.counts[:, :-1].T
            problems[event.name].append((event.features(people).transpose(0, 2, 1), counts))
            cues[event.name] = [claims.cue for claims in event.evidence]
    trust = {}
    for event, names in cues.items():
        # These episodes have hardly any first person, so its weights stay near what its meaning gives.
        start = np.full(len(names), 1.5 if event == "names themselves" else 0.0)
        trust |= dict(zip(names, fit_trust(problems[event], start, STIFFNESS).round(2).tolist(), strict=True))
    return trust


def main():
    logging.disable()
    scripted = fit(["script"], {})
    trust = {"scripted": scripted, "unscripted": fit(["cast", "nothing"], scripted), "events": fit_events()}
    fitted = json.dumps(trust, indent=2)
    write_file(TRUST_FILE, fitted + "\n")
    print(fitted)


if __name__ == "__main__":
    main()
