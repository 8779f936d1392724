"""Articulated action models: a classifier for each frequent verb, learnt from how bodies move where the script has it.

The script's windows are weak labels. The subject's stretches near a window form a bag, in which probably one shows
the action, and the classifier and the choice of that one are improved in turn (multiple-instance learning by EM).
A verb is used only if a classifier that never saw a bag tells it from other verbs' bags and from bags placed at random.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.special import softmax
from threadpoolctl import threadpool_limits

from castlink.actions.action import Action, Sighting, TrackId
from castlink.span import Span

Floats = NDArray[np.floating]
Rows = NDArray[np.intp]

FEWEST = 8  # bags that make a verb frequent
REACH = 3.0  # seconds by which a window may move
N_ROUNDS, N_FOLDS, N_NEIGHBOURS = 4, 4, 8
N_BACKGROUND, N_RIVALS = 1500, 200
STRENGTH = 0.05  # the inverse of the penalty on the classifier's weights
LEAST_SKILL, SIGNIFICANCE = 0.75, 0.002  # the area under the ROC curve; the chance of such an area by luck
RARE = 0.9  # a stretch shows a verb only if it outscores this share of all stretches
UNTOLD = 0.6  # the most confidence in an action that no script tells


@dataclass(frozen=True, slots=True, eq=False)
class Stretch:
    """A second or two of one body."""

    track: TrackId
    name: str | None
    span: Span
    features: Floats


@dataclass(frozen=True, slots=True)
class Take:
    """What is known of one video."""

    actions: Sequence[Action]
    stretches: Sequence[Stretch]


@dataclass(frozen=True, slots=True)
class Verdict:
    """How well a frequent verb was learnt."""

    lemma: str
    examples: int
    skill: float  # how often one of its bags, held out, outscores another bag: 0.5 is chance
    is_used: bool


@dataclass(frozen=True, slots=True, eq=False)
class _Bag:
    action: Action
    rows: Rows


@dataclass(frozen=True, slots=True, eq=False)
class _Learnt:
    verdict: Verdict
    scores: Floats  # of every stretch
    usual: float  # the score of a typical instance
    least: float  # the score that shows the verb where the script leads us to expect it

    def confidence(self, row: int) -> float:
        lead = (self.scores[row] - self.least) / max(self.usual - self.least, 1.0)
        return float((2 * self.verdict.skill - 1) * np.clip(0.5 + lead / 2, 0, 1))


def learn_actions(takes: Sequence[Take]) -> tuple[list[Verdict], list[list[Sighting]]]:
    """A verdict on each frequent verb, most frequent first; and for each take, what the usable verbs' models see."""
    stretches = [stretch for take in takes for stretch in take.stretches]
    starts = np.cumsum([0, *(len(take.stretches) for take in takes)])
    bags: dict[str, list[_Bag]] = defaultdict(list)
    for take, start in zip(takes, starts, strict=False):
        for bag in _bags(take, start):
            bags[bag.action.lemma].append(bag)
    sightings: list[list[Sighting]] = [[] for _ in takes]
    if not (frequent := sorted((v for v in bags if len(bags[v]) >= FEWEST), key=lambda v: (-len(bags[v]), v))):
        return [], sightings
    features = np.array([stretch.features for stretch in stretches])
    features = np.clip((features - np.median(features, axis=0)) / (features.std(axis=0) + 1e-3), -5, 5)
    models = [_learn(lemma, bags, features) for lemma in frequent]
    for row, sighting in _sight([model for model in models if model.verdict.is_used], bags, stretches, starts):
        sightings[np.searchsorted(starts, row, side="right") - 1].append(sighting)
    return [model.verdict for model in models], sightings


def _bags(take: Take, first_row: int) -> Iterator[_Bag]:
    middles = np.array([(stretch.span.start + stretch.span.end) / 2 for stretch in take.stretches])
    for action in take.actions:
        start, end = max(action.start - REACH, action.allowed[0]), min(action.end + REACH, action.allowed[1])
        near = np.flatnonzero((start <= middles) & (middles <= end)).tolist()
        if action.by_person and (own := [row for row in near if take.stretches[row].name == action.subject]):
            yield _Bag(action, first_row + np.array(own))


