"""The default: a fitted model that reads the script once and gives each mention a probability for each name.

    P(z_m = p)  ∝  exp(v · u_mp + pull_mp) · (exp(f · h_mp) + Σ_a exp(w · g_ma) P(z_a = p))

A mention takes its name from an antecedent a, with pair features g, or afresh; u says how well the person p
fits the words, and h how likely p is with no antecedent.
Doubt about an antecedent passes on to what refers to it, which keeps the probabilities honest.
"""

import json
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from castlink.mentions import Mentions
from castlink.naming.coreference.discourse import Discourse, Resolution
from castlink.naming.coreference.pairs import Features, Pairs, discourse_features, screenplay_features
from castlink.naming.coreference.people import FIT_FEATURES, PRIOR_FEATURES, People

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
# Nodes looked at on each side. Anybody further off is still reached afresh.
BACK, AHEAD = 24, 5
IS_AGENT = FIT_FEATURES.index("is agent")

Matrix = NDArray[np.float64]


@dataclass(frozen=True, slots=True, eq=False)
class Weights:
    """Each array has a row for each form of mention."""

    pair: Matrix  # w
    fit: Matrix  # v
    prior: Matrix  # f
    # For each cue of a setting: how it draws later pronouns, and how it points a pronoun to the one who acts.
    cues: Mapping[str, tuple[float, float]]

    @classmethod
    def load(cls, pair_features: Iterable[str]) -> "Weights":
        stored = json.loads(WEIGHTS_FILE.read_bytes())
        tables = {"pair": pair_features, "fit": FIT_FEATURES, "prior": PRIOR_FEATURES}
        pair, fit, prior = (np.array([stored[table][name] for name in names]).T for table, names in tables.items())
        return cls(pair, fit, prior, stored["cues"])

    def of_settings(self, text: Discourse) -> Matrix:
        """The sums of each node's cues: (2, nodes)."""
        known = [
            (node, *self.cues[cue]) for node, one in enumerate(text.traits) for cue in one.setting if cue in self.cues
        ]
        nodes, *columns = np.reshape(known, (-1, 3)).T
        return np.array([np.bincount(nodes.astype(int), column, len(text)) for column in columns])


def pair_features(pairs: Pairs) -> Features:
    return discourse_features(pairs) | screenplay_features(pairs)


class Ranker:
    def __init__(self, mentions: Mentions, weights: Weights | None = None) -> None:
        self.text = text = Discourse(mentions)
        self._people = People(text)
        pairs = Pairs(text, text.open, BACK, AHEAD)
        features = pair_features(pairs)
        self._weights = weights = weights or Weights.load(features)
        forms, is_pronoun = text.form[text.open], text.is_pronoun[text.open]
        draws, points_back = weights.of_settings(text)
        scores = np.einsum("mkf,mf->mk", pairs.stack(features), weights.pair[forms])
        self._others = pairs.other
        self._links = np.exp(scores + is_pronoun[:, None] * draws[pairs.other]) * pairs.possible
        self._fits = weights.fit[forms]
        self._fits[:, IS_AGENT] += is_pronoun * points_back[text.open]

    def solve(self, pull: Matrix | None = None) -> Resolution:
        """`pull` holds log-likelihoods. The cost is the negative log-probability of the likeliest names."""
        names = self.start()
        for _ in self.read(names, pull):
            pass
        names = names[self.text.of_mention]
        return Resolution(names, float(-np.log(names.max(axis=1)).sum()))

    def start(self) -> Matrix:
        """The names of all nodes as their words alone give them, which is what looking ahead sees."""
        return self.text.one_hot(self.text.spelt)

    def read(self, names: Matrix, pull: Matrix | None = None) -> Iterator[tuple[Matrix, Matrix]]:
        """Fill in the open rows of `names` in order. After each, yield its features u and h, which training needs."""
        text, people = self.text, self._people
        pulls = np.zeros_like(names)
        if pull is not None:
            pulls[text.of_mention] = pull
        people.forget()
        for node, weights, link, others in zip(text.open.tolist(), self._fits, self._links, self._others, strict=True):
            fit, prior = people.fit(node, names), people.prior(node)
            support = np.exp(self._weights.prior[text.form[node]] @ prior) + link @ names[others]
            scores = weights @ fit + np.log(support) + pulls[node]
            odds = np.exp(scores - scores.max())
            names[node] = odds / odds.sum()
            yield fit, prior
            people.remember(node, names)
