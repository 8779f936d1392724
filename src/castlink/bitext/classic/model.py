"""A trained published model, and its E-step."""

from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import TYPE_CHECKING

import numpy as np

from castlink.bitext.chain import Chain, Jumps
from castlink.bitext.classic import constraints, fertility
from castlink.bitext.classic.parameters import first_parameters
from castlink.bitext.corpus import Corpus, Floats, Integers
from castlink.bitext.model import Arrays, Beliefs, Both, Stored, Words
from castlink.bitext.table import Table
from castlink.bitext.trellis import LEAVING, N_JUMPS

if TYPE_CHECKING:
    from scipy.sparse import csr_array

DIAGONAL_NULL = 0.08  # Model 2's probability of NULL, as in fast_align
HMM_NULL = 0.2  # as in Och and Ney (2003)
WEAK_TRANSLATION = 0.001

# Models 3 and 4 get their first fertilities from the HMM's best alignments, in a step of its own.
TRANSFER = "transfer"


@dataclass(frozen=True, eq=False)
class ClassicModel:
    """Lists hold the source's part and then the target's, or the forward direction's and then the reverse's.

    Each pair of words that occurred together has a *slot*, counted from 1 along the table. Slot 0 stands for all other
    pairs, and each language's word after its last for all unseen words.
    """

    name: str
    words: Words
    table: Table  # expected links
    classes: list[Integers]  # of each word, for Model 4
    parameters: list[Arrays]

    @cached_property
    def slots(self) -> Table:
        return self.table._replace(values=np.arange(1, len(self.table.values) + 1, dtype=np.int32))

    @cached_property
    def places(self) -> list[dict[str, int]]:
        return [dict(zip(words, count())) for words in self.words]

    @cached_property
    def placements(self) -> list[fertility.Placement]:
        return [
            fertility.Placement(*(np.log(own[name]) for name in fertility.Placement._fields)) for own in self.parameters
        ]

    def inference(self, corpus: Corpus) -> "ClassicInference":
        numbers: list[Integers] = [
            np.array([places.get(word, len(places)) for word in side.words], np.int32)
            for places, side in zip(self.places, corpus.sides, strict=True)
        ]
        return ClassicInference(self, numbers)

    def link_counts(self) -> "csr_array":
        return self.table.matrix(len(self.words[1]))[:-1]

    def arrays(self) -> Arrays:
        arrays = self.table._asdict()
        for n in (0, 1):
            arrays |= {
                f"{name}{n}": array for name, array in (self.parameters[n] | {"classes": self.classes[n]}).items()
            }
        return arrays

    @classmethod
    def restore(cls, name: str, words: Words, stored: Stored) -> "ClassicModel":
        sizes = [len(own) for own in words]
        table = stored.table(sizes[0] + 1, sizes[1])
        classes = [stored.indices(f"classes{n}", (sizes[n] + 1,), fertility.N_CLASSES) for n in (0, 1)]
        blanks = (first_parameters(len(table.values) + 1, sizes[n], sizes[1 - n]) for n in (0, 1))
        parameters = [{key: stored.numbers(f"{key}{n}", own[key].shape) for key in own} for n, own in enumerate(blanks)]
        return cls(name, words, table, classes, parameters)


@dataclass(frozen=True, eq=False)
class ClassicInference:
    model: ClassicModel
    numbers: list[Integers]  # the model's number for each of the corpus's words

    def beliefs(self, batch: Corpus) -> Beliefs:
        step = Step(self, batch)
        (forward, _), (reverse, _) = step.expect()
        one, other = (own["translation"].take(step.slots) for own in self.model.parameters)
        return Beliefs((forward, reverse), np.sqrt(one * other) / WEAK_TRANSLATION)

    def viterbi(self, batch: Corpus) -> Both:
        forward, reverse = Step(self, batch).viterbi()
        return forward, reverse

    def combine(self, batch: Corpus, beliefs: Beliefs) -> Floats:
        return (beliefs.posteriors[0] + beliefs.posteriors[1]) / 2

    def chains(self, batch: Corpus) -> tuple[Chain, Chain]:
        if self.model.name not in ("hmm", "bijective", "symmetric"):
            raise ValueError(f"constraints need an HMM, which {self.model.name} is not")
        step = Step(self, batch)
        return step.chain(0), step.chain(1)


