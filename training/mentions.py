"""Fit the default resolver's weights on the development screenplays: `python -m training.mentions`.

The model is fitted to its own readings, for a few rounds, so that it learns how far to trust its earlier decisions.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import minimize

from benchmarks.mentions import DEVELOPMENT, labelled_script
from castlink.evaluate.mentions import GoldMention
from castlink.files import write_file
from castlink.mentions import Mentions
from castlink.naming.coreference.discourse import FORMS
from castlink.naming.coreference.people import FIT_FEATURES, PRIOR_FEATURES
from castlink.naming.coreference.ranker import WEIGHTS_FILE, Ranker, Weights
from castlink.script import Script
from castlink.text.mentions import find_mentions

ROUNDS = 1
ITERATIONS = 60
# Some labels are out of the text's reach, as when a disguise is lifted pages later. This bounds what they can cost.
NOISE = 0.02
# A form's weights are the sum of what grammar leads us to expect, a part that all pronouns or all other mentions
# share, and a part of its own. Nominals are few, so they lean most on the expectation.
IS_PRONOUN = np.isin(FORMS, ["subjective", "objective", "possessive", "reflexive"])
SHARING = np.column_stack([IS_PRONOUN, ~IS_PRONOUN, np.eye(len(FORMS))])
RIDGES = np.r_[1.0, 2.0, np.where(IS_PRONOUN, 2.0, 4.0)]
EXPECTED_OF_PRONOUNS = {
    "pair": {"link": 4, "log sentences": -1.5, "other scene": -1, "nearest subject": 1, "same gender": 1, "ahead": -3,
             "other animacy": -1, "own speech": 1, "agent ahead": 3, "fronted": 5, "off screen": -1},
    "fit": {"other gender": -4, "is agent, inward": 1, "is agent, outward": -1, "named later in sentence": -1},
    "prior": {"log share of scene": 1, "log share of script": 0.5, "null": -2},
}  # fmt: skip
EXPECTED_OF_AGENT = {"objective": -2.5, "possessive": 0.5, "reflexive": 5}  # "Ben hits him" is not Ben
EXPECTED_OF_OTHERS = {
    "pair": {"link": -1, "log sentences": -1, "other scene": -2, "same head": 4, "apposition": 7, "ahead": -1,
             "ahead and new": 2, "ahead and new in scene": 1},
    "fit": {"other gender": -4, "spelt": 2, "spelt, generic": -2, "spelt, and speaks": 1, "shares head": 2,
            "other name": -6, "called so before": 3, "called so by anybody": 2, "is owner": -4,
            "shares owner's surname": 2, "is agent": -3, "named later in clause": -1, "same age": 1,
            "other age": -3, "same kin": 3, "other kin": -3},
    "prior": {"log share of scene": 2, "log share of script": 0.5, "null": -1, "same gender": 1.5, "spelt": 2,
              "null, though spelt": -2, "takes over in script": 3, "takes over in scene": 1, "takes over the role": 3},
}  # fmt: skip


@dataclass
class Example:
    """One screenplay's open mentions, as the model met them."""

    forms: np.ndarray  # (mentions,)
    possible: np.ndarray  # (mentions, neighbours)
    pairs: np.ndarray  # (mentions, neighbours, features)
    antecedents: np.ndarray  # (mentions, neighbours, names)
    fits: np.ndarray  # (mentions, features, names)
    priors: np.ndarray  # (mentions, features, names)
    right: np.ndarray  # (mentions, names)


def right_names(script: Script, mentions: Mentions, gold: Sequence[GoldMention]) -> np.ndarray:
    """(mentions, cast + 1): the entries that stand for each mention's labelled character.

    A mention with no label is of a minor character, so any entry that stands for no labelled one is right.
    """
    longest_first = sorted(gold, key=lambda label: label.span[0] - label.span[1])
    character_at = {place: label.name or None for label in longest_first for place in range(*label.span)}
    characters = [character_at.get(item.span[1] - 1) for item in mentions.items]
    votes = defaultdict(Counter)
    for traits, character in zip(mentions.traits, characters, strict=True):
        votes[traits.label][character] += 1
    for turn in mentions.turns:
        votes[turn.name][character_at.get(script.elements[turn.element].span[0] + 1)] += 1
    labelled = {label.name for label in gold}
    usual = {name: counts.most_common(1)[0][0] for name, counts in votes.items()}
    meanings = [name.lower() if name.lower() in labelled else usual.get(name) for name in mentions.cast.names] + [None]
    right = np.array([[meaning == character for meaning in meanings] for character in characters])
    right[~right.any(axis=1), -1] = True
    return right