def _learn(lemma: str, bags: dict[str, list[_Bag]], features: Floats) -> _Learnt:
    from scipy.stats import mannwhitneyu  # Slow to import, and of no use where no verb is frequent.

    own, rng = [bag.rows for bag in bags[lemma]], np.random.default_rng(0)
    is_outside = np.ones(len(features), bool)
    is_outside[np.concatenate(own)] = False
    outside, sizes = np.flatnonzero(is_outside), rng.choice([len(rows) for rows in own], N_RIVALS)
    if len(outside) < N_FOLDS * sizes.max():
        return _Learnt(Verdict(lemma, len(own), 0.5, False), np.zeros(0), 0, 0)
    others = [bag.rows for verb in bags for bag in bags[verb] if is_outside[bag.rows].all()]
    others = [others[number] for number in rng.permutation(len(others))[:N_RIVALS]]
    placed = [
        outside[start : start + size] for start, size in zip(rng.integers(len(outside) - sizes), sizes, strict=True)
    ]
    background = rng.permutation(outside)[:N_BACKGROUND]
    held_out = _held_out_scores(own, others, background, features)
    peaks = np.array([held_out[rows].max() for rows in own])
    rivals = [[held_out[rows].max() for rows in group] for group in (placed, others) if len(group) >= FEWEST]
    tests = [(mannwhitneyu(peaks, rival, alternative="greater"), len(peaks) * len(rival)) for rival in rivals]
    skill = min(float(test.statistic / pairs) for test, pairs in tests)
    is_used = skill >= LEAST_SKILL and all(test.pvalue < SIGNIFICANCE for test, _ in tests)
    scores = _fit(own, others, background, features)(features)
    least = float(np.quantile(scores[outside], RARE))
    return _Learnt(Verdict(lemma, len(own), skill, is_used), scores, max(float(np.median(peaks)), least), least)


def _held_out_scores(own: Sequence[Rows], others: Sequence[Rows], background: Rows, features: Floats) -> Floats:
    """Neighbouring stretches overlap, so a fold is made of long runs of them, each from one bag to the next."""
    folds = np.searchsorted(sorted(rows[0] for rows in own), np.arange(len(features)), side="right") % N_FOLDS
    scores = np.zeros(len(features))
    for fold in range(N_FOLDS):
        seen, rivals = ([rows for rows in group if fold not in folds[rows]] for group in (own, others))
        if seen and len(behind := background[folds[background] != fold]):
            scores[folds == fold] = _fit(seen, rivals, behind, features)(features[folds == fold])
    return scores


def _fit(own: Sequence[Rows], others: Sequence[Rows], background: Rows, features: Floats) -> Callable[[Floats], Floats]:
    """What scores a stretch. Against the verb's bags stand those of other verbs, and stretches from anywhere."""
    from sklearn.linear_model import LogisticRegression

    inputs = features[np.concatenate([*own, *others, background])]
    labels, ends = np.arange(len(inputs)) < sum(map(len, own)), np.cumsum([len(rows) for rows in (*own, *others)])
    classifier, scores = LogisticRegression(C=STRENGTH, warm_start=True, max_iter=300), np.zeros(len(inputs))
    with threadpool_limits(1):  # The matrices are small, and more threads only wait.
        for _ in range(N_ROUNDS):
            shares = [softmax(bag) for bag in np.split(scores, ends)[:-1]]
            weights = shares[: len(own)] + [share * len(own) / len(others) for share in shares[len(own) :]]
            weights.append(np.full(len(background), len(own) / len(background)))
            scores = classifier.fit(inputs, labels, np.concatenate(weights)).decision_function(inputs)
    return classifier.decision_function


def _centred(stretches: Sequence[Stretch], model: _Learnt, peak: int) -> Span:
    """The sharpest sign of an action is often its start or its end, so the neighbours that show it have a say."""
    best, near = stretches[peak], range(max(peak - N_NEIGHBOURS, 0), min(peak + N_NEIGHBOURS + 1, len(stretches)))
    rows = [row for row in near if stretches[row].track == best.track and stretches[row].span.overlap(best.span)]
    spans = [(stretches[row].span.start, stretches[row].span.end) for row in rows]
    return Span(*np.average(spans, axis=0, weights=(model.scores[rows] - model.least).clip(min=0)).tolist())


def _sight(
    models: Sequence[_Learnt], bags: dict[str, list[_Bag]], stretches: Sequence[Stretch], starts: Rows
) -> Iterator[tuple[int, Sighting]]:
    """The best stretch of each bag; then, best first, those elsewhere that score as a typical instance nearly does."""
    taken: dict[tuple[int, TrackId], list[Span]] = defaultdict(list)

    def claims(row: int) -> list[Span]:
        return taken[int(np.searchsorted(starts, row, side="right")), stretches[row].track]

    def sighting(model: _Learnt, row: int, key: str | None) -> tuple[int, Sighting]:
        span, track, lemma = _centred(stretches, model, row), stretches[row].track, model.verdict.lemma
        claims(row).append(Span(span.start - span.duration / 2, span.end + span.duration / 2))
        confidence = model.confidence(row) * (UNTOLD if key is None else 1)
        return row, Sighting(start=span.start, end=span.end, confidence=confidence, lemma=lemma, track=track, key=key)

    for model in models:
        for bag in bags[model.verdict.lemma]:
            if model.scores[best := int(bag.rows[model.scores[bag.rows].argmax()])] > model.least:
                yield sighting(model, best, bag.action.key)
    clear = [(m, int(row)) for m in models for row in np.flatnonzero(m.scores > (m.least + 3 * m.usual) / 4)]
    for model, row in sorted(clear, key=lambda pair: -pair[0].scores[pair[1]]):
        if not any(stretches[row].span.overlap(span) for span in claims(row)):
            yield sighting(model, row, None)
