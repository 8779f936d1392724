"""One probability for each link from the two directions' posteriors, in two logistic regressions.

The first weighs each link that either direction proposes against its neighbours and rivals. But agreement gives a word
one partner, and leaves out an article that the other language lacks, or half of what it writes as one compound. So the
second lets a word with no link *join* the link of a word beside it.

No feature names a word or a language. Each regression has one set of weights for frequent words and one for rare
ones, which `training/alignment.py` fits.
"""

import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from castlink.bitext.agreement.habits import CLINGING, FREQUENT, IS_PUNCTUATION, UNLINKED
from castlink.bitext.corpus import Corpus, Floats, Integers
from castlink.bitext.grid import Grid
from castlink.bitext.model import Both
from castlink.learn.descent import probability

WEIGHTS = Path(__file__).with_suffix(".json")
DOUBT = 1e-4  # Neither direction is believed beyond this.
PROPOSED = 0.03
LINKED = 0.5
# The cells around a link, in groups that share a weight: in step, swapped, of the same word, and nearly in step.
AROUND = [
    [(-1, -1)],
    [(1, 1)],
    [(1, -1), (-1, 1)],
    [(0, 1), (0, -1), (1, 0), (-1, 0)],
    [(-1, -2), (-2, -1), (-2, -2), (1, 2), (2, 1), (2, 2)],
]
_STEPS = np.concatenate(AROUND).T[:, :, None]
_GROUPS = np.eye(len(AROUND), dtype=np.float32).repeat(list(map(len, AROUND)), axis=1)
REACH = np.array([-1, -2, 1, 2])  # from a linked word to those that may join it
LARGE_TEXT = np.log([5e4, 5e5]), [0, 1]  # tokens


class Evidence(NamedTuple):
    batch: Corpus
    posteriors: Both
    association: Floats  # over cells
    traits: Floats  # (n_traits, n_tokens): the source's tokens, then the target's
    largeness: float  # of the training text


class Questions(NamedTuple):
    """Cells that may be links."""

    cells: Integers
    features: Floats  # (n_features, n_cells)
    frequent: Floats  # from 0 to 1, the say of the weights for frequent words

    def answers(self, weights: Floats) -> Floats:
        if_frequent, if_rare = weights @ self.features
        return probability(if_rare + self.frequent * (if_frequent - if_rare))


@cache
def fitted_weights() -> dict[str, Floats]:
    return {name: np.array(own, np.float32) for name, own in json.loads(WEIGHTS.read_bytes()).items()}


@cache
def largeness(n_tokens: int) -> float:
    """In a large text, a word without a link is less often one that the lexicon merely does not know."""
    return float(np.interp(np.log(n_tokens), *LARGE_TEXT))


def combine(evidence: Evidence, weights: dict[str, Floats]) -> Floats:
    links = agreed(*evidence.posteriors)
    if evidence.batch.n_cells:
        asked = proposals(evidence, links)
        links[asked.cells] = asked.answers(weights["proposals"])
        asked = joins(evidence, links)
        np.maximum.at(links, asked.cells, asked.answers(weights["joins"]))
    return links


def agreed(forward: Floats, reverse: Floats) -> Floats:
    """The geometric mean of the odds lets one direction's certainty outweigh the other's lesser doubt."""
    odds = np.sqrt(
        (forward + DOUBT) * (reverse + DOUBT) / ((np.abs(1 - forward) + DOUBT) * (np.abs(1 - reverse) + DOUBT))
    )
    return odds / (odds + 1)


def proposals(evidence: Evidence, links: Floats) -> Questions:
    grid = Grid(evidence.batch, np.flatnonzero(links > PROPOSED))
    belief, source = links[grid.cells], evidence.traits.take(grid.tokens[0], 1)
    target = evidence.traits.take(grid.tokens[1] + len(evidence.batch.source.tokens), 1)
    rivals = [grid.by_token(n, belief).take(grid.tokens[n]) - belief for n in (0, 1)]
    own = np.array([np.ones_like(belief), np.log(belief / (1.001 - belief)) / 3, _strength(evidence, grid.cells)])
    features = [
        own,
        own * evidence.largeness,
        _GROUPS @ grid.beside(grid.spread(belief, corners=1), *_STEPS),
        [belief, rivals[0] + rivals[1], rivals[0] * rivals[1]],
        (source + target)[[FREQUENT, IS_PUNCTUATION, UNLINKED]],
        np.abs(source - target)[[FREQUENT, IS_PUNCTUATION]],
    ]
    return Questions(grid.cells, np.concatenate(features), np.sqrt(source[FREQUENT] * target[FREQUENT]))


def joins(evidence: Evidence, links: Floats) -> Questions:
    """A cell for each unlinked word near a linked one, its *host*, with the host's partner."""
    batch, (linked,) = evidence.batch, (links > LINKED).nonzero()
    pairs, *positions = batch.locate(linked)
    firsts = batch.layout[:2].take(pairs, 1)
    tokens, lengths = firsts + positions, batch.layout[:2].take(pairs + 1, 1) - firsts
    tokens[1] += len(batch.source.tokens)
    is_free = np.ones(evidence.traits.shape[1], bool)
    is_free[tokens] = False
    places = positions + REACH[:, None, None]
    may_join = (places >= 0) & (places < lengths) & is_free.take(tokens + REACH[:, None, None], mode="clip")
    may_join[1::2] &= may_join[::2]  # No linked word stands between.
    reach, side, link = np.nonzero(may_join)
    step, host, partner = REACH[reach], tokens[side, link], tokens[1 - side, link]
    cells = linked[link] + step * np.where(side, 1, lengths[1, link])
    own, forward, reverse = evidence.traits.take(host + step, 1), *(both[cells] for both in evidence.posteriors)
    ones = np.ones(len(cells), np.float32)
    features: list = [
        [ones, ones * evidence.largeness, np.abs(step) > 1, (step < 0) * own[CLINGING], (step > 0) * own[CLINGING]],
        [links[linked[link]], links[cells], _strength(evidence, cells)],
        [is_free.take(partner + way * np.sign(step), mode="clip") for way in (1, -1)],
        np.log(np.where(side, [forward, reverse], [reverse, forward]) + 0.01),
        own[:CLINGING],
        evidence.traits[:CLINGING].take(host, 1),
        evidence.traits[:CLINGING].take(partner, 1),
    ]
    return Questions(cells, np.concatenate(features, dtype=np.float32), own[FREQUENT])


def _strength(evidence: Evidence, cells: Integers) -> np.ndarray:
    return np.log1p(evidence.association[cells]) / 3
