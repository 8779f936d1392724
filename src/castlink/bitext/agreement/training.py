"""Training by agreement (Liang, Taskar and Klein 2006): a link counts by the product of its two posteriors."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy import sparse

from castlink.bitext.agreement.habits import first_habits, learn_clinging, learn_jumps, learn_linking
from castlink.bitext.agreement.lexicon import Margin, Shares, discounted
from castlink.bitext.agreement.model import AgreementInference, AgreementModel
from castlink.bitext.agreement.vocabulary import N_LEVELS, Vocabulary
from castlink.bitext.corpus import Corpus, Floats, Integers
from castlink.bitext.model import Both
from castlink.bitext.table import Table
from castlink.bitext.workers import batches_of, in_order
from castlink.progress import progress_bar


class Round(NamedTuple):
    """A pass of EM. The lexicon is always learned; habits wait until it is worth learning them from."""

    max_cells: float  # A larger corpus is sampled, since the early rounds only need the common words.
    learns_linking: bool = False
    learns_jumps: bool = False
    power: float = 1.0  # on the product of the posteriors, which is tiny while they are flat, and harsh on doubt later


ROUNDS = (
    Round(2e6, power=0.5),
    Round(2e6),
    Round(3e6),
    Round(3e6, learns_linking=True, learns_jumps=True),
    Round(6e6, learns_linking=True, learns_jumps=True, power=0.7),
    Round(15e6, learns_linking=True, learns_jumps=True, power=0.7),
    Round(np.inf, learns_linking=True, learns_jumps=True, power=0.7),
    Round(np.inf, learns_linking=True, power=0.7),
)
MIN_SHARE = 0.005  # Weaker links are not counted, which keeps the table sparse.
MAX_WAITING = 4_000_000  # links, before they are summed by word


class _Tally(NamedTuple):
    """What one batch adds to the counts."""

    shares: Shares
    links: sparse.coo_array  # (source words, target words)
    jumps: Both | None


class _Counts:
    """The sum of a round's tallies."""

    def __init__(self, model: AgreementModel) -> None:
        self.seen = [np.zeros(len(words), np.int64) for words in model.words]
        self.jumps = [np.zeros_like(habits.jumps) for habits in model.habits]
        self._links = [sparse.coo_array((len(self.seen[0]), len(self.seen[1])), dtype=np.float32)]

    def add(self, batch: Corpus, tally: _Tally) -> None:
        for n, side in enumerate(batch.sides):
            np.add.at(self.seen[n], side.tokens, 1)
            if tally.jumps:
                self.jumps[n] += tally.jumps[n]
        self._links.append(tally.links)
        if sum(part.nnz for part in self._links[1:]) > max(MAX_WAITING, self._links[0].nnz):
            self._links = [self.links()]

    def links(self) -> sparse.coo_array:
        weights, rows, columns = map(np.concatenate, zip(*((p.data, p.row, p.col) for p in self._links), strict=True))
        return _sum_by(weights, rows, columns, self._links[0].shape).tocoo()


def train(corpus: Corpus, threads: int | None) -> AgreementModel:
    model = _untrained([Vocabulary.of(side) for side in corpus.sides])
    batches = batches_of(corpus)
    samples = [_sample(len(batches), plan.max_cells / corpus.n_cells) for plan in ROUNDS]
    shares: dict[int, Shares] = {}
    with progress_bar("Training", sum(map(len, samples))) as bar:
        for plan, sample in zip(ROUNDS, samples, strict=True):
            expect, counts = partial(_expect, model.inference(corpus), plan, batches, shares), _Counts(model)
            tallies = in_order(expect, sample, threads)
            for n, tally in zip(sample, tallies, strict=True):
                shares[n] = tally.shares
                counts.add(batches[n], tally)
                bar.update()
            model = _maximise(model, plan, counts)
    habits = list(map(learn_clinging, model.habits, model.vocabularies, corpus.sides))
    return replace(model, table=discounted(model.table), habits=habits)


def _untrained(vocabularies: list[Vocabulary]) -> AgreementModel:
    source, target = vocabularies
    table = Table.of(sparse.csr_array((source.n_keys, target.n_keys), dtype=np.float32))
    margins = [Margin(*np.zeros((2, vocabulary.n_keys), np.float32)) for vocabulary in vocabularies]
    return AgreementModel(vocabularies, table, margins, list(map(first_habits, vocabularies)))


def _sample(n_batches: int, share: float) -> list[int]:
    """Batches from all over the corpus, by the golden ratio. A larger sample includes every smaller one."""
    scattered = np.argsort(np.arange(n_batches) * (np.sqrt(5) - 1) / 2 % 1)
    return sorted(scattered[: int(np.ceil(min(share, 1) * n_batches))].tolist())


def _expect(
    inference: AgreementInference, plan: Round, batches: list[Corpus], shares: dict[int, Shares], number: int
) -> _Tally:
    batch, jumps = batches[number], None
    if plan.learns_jumps:
        jumps = np.zeros_like(inference.model.habits[0].jumps), np.zeros_like(inference.model.habits[1].jumps)
    forward, reverse = inference.chains(batch, shares.get(number))
    agreed, _ = forward.infer(jumps)
    agreed *= reverse.infer(jumps and jumps[::-1])[0]
    cells = np.flatnonzero(agreed > MIN_SHARE ** (1 / plan.power))
    weights = agreed[cells] ** plan.power
    tokens = batch.tokens_of(cells)
    by_token = [np.bincount(tokens[n], weights, len(batch.sides[n].tokens)).astype(np.float32) for n in (0, 1)]
    words = batch.source.tokens[tokens[0]], batch.target.tokens[tokens[1]]
    links = sparse.coo_array((weights, words), shape=(len(batch.source.words), len(batch.target.words)))
    return _Tally(Shares(cells.astype(np.int32), weights, by_token), links, jumps)


def _maximise(model: AgreementModel, plan: Round, counts: _Counts) -> AgreementModel:
    source, target = model.vocabularies
    links = counts.links()
    keys = source.keys.take(links.row, 0).ravel(), target.keys.take(links.col, 0).ravel()
    table = _sum_by(links.data.repeat(N_LEVELS), *keys, (source.n_keys, target.n_keys))
    margins, habits = [], list(model.habits)
    for n, (vocabulary, seen) in enumerate(zip(model.vocabularies, counts.seen, strict=True)):
        linked = np.bincount(links.coords[n], links.data, len(seen))
        rarity = seen.sum() / np.maximum(vocabulary.by_key(seen), 1)
        margins.append(Margin(vocabulary.by_key(linked).astype(np.float32), rarity.astype(np.float32)))
        if plan.learns_linking:
            habits[n] = learn_linking(habits[n], vocabulary, seen, linked)
        if plan.learns_jumps:
            habits[n] = learn_jumps(habits[n], vocabulary, counts.jumps[n])
    return AgreementModel(model.vocabularies, Table.of(table), margins, habits)


def _sum_by(weights: Floats, rows: Integers, columns: Integers, shape: tuple[int, int]) -> sparse.csr_array:
    """The sparse matrix of summed `weights`. As a product of two matrices it needs no sorting."""
    steps = np.arange(len(weights) + 1, dtype=np.int32)
    left = sparse.csc_array((weights, rows, steps), shape=(shape[0], len(weights))).tocsr()
    grouped = sparse.csr_array((left.data, columns.take(left.indices), left.indptr), shape=shape)
    return grouped @ sparse.eye_array(shape[1], dtype=np.float32, format="csr")
