"""Batch and stepwise EM for the published models, each started from the one before."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

import numpy as np
from scipy import sparse
from tqdm import tqdm

from castlink.bitext.classic.fertility import N_CLASSES
from castlink.bitext.classic.model import TRANSFER, ClassicInference, ClassicModel, Step
from castlink.bitext.classic.parameters import first_parameters, maximise
from castlink.bitext.corpus import Corpus, Floats, Integers, Side
from castlink.bitext.model import Arrays
from castlink.bitext.table import Table
from castlink.bitext.workers import batches_of, in_order
from castlink.progress import progress_bar

PREDECESSORS = {
    "ibm2": "ibm1",
    "hmm": "ibm2",
    "bijective": "ibm2",
    "symmetric": "ibm2",
    TRANSFER: "hmm",
    "ibm3": TRANSFER,
    "ibm4": "ibm3",
}
PASSES = {"ibm1": 5, "ibm2": 5, "hmm": 5, "bijective": 5, "symmetric": 5, TRANSFER: 1, "ibm3": 3, "ibm4": 3}
PASSES_ON_THE_WAY = 3  # at most, for a model that only starts the next

# Stepwise EM (Liang and Klein 2009): update number k moves the counts (k + 1)^-DECAY of the way to a mini-batch's.
MINI_BATCHES = 8
DECAY = 0.7


def train(corpus: Corpus, name: str, passes: int | None, online: bool, threads: int | None) -> ClassicModel:
    stages = [(name, passes or PASSES[name])]
    while earlier := PREDECESSORS.get(stages[0][0]):
        stages.insert(0, (earlier, min(PASSES[earlier], PASSES_ON_THE_WAY)))
    batches = batches_of(corpus)
    model = _untrained(corpus)
    owners = _owners(model.table)
    carried: list[Arrays] = [{}, {}]
    with progress_bar("Training", len(batches) * sum(n_passes for _, n_passes in stages)) as bar:
        for stage, n_passes in stages:
            model = replace(model, name=stage)
            # Every stage's first pass is a whole one, so that no word is left without counts.
            n_groups = min(MINI_BATCHES, len(batches)) if online else 1
            groups = [batches] + [batches[n::n_groups] for n in range(n_groups)] * (n_passes - 1)
            for update, group in enumerate(groups):
                counts = _count(model, in_order(partial(_expect, model.inference(corpus)), group, threads), bar)
                if online and update:
                    scale = corpus.n_cells / max(sum(batch.n_cells for batch in group), 1)
                    step = (update + 1) ** -DECAY
                    counts = [
                        {key: (1 - step) * old[key] + step * scale * new[key] for key in new}
                        for old, new in zip(carried, counts, strict=True)
                    ]
                carried = counts
                parameters = [
                    model.parameters[n] | maximise(counts[n], owners[n], name == stage == "ibm2") for n in (0, 1)
                ]
                model = replace(model, parameters=parameters)
    links = (carried[0]["translation"][1:] + carried[1]["translation"][1:]) / 2
    return replace(model, table=model.table._replace(values=links.astype(np.float32)))


def _untrained(corpus: Corpus) -> ClassicModel:
    sizes = [len(side.words) for side in corpus.sides]
    source, target = (
        sparse.csr_array((np.ones(len(side.tokens), np.float32), side.tokens, side.starts), shape=(len(corpus), size))
        for side, size in zip(corpus.sides, (sizes[0] + 1, sizes[1]), strict=True)
    )
    table = Table.of(source.T.tocsr() @ target)
    parameters = [first_parameters(len(table.values) + 1, sizes[n], sizes[1 - n]) for n in (0, 1)]
    words = corpus.source.words, corpus.target.words
    return ClassicModel("ibm1", words, table, [_classes(side) for side in corpus.sides], parameters)


def _classes(side: Side) -> Integers:
    """The commonest words have a class each, and all the others share the last."""
    classes = np.full(len(side.words) + 1, N_CLASSES - 1, np.int32)
    commonest = np.argsort(-np.bincount(side.tokens), kind="stable")[: N_CLASSES - 1]
    classes[commonest] = np.arange(len(commonest))
    return classes


def _owners(table: Table) -> list[Integers]:
    """For each direction, the given word of each slot. Slot 0 has no counts, so any word may own it."""
    sources = np.arange(len(table.starts) - 1, dtype=np.int32).repeat(np.diff(table.starts))
    return [np.insert(words, 0, 0) for words in (sources, table.partners)]


Expected = tuple[Integers, list[tuple[Floats, Arrays]]]


def _expect(inference: ClassicInference, batch: Corpus) -> Expected:
    step = Step(inference, batch)
    directions = step.expect()
    for direction, (posterior, counts) in enumerate(directions):
        unlinked = np.maximum(1 - np.bincount(step.tokens[1 - direction], posterior), 0)
        counts["null"] = np.bincount(step.words[1 - direction], unlinked, len(inference.model.words[1 - direction]) + 1)
    return step.slots, directions


def _count(model: ClassicModel, expected: Iterable[Expected], bar: tqdm) -> list[Arrays]:
    totals: list[Arrays] = [{"translation": np.zeros(len(model.table.values) + 1)} for _ in (0, 1)]
    for slots, directions in expected:
        for total, (posterior, counts) in zip(totals, directions, strict=True):
            np.add.at(total["translation"], slots, posterior.astype(float))
            for key, values in counts.items():
                total[key] = total.get(key, 0) + values.astype(float)
        bar.update()
    return totals
