"""Scoring word links against gold links, sure and possible (Och and Ney 2003)."""

from dataclasses import dataclass

import numpy as np

from castlink.bitext.corpus import Corpus
from castlink.bitext.links import Gold, Links

RARE = 5  # A word is rare if the text has it at most this often.
THRESHOLDS = (0.01, 0.02, *(step / 20 for step in range(1, 20)), 0.98, 0.99)


@dataclass(frozen=True, slots=True)
class Score:
    """Counts of links. A share of nothing is reported as zero."""

    predicted: int
    sure: int
    predicted_sure: int
    predicted_possible: int

    @property
    def precision(self) -> float:
        return self.predicted_possible / max(self.predicted, 1)

    @property
    def recall(self) -> float:
        return self.predicted_sure / max(self.sure, 1)

    @property
    def aer(self) -> float:
        """The alignment error rate, 1 - (|A ∩ S| + |A ∩ P|) / (|A| + |S|)."""
        total = self.predicted + self.sure
        return (total - self.predicted_sure - self.predicted_possible) / max(total, 1)

    def figures(self) -> dict[str, float]:
        return {"aer": self.aer, "precision": self.precision, "recall": self.recall, "links": self.predicted}


def score(links: Links, gold: Gold) -> Score:
    if len(links) != len(gold):
        raise ValueError(f"there are links for {len(links)} pairs, and gold links for {len(gold)}")
    sure, possible = (int(np.isin(links.codes, own.codes).sum()) for own in (gold.sure, gold.possible))
    return Score(len(links.i), len(gold.sure.i), sure, possible)


def curve(links: Links, gold: Gold) -> dict[float, Score]:
    """The score at each threshold, of links that carry probabilities."""
    if links.probabilities is None:
        raise ValueError("the links have no probabilities")
    return {threshold: score(links.where(links.probabilities >= threshold), gold) for threshold in THRESHOLDS}


def rare_only(links: Links, gold: Gold, text: Corpus, first: int = 0) -> tuple[Links, Gold]:
    """The links that touch a rare word of `text`, whose pairs from `first` on are the ones linked."""
    is_rare = [np.bincount(side.tokens) <= RARE for side in text.sides]

    def keep(own: Links) -> Links:
        source, target = (
            rare[side.tokens[side.starts[first + own.pairs] + places]]
            for rare, side, places in zip(is_rare, text.sides, (own.i, own.j), strict=True)
        )
        return own.where(source | target)

    return keep(links), Gold(keep(gold.sure), keep(gold.possible))
