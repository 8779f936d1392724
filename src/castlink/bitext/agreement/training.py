"""Training by agreement (Liang, Taskar and Klein 2006): a link counts by the product of its two posteriors."""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
from scipy import sparse

from castlink.bitext.agreement.combining import learn_clinging
from castlink.bitext.agreement.habits import first_habits, learn_habits
from castlink.bitext.agreement.lexicon import Margin, Shares, discounted
from castlink.bitext.agreement.model import AgreementInference, AgreementModel
from castlink.bitext.agreement.vocabulary import N_LEVELS, Vocabulary
from castlink.bitext.corpus import Corpus
from castlink.bitext.model import Both
from castlink.bitext.table import Table
from castlink.bitext.workers import batches_of, in_order
from castlink.progress import progress_bar


class Round(NamedTuple):
    max_cells: float  # A larger corpus is sampled, since the early rounds only need the common words.
    learns_habits: bool
    power: float = 1.0  # on the product of the posteriors, which is tiny everywhere while they are still flat


ROUNDS = (
    Round(3e6, False, power=0.5),
    Round(3e6, False),
    Round(3e6, False),
    Round(3e6, True),
    Round(6e6, True),
    Round(2e7, True),
    Round(np.inf, True),
    Round(np.inf, True),
)
MIN_SHARE = 0.005  # Weaker links are not counted, which keeps the table sparse.
MERGE_EVERY = 16  # batches


class _Tally(NamedTuple):
    """What one batch adds to the counts."""

    shares: Shares
    links: sparse.coo_array  # (source words, target words)
    jumps: Both


def train(corpus: Corpus, threads: int | None) -> AgreementModel:
    vocabularies = [Vocabulary.of(side) for side in corpus.sides]
    no_links = sparse.csr_array((len(corpus.source.words), len(corpus.target.words)), dtype=np.float32)
    model = _estimate(vocabularies, no_links, [vocabulary.counts for vocabulary in vocabularies], None)
    batches = batches_of(corpus)
    samples = [_sample(len(batches), plan.max_cells / corpus.n_cells) for plan in ROUNDS]
    shares: dict[int, Shares] = {}
    with progress_bar("Training", sum(map(len, samples))) as bar:
        for plan, sample in zip(ROUNDS, samples, strict=True):
            expect = partial(_expect, model.inference(corpus), plan)
            jobs = [(batches[n], shares.get(n)) for n in sample]
            links, jumps = [no_links.tocoo()], [np.zeros_like(habits.jumps) for habits in model.habits]
            for n, tally in zip(sample, in_order(expect, jobs, threads), strict=True):
                shares[n] = tally.shares
                links.append(tally.links)
                if len(links) > MERGE_EVERY and sum(part.nnz for part in links) > 2 * links[0].nnz:
                    links = [_merge(links).tocoo()]
                for total, counts in zip(jumps, tally.jumps, strict=True):
                    total += counts
                bar.update()
            seen = [
                np.bincount(np.concatenate([batches[n].sides[k].tokens for n in sample]), minlength=no_links.shape[k])
                for k in (0, 1)
            ]
            model = _estimate(vocabularies, _merge(links), seen, jumps if plan.learns_habits else None)
    clinging = [learn_clinging(vocabularies[n], corpus.sides[n], model.habits[n].unlinked) for n in (0, 1)]
    return replace(model, table=discounted(model.table), clinging=clinging)


def _sample(n_batches: int, share: float) -> list[int]:
    """Batches from all over the corpus. A larger sample includes every smaller one."""
    scattered = np.argsort(np.arange(n_batches) * (np.sqrt(5) - 1) / 2 % 1)
    return sorted(scattered[: int(np.ceil(min(share, 1) * n_batches))].tolist())


def _expect(inference: AgreementInference, plan: Round, job: tuple[Corpus, Shares | None]) -> _Tally:
    batch, own = job
    source, target = (np.zeros_like(habits.jumps) for habits in inference.model.habits)
    forward, reverse = inference.chains(batch, own)
    agreed, _ = forward.infer((source, target) if plan.learns_habits else None)
    agreed *= reverse.infer((target, source) if plan.learns_habits else None)[0]
    cells = np.flatnonzero(agreed > MIN_SHARE ** (1 / plan.power))
    weights = agreed[cells] ** plan.power
    tokens = batch.tokens_of(cells)
    by_source, by_target = (
        np.bincount(tokens[n], weights, len(batch.sides[n].tokens)).astype(np.float32) for n in (0, 1)
    )
    words = batch.source.tokens[tokens[0]], batch.target.tokens[tokens[1]]
    links = sparse.coo_array((weights, words), shape=(len(batch.source.words), len(batch.target.words)))
    return _Tally(Shares(cells.astype(np.int32), weights, (by_source, by_target)), links, (source, target))


def _merge(parts: list[sparse.coo_array]) -> sparse.csr_array:
    weights, rows, columns = (
        np.concatenate([getattr(part, name) for part in parts]) for name in ("data", "row", "col")
    )
    return _sum_by(weights, rows, columns, parts[0].shape)


def _sum_by(weights, rows, columns, shape) -> sparse.csr_array:
    """The sparse matrix of summed `weights`. A product of two matrices finds it without sorting."""
    n = len(weights)
    steps = np.arange(n + 1, dtype=np.int32)
    by_row = sparse.csc_array((weights, rows, steps), shape=(shape[0], n)).tocsr()
    by_row = sparse.csr_array((by_row.data, columns[by_row.indices], by_row.indptr), shape=shape)
    return by_row @ sparse.eye_array(shape[1], dtype=np.float32, format="csr")


def _estimate(
    vocabularies: list[Vocabulary], links: sparse.csr_array, seen: list[np.ndarray], jumps: list[np.ndarray] | None
) -> AgreementModel:
    source, target = vocabularies
    entries = links.tocoo()
    table = _sum_by(
        np.tile(entries.data, N_LEVELS),
        source.keys.T[:, entries.row].ravel(),
        target.keys.T[:, entries.col].ravel(),
        (source.n_keys, target.n_keys),
    )
    margins, habits = [], []
    clinging = [np.zeros(len(v.kinds_of_rows), np.float32) for v in vocabularies]
    for n, vocabulary in enumerate(vocabularies):
        linked = links.sum(axis=1 - n)
        rarity = seen[n].sum() / np.maximum(vocabulary.by_key(seen[n]), 1)
        margins.append(Margin(vocabulary.by_key(linked).astype(np.float32), rarity.astype(np.float32)))
        habits.append(learn_habits(vocabulary, jumps[n], seen[n], linked) if jumps else first_habits(vocabulary))
    return AgreementModel(vocabularies, Table.of(table), margins, habits, clinging)
