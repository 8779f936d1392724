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
from castlink.models import Models
from castlink.naming.coreference.discourse import FORMS
from castlink.naming.coreference.ranker import PERSON_FEATURES, WEIGHTS_FILE, Ranker, Weights
from castlink.script import Script
from castlink.text.mentions import find_mentions

ROUNDS = 2
ITERATIONS = 120
# A form's weights are the sum of a part that all forms share, one for pronouns or for the rest, and one of its own.
IS_PRONOUN = np.isin(FORMS, ["subjective", "objective", "possessive", "reflexive"])
SHARING = np.column_stack([np.ones(len(FORMS)), IS_PRONOUN, ~IS_PRONOUN, np.eye(len(FORMS))])
RIDGES = np.r_[0.2, 0.3, 0.3, np.full(len(FORMS), 0.5)]


@dataclass
class Example:
    """One screenplay's open mentions, as the model met them."""

    forms: np.ndarray  # (mentions,)
    possible: np.ndarray  # (mentions, neighbours)
    pairs: np.ndarray  # (mentions, neighbours, features)
    antecedents: np.ndarray  # (mentions, neighbours, names)
    people: np.ndarray  # (mentions, features, names)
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
    people = np.array(people, dtype=np.float32)
    return Example(
        text.form[text.open], ranker.pairs.possible, ranker.pair_features, antecedents, people, truth[text.open]
    )


def as_weights(parts: np.ndarray) -> Weights:
    count = len(PERSON_FEATURES)
    return Weights(*np.split(SHARING @ parts, [-2 * count, -count], axis=1))


def loss(flat: np.ndarray, examples: Sequence[Example]) -> tuple[float, np.ndarray]:
    """The negative log-likelihood of the right names, with a ridge, and its gradient."""
    parts = flat.reshape(len(RIDGES), -1)
    weights = as_weights(parts)
    value, gradient = float(RIDGES @ (parts**2).sum(axis=1)), 2 * RIDGES[:, None] * parts
    for example in examples:
        w, v, f = (table[example.forms].astype(np.float32) for table in (weights.pair, weights.person, weights.fresh))
        links = np.exp(_dot(example.pairs, w)) * example.possible
        scale, fresh = (np.exp(_dot(example.people.transpose(0, 2, 1), table).astype(float)) for table in (v, f))
        odds = scale * (fresh + _dot(example.antecedents.transpose(0, 2, 1), links))
        total, good = odds.sum(axis=1, keepdims=True), (odds * example.right).sum(axis=1, keepdims=True)
        value += np.log(total / good).sum()
        by_odds = 1 / total - example.right / good
        by_row = [
            _dot(example.pairs.transpose(0, 2, 1), links * _dot(example.antecedents, by_odds * scale)),
            _dot(example.people, by_odds * odds),
            _dot(example.people, by_odds * scale * fresh),
        ]
        gradient += SHARING[example.forms].T @ np.hstack(by_row)
    return value, gradient.ravel()


def _dot(matrices: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    return (matrices @ vectors[:, :, None].astype(np.float32))[:, :, 0]


def fit(screenplays: Sequence[tuple[Mentions, np.ndarray]]) -> tuple[Weights, list[str]]:
    """The weights, and the names of the pair features."""
    rankers = [Ranker(mentions, as_weights(np.zeros((len(RIDGES), 0)))) for mentions, _ in screenplays]
    parts = np.zeros((len(RIDGES), len(rankers[0].feature_names) + 2 * len(PERSON_FEATURES)))
    for round_number in range(ROUNDS + 1):
        for ranker in rankers:
            ranker.weights = as_weights(parts)
        examples = [
            experience(ranker, right, taught=round_number == 0)
            for ranker, (_, right) in zip(rankers, screenplays, strict=True)
        ]
        result = minimize(loss, parts.ravel(), (examples,), "L-BFGS-B", jac=True, options={"maxiter": ITERATIONS})
        parts = result.x.reshape(parts.shape)
    return as_weights(parts), rankers[0].feature_names


def save(weights: Weights, pair_features: list[str]) -> None:
    tables = {"pair": pair_features, "person": PERSON_FEATURES, "fresh": PERSON_FEATURES}
    blocks = [f'"format": 1,\n"forms": {json.dumps(FORMS)}']
    for table, names in tables.items():
        columns = getattr(weights, table).T.round(3).tolist()
        rows = (f"  {json.dumps(name)}: {column}" for name, column in zip(names, columns, strict=True))
        blocks.append(f'"{table}": {{\n' + ",\n".join(rows) + "\n}")
    write_file(WEIGHTS_FILE, "{\n" + ",\n".join(blocks) + "\n}\n")


def main() -> None:
    screenplays = []
    for title in DEVELOPMENT:
        script, gold = labelled_script(title)
        mentions = find_mentions(script, Models())
        screenplays.append((mentions, right_names(script, mentions, gold)))
    save(*fit(screenplays))


if __name__ == "__main__":
    main()
