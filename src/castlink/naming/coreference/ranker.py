"""The default: a fitted model that reads the script once and gives each mention a probability for each name.

    P(z_m = p)  ∝  exp(v · u_mp + pull_mp) · (exp(f · u_mp) + Σ_a exp(w · g_ma) P(z_a = p))

A mention takes its name from an antecedent a, with pair features g, or afresh; u describes the person p.
Doubt about an antecedent passes on to what refers to it, which keeps the probabilities honest.
"""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from castlink.mentions import Mentions
from castlink.naming.coreference.discourse import Discourse, Resolution
from castlink.naming.coreference.pairs import Pairs, discourse_features, screenplay_features

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
# Nodes looked at on each side. Anybody further off is still reached afresh.
BACK, AHEAD = 24, 5
PERSON_FEATURES = (
    "null",
    "other gender",
    "unknown gender",
    "spelt",
    "spelt, generic",
    "spelt, silent",
    "shares head",
    "null, though spelt",
    "null, generic",
    "null, animal",
    "speaks in scene",
    "named in scene",
    "log share of scene",
    "log share of script",
    "silent",
    "is agent",
    "is agent, inward",
    "is agent, outward",
    "is agent, after a patient",
    "is agent, of a subordinate",
    "is unwritten agent",
    "is unwritten agent, inward",
    "is unwritten agent, outward",
    "named later in sentence",
    "named later in clause",
    "named next",
    "is owner",
    "called so before",
)


@dataclass(frozen=True, slots=True, eq=False)
class Weights:
    """Each has a row for each form of mention."""

    pair: NDArray[np.float64]  # w
    person: NDArray[np.float64]  # v
    fresh: NDArray[np.float64]  # f

    @classmethod
    def load(cls, pair_features: list[str]) -> "Weights":
        stored = json.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))
        tables = {"pair": pair_features, "person": PERSON_FEATURES, "fresh": PERSON_FEATURES}
        return cls(*(np.array([stored[table][name] for name in names]).T for table, names in tables.items()))


class Ranker:
    def __init__(self, mentions: Mentions, weights: Weights | None = None) -> None:
        self.text = text = Discourse(mentions)
        self.pairs = Pairs(text, text.open, BACK, AHEAD)
        features = discourse_features(self.pairs) | screenplay_features(self.pairs)
        self.feature_names = list(features)
        self.pair_features = self.pairs.stack(features)
        self.weights = weights or Weights.load(self.feature_names)
        self._presence = _Presence(text)

    def solve(self, pull: NDArray[np.float64] | None = None) -> Resolution:
        """`pull` holds log-likelihoods. The cost is the negative log-probability of the likeliest names."""
        names = self.start()
        for _ in self.read(names, pull):
            pass
        names = names[self.text.of_mention]
        return Resolution(names, float(-np.log(names.max(axis=1)).sum()))

    def start(self) -> NDArray[np.float64]:
        """The names of all nodes as their words alone give them, which is what looking ahead sees."""
        return self.text.one_hot(np.where(self.text.settled < 0, self.text.label, self.text.settled))

    def read(self, names: NDArray[np.float64], pull: NDArray[np.float64] | None = None) -> Iterator[NDArray]:
        """Fill in the open rows of `names` in order. After each, yield its person features u, which training needs."""
        text, weights = self.text, self.weights
        forms = text.form[text.open]
        links = np.exp(np.einsum("mkf,mf->mk", self.pair_features, weights.pair[forms])) * self.pairs.possible
        pulls = np.zeros_like(names)
        if pull is not None:
            pulls[text.of_mention] = pull
        called: dict[tuple[int, int], NDArray[np.float64]] = defaultdict(lambda: np.zeros(text.null + 1))
        for node, form, link, others in zip(text.open, forms, links, self.pairs.other, strict=True):
            owner = text.owner[node]
            wording = (text.head[node], int(names[owner].argmax()) if owner >= 0 else -1)
            person = self._person_features(node, names, called[wording])
            support = np.exp(weights.fresh[form] @ person) + link @ names[others]
            scores = weights.person[form] @ person + np.log(support) + pulls[node]
            odds = np.exp(scores - scores.max())
            names[node] = odds / odds.sum()
            if not text.is_pronoun[node]:
                called[wording] += names[node]
            yield person

    def _person_features(self, node: int, names: NDArray[np.float64], called: NDArray[np.float64]) -> NDArray:
        """u, as (features, cast + 1) in the order of PERSON_FEATURES."""
        text, presence, traits = self.text, self._presence, self.text.traits[node]
        null, nobody = presence.null, np.zeros(text.null + 1)
        spelt = presence.columns == text.label[node]
        shares = nobody.copy()
        shares[[text.cast.columns[name] for name in traits.fits]] = 1
        speaks, named, share = presence.scenes[traits.scene]
        agent, owner = text.agent[node], text.owner[node]
        acts = names[agent] * (1 - null) if agent >= 0 else nobody
        topic = text.topic[node]
        carries_on = names[topic] * (1 - null) if traits.agentless and agent < 0 <= topic else nobody
        inward, outward = traits.reach == "inward", traits.reach == "outward"
        before = text.traits[node - 1]
        after_patient = (
            node - 1 != agent
            and before.role in ("object", "oblique")
            and (before.sentence, before.clause) == (traits.sentence, traits.clause)
        )
        later = np.zeros((3, text.null + 1))
        for other in range(node + 1, min(node + 1 + AHEAD, len(text))):
            column, gap = text.settled[other], text.sentence[other] - text.sentence[node]
            if column >= 0 and other != agent and gap <= 1:
                later[0, column] = gap == 0
                later[1, column] = gap == 0 and text.traits[other].clause == traits.clause
                later[2, column] = gap == 1 and not text.is_turn[other] and text.traits[other].role == "subject"
        return np.array(
            [
                null,
                text.gender[node] * text.cast_gender < 0,
                (text.cast_gender == 0) * (1 - null) * abs(text.gender[node]),
                spelt,
                spelt * traits.generic,
                spelt * presence.silent,
                shares,
                null * bool(traits.fits),
                null * traits.generic,
                null * traits.animal,
                speaks,
                named,
                share,
                presence.share,
                presence.silent,
                acts,
                acts * inward,
                acts * outward,
                acts * after_patient,
                acts * traits.subordinate,
                carries_on,
                carries_on * inward,
                carries_on * outward,
                *later,
                names[owner] * (1 - null) if owner >= 0 else nobody,
                called / (called.sum() + 1),
            ]
        )


class _Presence:
    """How much of each scene, and of the script, each person has."""

    def __init__(self, text: Discourse) -> None:
        self.columns = np.arange(text.null + 1)
        self.null = (self.columns == text.null).astype(float)
        spoken = text.one_hot(np.where(text.is_turn, text.settled, -1))
        named = text.one_hot(np.where(text.settled < 0, text.label, text.settled))
        self.silent = (spoken.sum(axis=0) == 0) * (1 - self.null)
        self.share = self._log_share(named)
        scenes, starts = np.unique(text.scene, return_index=True)
        self.scenes = {
            scene: (turns.any(axis=0), mentions.any(axis=0), self._log_share(mentions))
            for scene, turns, mentions in zip(
                scenes, np.split(spoken, starts)[1:], np.split(named, starts)[1:], strict=True
            )
        }

    def _log_share(self, named: NDArray[np.float64]) -> NDArray[np.float64]:
        """Halved, which brings it near the range of the other features. The absent share one count between them."""
        counts = named.sum(axis=0) + 1 / len(self.columns)
        return np.log(counts / counts.sum()) * (1 - self.null) / 2
