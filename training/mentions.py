"""Fit the default resolver's weights: `python -m training.mentions`.

Labels are few, so it first learns from screenplays that have none. Where a man and a woman are both close by, the
pronoun's gender says which is meant; with that gender hidden, the case teaches how to choose between two men.
The labelled scripts then correct what writers do differently when gender is no help to the reader.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from benchmarks.mentions import TAUGHT, UNLABELLED, labelled_script, pronoun_labels
from castlink.cast import Cast
from castlink.evaluate.mentions import GoldMention
from castlink.files import write_file
from castlink.learn.descent import Adam
from castlink.mentions import Mentions
from castlink.naming.coreference.discourse import FORMS, Discourse
from castlink.naming.coreference.pairs import Pairs
from castlink.naming.coreference.people import FIT_FEATURES, PRIOR_FEATURES
from castlink.naming.coreference.ranker import AHEAD, BACK, IS_AGENT, WEIGHTS_FILE, Ranker, Weights, pair_features
from castlink.script import Script
from castlink.text.mentions import find_mentions
from castlink.text.scripts import read_script

LEAST_SCRIPTS = 5  # that have a cue, for it to get a weight; this keeps any one story's words out
LEAST_WEIGHT = 0.03
RIVALS = 10  # the likeliest people for each mention, beyond whom training does not look
MOST_CUES = 16  # of one mention
NEARBY = 8  # nodes
EPOCHS, BATCH, STEP = 12, 128, 0.03
# Some labels are out of the text's reach, as when a disguise is lifted pages later. This bounds what they can cost.
NOISE = 0.02
# A form's weights move by a part that all pronouns or all other mentions share, and a part of its own.
IS_PRONOUN = np.isin(FORMS, ["subjective", "objective", "possessive", "reflexive"])
SHARING = np.column_stack([IS_PRONOUN, ~IS_PRONOUN, np.eye(len(FORMS))])
RIDGES = np.r_[2.0, 2.0, np.full(len(FORMS), 4.0)][:, None]
CUE_RIDGES = np.array([6.0, 2.25])
# What grammar leads us to expect, from which fitting starts.
EXPECTED_OF_PRONOUNS = {
    "pair": {"link": 4, "log sentences": -1.5, "other scene": -1, "nearest subject": 1, "same gender": 1, "ahead": -3,
             "other animacy": -1, "own speech": 1, "agent ahead": 3, "fronted": 5, "off screen": -1,
             "apposition": 6, "fronted, first in scene": 2},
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


Lesson = tuple[Mentions, np.ndarray]  # with the right names of each mention: a row of zeros where it has no label


@dataclass
class Examples:
    """Open mentions, as the model met them."""

    forms: np.ndarray  # (mentions,)
    possible: np.ndarray  # (mentions, neighbours)
    pairs: np.ndarray  # (mentions, neighbours, features)
    antecedents: np.ndarray  # (mentions, neighbours, rivals)
    fits: np.ndarray  # (mentions, features, rivals)
    priors: np.ndarray  # (mentions, features, rivals)
    right: np.ndarray  # (mentions, rivals)
    cues: np.ndarray  # (mentions, 1 + neighbours, cues of a node): indices of its own and its neighbours', 0 for none

    def __getitem__(self, rows: np.ndarray) -> "Examples":
        return Examples(*(array[rows] for array in vars(self).values()))

    @classmethod
    def join(cls, parts: Iterable["Examples"]) -> "Examples":
        return cls(*map(np.concatenate, zip(*(vars(part).values() for part in parts), strict=True)))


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


def unlabelled_screenplays() -> dict[str, Mentions]:
    return {path.stem: find_mentions(read_script(path)) for path in sorted(UNLABELLED.glob("*.txt"))}


def doubtful_lessons(screenplays: dict[str, Mentions]) -> Iterator[Lesson]:
    """Model-labelled: the pronouns of half of these screenplays that an earlier resolver was unsure of."""
    for title, names in pronoun_labels("doubtful-pronouns.csv").items():
        found = screenplays[title]
        meant = ([found.cast.find(name) for name in names.get(item.span[0], ())] for item in found.items)
        yield found, np.array([[*(person in people for person in found.cast), False] for people in meant])


def experience(mentions: Mentions, right: np.ndarray | None, weights: Weights) -> Examples:
    """Read the script with `weights`. Without labels, everybody is then made a woman, and gender is the label."""
    ranker = Ranker(mentions, weights)
    text, names, nodes = ranker.text, ranker.start(), ranker.text.open
    ahead = names.copy()
    fits, priors = (np.array(rows, dtype=np.float32) for rows in zip(*ranker.read(names), strict=True))
    if right is None:
        truth = (1 + text.gender[nodes, None] * text.cast_gender) / 2
        nearby = sum(names[(nodes - back).clip(0)] for back in range(1, NEARBY + 1))
        kept = text.is_pronoun[nodes] & (np.minimum(*((nearby * (truth == side)).sum(axis=1) for side in (0, 1))) > 0.5)
        text.gender, text.cast_gender = abs(text.gender), abs(text.cast_gender)
        fits[:, FIT_FEATURES.index("other gender")] = 0
        fits[:, FIT_FEATURES.index("same gender")] = priors[:, PRIOR_FEATURES.index("same gender")] = text.cast_gender
    else:
        truth = right[np.searchsorted(text.of_mention, nodes)].astype(float)
        kept = truth.any(axis=1)
    pairs = Pairs(text, nodes[kept], BACK, AHEAD)
    antecedents = np.where(pairs.is_ahead[:, None], ahead[pairs.other], names[pairs.other]).astype(np.float32)
    closeness = np.einsum("mk,mkp->mp", pairs.possible / (1 + pairs.distance), antecedents)
    rivals = np.argsort(-(closeness + 10 * names[nodes[kept]] + (right is not None) * truth[kept]))[:, None, :RIVALS]
    antecedents, fits, priors, truth = (
        np.take_along_axis(array, rivals, 2) for array in (antecedents, fits[kept], priors[kept], truth[kept, None])
    )
    cues = _cue_indices(text, weights)[np.hstack([pairs.node, pairs.other])] * text.is_pronoun[pairs.node, None]
    features = pairs.stack(pair_features(pairs))
    return Examples(text.form[nodes[kept]], pairs.possible, features, antecedents, fits, priors, truth[:, 0], cues)


def _cue_indices(text: Discourse, weights: Weights) -> np.ndarray:
    index = {cue: number for number, cue in enumerate(weights.cues, start=1)}
    rows = np.zeros((len(text), MOST_CUES), dtype=np.int16)
    for row, traits in zip(rows, text.traits, strict=True):
        known = [index[cue] for cue in traits.setting if cue in index][:MOST_CUES]
        row[: len(known)] = known
    return rows


def tables() -> dict[str, Sequence[str]]:
    nothing = Discourse(Mentions(Cast()))
    return {
        "pair": list(pair_features(Pairs(nothing, nothing.open, BACK))),
        "fit": FIT_FEATURES,
        "prior": PRIOR_FEATURES,
    }


def expectation(cues: Iterable[str]) -> Weights:
    by_form = [EXPECTED_OF_PRONOUNS if is_pronoun else EXPECTED_OF_OTHERS for is_pronoun in IS_PRONOUN]
    pair, fit, prior = (
        np.array([[expected[table].get(name, 0.0) for name in names] for expected in by_form])
        for table, names in tables().items()
    )
    for form, weight in EXPECTED_OF_AGENT.items():
        fit[FORMS.index(form), IS_AGENT] = weight
    return Weights(pair, fit, prior, dict.fromkeys(cues, (0.0, 0.0)))


def gradients(by_form: np.ndarray, by_cue: np.ndarray, batch: Examples) -> tuple[np.ndarray, np.ndarray]:
    """Of the negative log-likelihood of the right names."""
    w, v, f = np.split(by_form[batch.forms], np.cumsum([batch.pairs.shape[2], len(FIT_FEATURES)]), axis=1)
    v[:, IS_AGENT] += by_cue[batch.cues[:, 0], 1].sum(axis=1)
    links = np.exp(_dot(batch.pairs, w) + by_cue[:, 0][batch.cues[:, 1:]].sum(axis=2)) * batch.possible
    scale, fresh = np.exp(_dot(batch.fits.mT, v).astype(float)), np.exp(_dot(batch.priors.mT, f).astype(float))
    odds = scale * (fresh + _dot(batch.antecedents.mT, links))
    total = odds.sum(axis=1, keepdims=True)
    good = (odds * batch.right).sum(axis=1, keepdims=True) / total
    by_odds = (good - batch.right) / total / (good + NOISE)
    by_links, by_fit = links * _dot(batch.antecedents, by_odds * scale), _dot(batch.fits, by_odds * odds)
    by_row = np.hstack([_dot(batch.pairs.mT, by_links), by_fit, _dot(batch.priors, by_odds * scale * fresh)])
    of_cues = np.column_stack(
        [
            np.bincount(cues.ravel(), np.repeat(slopes, MOST_CUES), len(by_cue))
            for cues, slopes in ((batch.cues[:, 1:], by_links), (batch.cues[:, 0], by_fit[:, IS_AGENT]))
        ]
    )
    of_cues[0] = 0
    return SHARING[batch.forms].T @ by_row, of_cues


def _dot(matrices: np.ndarray, vectors: np.ndarray) -> np.ndarray:
    return (matrices @ vectors[:, :, None].astype(np.float32))[:, :, 0]


def fit(examples: Examples, start: Weights) -> Weights:
    """By stochastic descent, with a ridge that pulls towards `start`."""
    by_form, by_cue = np.hstack([start.pair, start.fit, start.prior]), np.array([(0.0, 0.0), *start.cues.values()])
    moves = np.zeros((len(RIDGES), by_form.shape[1])), np.zeros_like(by_cue)
    count, random = len(examples.forms), np.random.default_rng(0)
    batches = [rows for _ in range(EPOCHS) for rows in np.array_split(random.permutation(count), count // BATCH)]
    descents = [Adam(move, STEP, len(batches)) for move in moves]
    for rows in batches:
        slopes = gradients(by_form + SHARING @ moves[0], by_cue + moves[1], examples[rows])
        for descent, slope, ridge in zip(descents, slopes, (RIDGES, CUE_RIDGES), strict=True):
            descent.step(slope / len(rows) + 2 * ridge * descent.weights / count)
    pair, fits, prior = np.split(
        by_form + SHARING @ moves[0], np.cumsum([start.pair.shape[1], len(FIT_FEATURES)]), axis=1
    )
    return Weights(pair, fits, prior, dict(zip(start.cues, map(tuple, (by_cue + moves[1])[1:].tolist()), strict=True)))


def pretrain(screenplays: Sequence[Mentions]) -> Weights:
    """From genders alone."""
    uses = Counter(
        cue for found in screenplays for cue in {c for one in found.traits + found.turns for c in one.setting}
    )
    start = expectation(sorted(cue for cue, count in uses.items() if count >= LEAST_SCRIPTS))
    return fit(Examples.join(experience(found, None, start) for found in screenplays), start)


def teach(lessons: Sequence[Lesson], start: Weights) -> Weights:
    """The second round learns from the first one's readings, and so how far to trust its earlier decisions."""
    weights = start
    for _ in range(2):
        weights = fit(Examples.join(experience(*lesson, weights) for lesson in lessons), start)
    return weights


