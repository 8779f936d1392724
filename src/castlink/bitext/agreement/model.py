"""The trained default model, and inference with it."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from castlink.bitext.agreement import combining, lexicon
from castlink.bitext.agreement.habits import Habits, traits
from castlink.bitext.agreement.lexicon import Margin, Shares
from castlink.bitext.agreement.vocabulary import KIND, N_KINDS, N_LEVELS, WORD, Entries, Vocabulary
from castlink.bitext.chain import Chain, Jumps
from castlink.bitext.corpus import Corpus, Floats, Integers
from castlink.bitext.model import Arrays, Beliefs, Both, Stored, Words
from castlink.bitext.table import Table
from castlink.bitext.trellis import N_JUMPS

if TYPE_CHECKING:
    from scipy.sparse import csr_array


@dataclass(frozen=True, eq=False)
class AgreementModel:
    """Lists hold the source language's part, then the target's."""

    vocabularies: list[Vocabulary]
    table: Table  # expected links between keys
    margins: list[Margin]
    habits: list[Habits]

    @property
    def words(self) -> Words:
        return self.vocabularies[0].words, self.vocabularies[1].words

    @cached_property
    def traits(self) -> list[Floats]:
        return list(map(traits, self.habits, self.vocabularies))

    def inference(self, corpus: Corpus) -> "AgreementInference":
        return AgreementInference(self, [self.vocabularies[n].look_up(corpus.sides[n].words) for n in (0, 1)])

    def link_counts(self) -> "csr_array":
        source, target = self.vocabularies
        counts = self.table.matrix(target.n_keys)[source.keys[:, WORD]][:, target.keys[:, WORD]]
        counts.data += lexicon.DISCOUNT
        return counts

    def arrays(self) -> Arrays:
        arrays = self.table._asdict()
        for n, vocabulary in enumerate(self.vocabularies):
            own = {"counts": vocabulary.counts, "keys": vocabulary.keys, "rows": vocabulary.rows}
            own |= self.margins[n]._asdict() | self.habits[n]._asdict()
            arrays |= {f"{name}{n}": array for name, array in own.items()}
        return arrays

    @classmethod
    def restore(cls, words: Words, stored: Stored) -> "AgreementModel":
        vocabularies, margins, habits = [], [], []
        for n in (0, 1):
            n_words, n_keys, n_rows = len(words[n]), len(stored[f"links{n}"]), len(stored[f"null{n}"])
            keys = stored.indices(f"keys{n}", (n_words, N_LEVELS), n_keys)
            rows = stored.indices(f"rows{n}", (n_words,), n_rows)
            vocabularies.append(Vocabulary(words[n], stored.numbers(f"counts{n}", (n_words,), np.int64), keys, rows))
            stored.require(n_rows >= N_KINDS > keys[:, KIND].max() and vocabularies[n].n_keys == n_keys)
            margins.append(Margin(*(stored.numbers(f"{name}{n}", (n_keys,)) for name in Margin._fields)))
            by_row = (stored.numbers(f"{name}{n}", (n_rows,)) for name in Habits._fields[1:])
            habits.append(Habits(stored.numbers(f"jumps{n}", (3, n_rows, N_JUMPS)), *by_row))
        table = stored.table(vocabularies[0].n_keys, vocabularies[1].n_keys)
        return cls(vocabularies, table, margins, habits)


@dataclass(frozen=True, eq=False)
class AgreementInference:
    model: AgreementModel
    entries: list[Entries]

    def beliefs(self, batch: Corpus) -> Beliefs:
        forward, reverse = self.chains(batch)
        return Beliefs((forward.infer()[0], reverse.infer()[0]), forward.emission)

    def viterbi(self, batch: Corpus) -> Both:
        forward, reverse = self.chains(batch)
        return forward.viterbi(), reverse.viterbi()

    def combine(self, batch: Corpus, beliefs: Beliefs) -> Floats:
        return combining.combine(self.evidence(batch, beliefs), combining.fitted_weights())

    def evidence(self, batch: Corpus, beliefs: Beliefs) -> combining.Evidence:
        own = np.hstack([self.model.traits[n].take(rows, 1) for n, rows in enumerate(self._rows(batch))])
        return combining.Evidence(batch, *beliefs, own, combining.largeness(self.model.vocabularies[0].n_tokens))

    def _association(self, batch: Corpus, own: Shares | None) -> Floats:
        appeal = [self.model.habits[n].appeal.take(rows) for n, rows in enumerate(self._rows(batch))]
        scores = lexicon.scores(batch, self.model.table, self.model.margins, self.entries, appeal, own)
        return lexicon.tempered(scores, self.model.vocabularies[0].n_tokens)

    def chains(self, batch: Corpus, own: Shares | None = None) -> tuple[Chain, Chain]:
        model, rows, scores = self.model, self._rows(batch), self._association(batch, own)
        jumps = [Jumps(model.habits[n].jumps, rows[n]) for n in (0, 1)]
        forward, reverse = (
            Chain(batch, n, scores, model.habits[1 - n].null.take(rows[1 - n]), jumps[n], jumps[1 - n]) for n in (0, 1)
        )
        return forward, reverse

    def _rows(self, batch: Corpus) -> list[Integers]:
        return [self.entries[n].rows.take(batch.sides[n].tokens) for n in (0, 1)]
