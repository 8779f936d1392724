"""The supervised model: training, inference and its stored arrays."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from castlink.bitext.chain import Chain
from castlink.bitext.corpus import Corpus, Floats
from castlink.bitext.links import Gold, Links
from castlink.bitext.model import Arrays, Beliefs, Both, Inference, Matcher, Model, Stored, Words
from castlink.bitext.supervised.features import N_FEATURES, Candidates
from castlink.bitext.supervised.margin import N_WEIGHTS, Matching, fit_margin
from castlink.bitext.supervised.network import Networks, fit_networks
from castlink.bitext.supervised.precedents import N_COUNTS, Precedents
from castlink.bitext.supervised.profiles import N_COMMON, N_MEASURED, N_USAGES, Described, Profiles
from castlink.learn.descent import probability

if TYPE_CHECKING:
    from scipy.sparse import csr_array

MAX_GOLD_CELLS = 2_000_000  # about 4,000 pairs, beyond which so small a model learns no more


@dataclass(frozen=True, eq=False)
class SupervisedModel:
    base: Model
    profiles: list[Profiles]
    precedents: Precedents
    networks: Networks
    weights: Floats  # of the matching

    @classmethod
    def train(cls, base: Model, corpus: Corpus, gold: Gold) -> "SupervisedModel":
        """`gold` covers the first pairs of `corpus`, and those with no link are left out."""
        counts = base.link_counts()
        profiles = [Profiles.of(side, counts.sum(axis=1 - n)) for n, side in enumerate(corpus.sides)]
        labelled = np.bincount(gold.possible.pairs, minlength=len(corpus)) > 0
        batch = corpus.select(labelled).batches(MAX_GOLD_CELLS)[0]
        inference = base.inference(corpus)
        candidates = Candidates(batch, inference, inference.beliefs(batch), _describe(profiles, corpus))
        grid = candidates.grid
        codes = Links(len(corpus), np.flatnonzero(labelled)[grid.pairs], grid.places[0], grid.places[1]).codes
        sure, possible = np.isin(codes, gold.sure.codes), np.isin(codes, gold.possible.codes)
        precedents, from_others = Precedents.of(
            candidates.keys(), grid.pairs, sure, candidates.beliefs[2] * (sure | ~possible)
        )
        features = candidates.features(from_others)
        networks, held_out = fit_networks(features, candidates.ranks, grid.pairs, sure, sure | ~possible)
        return cls(base, profiles, precedents, networks, fit_margin(Matching(candidates, held_out), sure, possible))

    @property
    def words(self) -> Words:
        return self.base.words

    def inference(self, corpus: Corpus) -> "SupervisedInference":
        return SupervisedInference(self, self.base.inference(corpus), _describe(self.profiles, corpus))

    def link_counts(self) -> "csr_array":
        return self.base.link_counts()

    def arrays(self) -> Arrays:
        arrays = {f"network_{name}": array for name, array in self.networks._asdict().items()}
        arrays |= {f"precedent_{name}": array for name, array in self.precedents._asdict().items()}
        arrays |= {f"profiles{n}": profiles.measured for n, profiles in enumerate(self.profiles)}
        return self.base.arrays() | arrays | {"matching": self.weights}

    @classmethod
    def restore(cls, base: Model, stored: Stored) -> "SupervisedModel":
        profiles = [
            Profiles(words, stored.weights(f"profiles{n}", (len(words) + 1, N_MEASURED + N_USAGES)))
            for n, words in enumerate(base.words)
        ]
        n_keys = max(len(stored["precedent_keys"]), 1)
        precedents = Precedents(
            stored.numbers("precedent_keys", (n_keys,), np.uint64),
            stored.numbers("precedent_counts", (n_keys, N_COUNTS)),
        )
        n_units = len(stored["network_outputs"])
        shapes = {"weights": (N_FEATURES, n_units), "words": (2, N_COMMON + 1, n_units), "outputs": (n_units,)}
        networks = Networks(**{name: stored.weights(f"network_{name}", shape) for name, shape in shapes.items()})
        return cls(base, profiles, precedents, networks, stored.weights("matching", (N_WEIGHTS,)))


@dataclass(frozen=True, eq=False)
class SupervisedInference(Matcher):
    """Each direction alone is the unsupervised model's."""

    model: SupervisedModel
    base: Inference
    described: list[Described]

    def match(self, batch: Corpus) -> Links:
        chosen = np.zeros(batch.n_cells, bool)
        if batch.n_cells:
            matching = Matching(*self._judge(batch, self.beliefs(batch)))
            chosen[matching.grid.cells] = matching.best(self.model.weights)
        return Links.from_cells(batch, chosen)

    def combine(self, batch: Corpus, beliefs: Beliefs) -> Floats:
        probabilities = np.zeros(batch.n_cells, np.float32)
        if batch.n_cells:
            candidates, log_odds = self._judge(batch, beliefs)
            probabilities[candidates.grid.cells] = probability(log_odds)
        return probabilities

    def beliefs(self, batch: Corpus) -> Beliefs:
        return self.base.beliefs(batch)

    def viterbi(self, batch: Corpus) -> Both:
        return self.base.viterbi(batch)

    def chains(self, batch: Corpus) -> tuple[Chain, Chain]:
        return self.base.chains(batch)

    def _judge(self, batch: Corpus, beliefs: Beliefs) -> tuple[Candidates, Floats]:
        candidates = Candidates(batch, self.base, beliefs, self.described)
        features = candidates.features(self.model.precedents.features(candidates.keys()))
        return candidates, self.model.networks.log_odds(features, candidates.ranks)


def _describe(profiles: list[Profiles], corpus: Corpus) -> list[Described]:
    return [profiles[n].look_up(side.words, n) for n, side in enumerate(corpus.sides)]