class Step:
    """The model's work on one batch."""

    def __init__(self, inference: ClassicInference, batch: Corpus) -> None:
        self.model, self.batch = inference.model, batch
        self.words = [inference.numbers[n][batch.sides[n].tokens] for n in (0, 1)]
        n_columns = len(self.model.words[1]) + 1
        self.slots = self.model.slots.look_up(batch, self.words[0][:, None], self.words[1][:, None], n_columns).ravel()

    @cached_property
    def tokens(self) -> tuple[Integers, Integers]:
        return self.batch.cell_tokens()

    def expect(self) -> list[tuple[Floats, Arrays]]:
        """For each direction, the cells' posteriors, and the counts of all but the translation parameters."""
        if self.model.name in ("ibm1", "ibm2"):
            return [self._independent(direction)[1:] for direction in (0, 1)]
        if self.model.name in (TRANSFER, "ibm3", "ibm4"):
            return [self._fertile(direction)[1:] for direction in (0, 1)]
        return [_infer_counting(chain) for chain in self._constrained_chains()]

    def viterbi(self) -> list[Floats]:
        if self.model.name in ("ibm1", "ibm2"):
            return [self._best_of_each(direction) for direction in (0, 1)]
        if self.model.name in ("ibm3", "ibm4"):
            return [self._fertile(direction)[0] for direction in (0, 1)]
        return [chain.viterbi() for chain in self._constrained_chains()]

    def chain(self, direction: int) -> Chain:
        translation, null = self._translations(direction)
        weights = np.ones((3, 1, N_JUMPS), np.float32)
        weights[LEAVING] = self.model.parameters[direction]["jumps"]
        given, emitted = (Jumps(weights, np.zeros_like(self.words[n])) for n in (direction, 1 - direction))
        emission = (1 - HMM_NULL) / HMM_NULL * translation
        return Chain(self.batch, direction, emission, null, given, emitted)

    def _constrained_chains(self) -> tuple[Chain, ...]:
        chains = self.chain(0), self.chain(1)
        if self.model.name == "symmetric":
            return constraints.symmetric(*chains)
        return tuple(map(constraints.bijective, chains)) if self.model.name == "bijective" else chains

    def _translations(self, direction: int) -> tuple[Floats, Floats]:
        """t for each cell, and NULL's for each emitted token."""
        own = self.model.parameters[direction]
        return own["translation"].take(self.slots), own["null"].take(self.words[1 - direction])

    def _independent(self, direction: int) -> tuple[Floats, Floats, Arrays]:
        """Models 1 and 2: the posteriors of NULL and of the cells, and the counts."""
        weights, null = self._translations(direction)
        emitted, counts = self.tokens[1 - direction], {}
        if self.model.name == "ibm2":
            # Dyer, Chahuneau and Smith (2013): p(i | j) is proportional to exp(-tension |i / I - j / J|).
            tension = self.model.parameters[direction]["tension"][0]
            distance = np.abs(self._relative_places(0) - self._relative_places(1))
            prior = np.exp(-tension * distance)
            prior /= np.bincount(emitted, prior)[emitted]
            weights, null = (1 - DIAGONAL_NULL) * prior * weights, DIAGONAL_NULL * null
        totals = np.bincount(emitted, weights) + null
        posterior, unlinked = (weights / totals[emitted]).astype(np.float32), null / totals
        if self.model.name == "ibm2":
            # A Newton step on the tension, kept as a numerator and a denominator so that batches add up.
            mean = np.bincount(emitted, prior * distance)
            curvature = np.sum((1 - unlinked) * (np.bincount(emitted, prior * distance**2) - mean**2))
            slope = np.sum((1 - unlinked) * mean) - np.sum(posterior * distance, dtype=float)
            counts["tension"] = np.array([tension * curvature + slope, curvature])
        return unlinked, posterior, counts

    def _relative_places(self, n: int) -> Floats:
        side = self.batch.sides[n]
        places = np.arange(1, len(side.tokens) + 1) - side.starts[:-1].repeat(side.lengths)
        return (places / side.lengths.repeat(side.lengths)).astype(np.float32)[self.tokens[n]]

    def _best_of_each(self, direction: int) -> Floats:
        unlinked, posterior, _ = self._independent(direction)
        emitted, highest = self.tokens[1 - direction], unlinked.astype(np.float32)
        np.maximum.at(highest, emitted, posterior)
        winners = np.flatnonzero(posterior == highest[emitted])
        chosen = np.zeros_like(posterior)
        chosen[winners[np.unique(emitted[winners], return_index=True)[1]]] = 1
        return chosen

    def _fertile(self, direction: int) -> tuple[Floats, Floats, Arrays]:
        """Models 3 and 4: the best alignment, the posteriors and the counts."""
        model, logs = self.model, self.model.placements[direction]
        best = self.chain(direction).viterbi()
        posterior = np.zeros_like(best)
        counts = fertility.Placement(*map(np.zeros_like, logs))
        fertility.search(
            4 if model.name == "ibm4" else 3,
            model.name != TRANSFER,
            self.batch.layout,
            direction,
            *map(np.log, self._translations(direction)),
            self.words[direction],
            *(model.classes[n][self.words[n]] for n in (direction, 1 - direction)),
            logs,
            counts,
            best,
            posterior,
        )
        if model.name == TRANSFER:
            posterior, _ = self.chain(direction).infer()
        return best, posterior, counts._asdict()


def _infer_counting(chain: Chain) -> tuple[Floats, Arrays]:
    counts = np.zeros_like(chain.given.weights)
    posterior, _ = chain.infer((counts, counts))
    return posterior, {"jumps": counts[LEAVING, 0]}