def experience(ranker: Ranker, right: np.ndarray, *, taught: bool) -> Example:
    """Read the script. While `taught`, each mention's name is put right before the next is read."""
    text, names = ranker.text, ranker.start()
    truth = np.zeros(names.shape, dtype=bool)
    truth[text.of_mention] = right
    ahead, people = names.copy(), []
    for node, person in zip(text.open, ranker.read(names), strict=True):
        people.append(person)
        if taught:
            names[node] = names[node] * truth[node] / (names[node] @ truth[node])
    others = ranker.pairs.other
    antecedents = np.where(ranker.pairs.is_ahead[:, None], ahead[others], names[others]).astype(np.float32)
    fits, priors = (np.array(rows, dtype=np.float32) for rows in (people, [*map(ranker.people.prior, text.open)]))
    pairs = ranker.pairs.possible, ranker.pair_features
    return Example(text.form[text.open], *pairs, antecedents, fits, priors, truth[text.open])


def tables(pair_features: Sequence[str]) -> dict[str, Sequence[str]]:
    return {"pair": pair_features, "fit": FIT_FEATURES, "prior": PRIOR_FEATURES}


def expectation(pair_features: Sequence[str]) -> np.ndarray:
    """(forms, all features)"""
    features = [(table, name) for table, names in tables(pair_features).items() for name in names]
    by_form = (EXPECTED_OF_PRONOUNS if is_pronoun else EXPECTED_OF_OTHERS for is_pronoun in IS_PRONOUN)
    columns = np.array([[expected[table].get(name, 0.0) for table, name in features] for expected in by_form])
    for form, weight in EXPECTED_OF_AGENT.items():
        columns[FORMS.index(form), features.index(("fit", "is agent"))] = weight
    return columns


def as_weights(columns: np.ndarray) -> Weights:
    return Weights(*np.split(columns, [-len(FIT_FEATURES) - len(PRIOR_FEATURES), -len(PRIOR_FEATURES)], axis=1))


def loss(flat: np.ndarray, expected: np.ndarray, examples: Sequence[Example]) -> tuple[float, np.ndarray]:
    """The negative log-likelihood of the right names, with a ridge, and its gradient."""
    parts = flat.reshape(len(RIDGES), -1)
    weights = as_weights(expected + SHARING @ parts)
    value, gradient = float(RIDGES @ (parts**2).sum(axis=1)), 2 * RIDGES[:, None] * parts
    for example in examples:
        w, v, f = (table[example.forms].astype(np.float32) for table in (weights.pair, weights.fit, weights.prior))
        links = np.exp(_dot(example.pairs, w)) * example.possible
        scale = np.exp(_dot(example.fits.transpose(0, 2, 1), v).astype(float))
        fresh = np.exp(_dot(example.priors.transpose(0, 2, 1), f).astype(float))
        odds = scale * (fresh + _dot(example.antecedents.transpose(0, 2, 1), links))
        total, good = odds.sum(axis=1, keepdims=True), (odds * example.right).sum(axis=1, keepdims=True)
        likelihood = good / total + NOISE
        value -= np.log(likelihood).sum()
        by_odds = (good / total - example.right) / total / likelihood
        by_row = [
            _dot(example.pairs.transpose(0, 2, 1), links * _dot(example.antecedents, by_odds * scale)),
            _dot(example.fits, by_odds * odds),
            _dot(example.priors, by_odds * scale * fresh),
        ]
        gradient += SHARING[example.forms].T @ np.hstack(by_row)
    return value, gradient.ravel()


def _dot(matrices: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    return (matrices @ vectors[:, :, None].astype(np.float32))[:, :, 0]


def fit(screenplays: Sequence[tuple[Mentions, np.ndarray]]) -> tuple[Weights, list[str]]:
    """The weights, and the names of the pair features."""
    rankers = [Ranker(mentions, as_weights(np.zeros((0, 0)))) for mentions, _ in screenplays]
    expected = expectation(rankers[0].feature_names)
    parts = np.zeros((len(RIDGES), expected.shape[1]))
    for round_number in range(ROUNDS + 1):
        examples = []
        for ranker, (_, right) in zip(rankers, screenplays, strict=True):
            ranker.weights = as_weights(expected + SHARING @ parts)
            examples.append(experience(ranker, right, taught=round_number == 0))
        options = {"maxiter": ITERATIONS}
        parts = minimize(loss, parts.ravel(), (expected, examples), "L-BFGS-B", True, options=options).x
        parts = parts.reshape(len(RIDGES), -1)
    return as_weights(expected + SHARING @ parts), rankers[0].feature_names


def save(weights: Weights, pair_features: list[str]) -> None:
    blocks = [f'"format": 1,\n"forms": {json.dumps(FORMS)}']
    for table, names in tables(pair_features).items():
        columns = getattr(weights, table).T.round(3).tolist()
        rows = (f"  {json.dumps(name)}: {column}" for name, column in zip(names, columns, strict=True))
        blocks.append(f'"{table}": {{\n' + ",\n".join(rows) + "\n}")
    write_file(WEIGHTS_FILE, "{\n" + ",\n".join(blocks) + "\n}\n")


def main() -> None:
    screenplays = []
    for title in DEVELOPMENT:
        script, gold = labelled_script(title)
        mentions = find_mentions(script)
        screenplays.append((mentions, right_names(script, mentions, gold)))
    save(*fit(screenplays))


if __name__ == "__main__":
    main()