def save(weights: Weights) -> None:
    rows = {table: zip(names, getattr(weights, table).T, strict=True) for table, names in tables().items()}
    rows["cues"] = ((cue, pair) for cue, pair in weights.cues.items() if max(map(abs, pair)) >= LEAST_WEIGHT)
    blocks = [f'"forms": {json.dumps(FORMS)}']
    for table, named in rows.items():
        lines = (f"  {json.dumps(name)}: {np.round(values, 2).tolist()}" for name, values in named)
        blocks.append(f'"{table}": {{\n' + ",\n".join(lines) + "\n}")
    write_file(WEIGHTS_FILE, "{\n" + ",\n".join(blocks) + "\n}\n")


def lesson_of(script: Script, gold: Sequence[GoldMention]) -> Lesson:
    mentions = find_mentions(script)
    return mentions, right_names(script, mentions, gold)


def material() -> tuple[Weights, list[Lesson], dict[str, Lesson]]:
    """The weights from genders alone, the doubtful pronouns, and each labelled script."""
    unlabelled = unlabelled_screenplays()
    lessons = {title: lesson_of(*labelled_script(title)) for title in TAUGHT}
    return pretrain(list(unlabelled.values())), list(doubtful_lessons(unlabelled)), lessons


def main() -> None:
    start, doubtful, lessons = material()
    save(teach([*lessons.values(), *doubtful], start))


if __name__ == "__main__":
    main()
