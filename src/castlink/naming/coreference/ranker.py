"""The default: a fitted model that reads the script once and gives each mention a probability for each name.

    P(z_m = p)  ∝  exp(v · u_mp + pull_mp) · (exp(f · h_mp) + Σ_a exp(w · g_ma) P(z_a = p))

A mention takes its name from an antecedent a, with pair features g, or afresh; u says how well the person p
fits the words, and h how likely p is with no antecedent.
Doubt about an antecedent passes on to what refers to it, which keeps the probabilities honest.
"""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from castlink.mentions import Mentions
from castlink.naming.coreference.discourse import Discourse, Resolution
from castlink.naming.coreference.pairs import Pairs, discourse_features, screenplay_features
from castlink.naming.coreference.people import FIT_FEATURES, PRIOR_FEATURES, People

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
# Nodes looked at on each side. Anybody further off is still reached afresh.
BACK, AHEAD = 24, 5


@dataclass(frozen=True, slots=True, eq=False)
class Weights:
    """Each has a row for each form of mention."""

    pair: NDArray[np.float64]  # w
    fit: NDArray[np.float64]  # v
    prior: NDArray[np.float64]  # f

    @classmethod
    def load(cls, pair_features: list[str]) -> "Weights":
        stored = json.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))
        tables = {"pair": pair_features, "fit": FIT_FEATURES, "prior": PRIOR_FEATURES}
        return cls(*(np.array([stored[table][name] for name in names]).T for table, names in tables.items()))


class Ranker:
    def __init__(self, mentions: Mentions, weights: Weights | None = None) -> None:
        self.text = text = Discourse(mentions)
        self.pairs = Pairs(text, text.open, BACK, AHEAD)
        features = discourse_features(self.pairs) | screenplay_features(self.pairs)
        self.feature_names = list(features)
        self.pair_features = self.pairs.stack(features)
        self.weights = weights or Weights.load(self.feature_names)
        self.people = People(text)

    def solve(self, pull: NDArray[np.float64] | None = None) -> Resolution:
        """`pull` holds log-likelihoods. The cost is the negative log-probability of the likeliest names."""
        names = self.start()
        for _ in self.read(names, pull):
            pass
        names = names[self.text.of_mention]
        return Resolution(names, float(-np.log(names.max(axis=1)).sum()))

    def start(self) -> NDArray[np.float64]:
        """The names of all nodes as their words alone give them, which is what looking ahead sees."""
        return self.text.one_hot(self.text.spelt)

    def read(self, names: NDArray[np.float64], pull: NDArray[np.float64] | None = None) -> Iterator[NDArray]:
        """Fill in the open rows of `names` in order. After each, yield its features u, which training needs."""
        text, weights = self.text, self.weights
        forms = text.form[text.open]
        links = np.exp(np.einsum("mkf,mf->mk", self.pair_features, weights.pair[forms])) * self.pairs.possible
        pulls = np.zeros_like(names)
        if pull is not None:
            pulls[text.of_mention] = pull
        self.people.forget()
        for node, form, link, others in zip(text.open.tolist(), forms, links, self.pairs.other, strict=True):
            fit = self.people.fit(node, names)
            support = np.exp(weights.prior[form] @ self.people.prior(node)) + link @ names[others]
            scores = weights.fit[form] @ fit + np.log(support) + pulls[node]
            odds = np.exp(scores - scores.max())
            names[node] = odds / odds.sum()
            yield fit
            self.people.remember(node, names)
