"""Fit the weights that combine the default aligner's two directions: `python -m training.alignment`.

They are fitted on XL-WA's `dev` pairs and Hansards' trial pairs, and no test link is read. Each corpus is also scored
by weights that were fitted without its language.
"""

import json
import tempfile
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks import print_table
from benchmarks.bitext_data import XLWA_LANGUAGES, hansards, xlwa
from castlink.bitext import Gold, Links, read_corpus, read_gold
from castlink.bitext.agreement import combining
from castlink.bitext.agreement.training import train
from castlink.evaluate.alignment import score

HANSARDS_SIZES = 10_000, 100_000
# What a cell counts for: a missed link costs more than a wrong one, and a possible link gains almost nothing.
NO_LINK, POSSIBLE, SURE = 1.0, 0.05, 1.5


class Sample(NamedTuple):
    language: str
    evidence: combining.Evidence
    gold: Gold


def sample_of(language, task):
    corpus, gold = read_corpus(task.text), read_gold(task.gold)
    inference, batch = train(corpus, None).inference(corpus), corpus.part(0, len(gold))
    return Sample(language, inference.evidence(batch, inference.beliefs(batch)), gold)


def regress(samples, questions):
    rows, worths = [], []
    for (_, evidence, gold), (cells, features, frequent) in zip(samples, questions, strict=True):
        worth = np.full(evidence.batch.n_cells, -NO_LINK)
        worth[gold.possible.cells(evidence.batch)], worth[gold.sure.cells(evidence.batch)] = POSSIBLE, SURE
        rows.append(np.vstack([features * frequent, features * (1 - frequent)]).T)
        worths.append(worth[cells])
    worth = np.concatenate(worths)
    model = LogisticRegression(fit_intercept=False, solver="newton-cholesky")
    return model.fit(np.vstack(rows, dtype=float), worth > 0, np.abs(worth)).coef_.reshape(2, -1)


def fit(samples):
    links = [combining.agreed(*sample.evidence.posteriors) for sample in samples]
    weights = {}
    for ask in (combining.proposals, combining.joins):
        questions = [ask(sample.evidence, own) for sample, own in zip(samples, links, strict=True)]
        weights[ask.__name__] = regress(samples, questions).round(2)
        for own, asked in zip(links, questions, strict=True):
            own[asked.cells] = asked.answers(weights[ask.__name__])
    return weights


def error_rate(sample, links):
    return 100 * score(Links.from_cells(sample.evidence.batch, links > 0.5), sample.gold).aer


def main():
    with tempfile.TemporaryDirectory() as folder:
        samples = [sample_of(language, xlwa(language, Path(folder), "dev")) for language in XLWA_LANGUAGES]
        samples += [sample_of("fr", hansards(size, Path(folder), "trial")) for size in HANSARDS_SIZES]
    weights, rows = fit(samples), []
    for sample in samples:
        without = fit([other for other in samples if other.language != sample.language])
        ways = [combining.agreed(*sample.evidence.posteriors)]
        ways += [combining.combine(sample.evidence, own) for own in (without, weights)]
        rows.append([sample.language, *(f"{error_rate(sample, links):.1f}" for links in ways)])
    print_table(["AER", "Mean of the odds", "Fitted without it", "Fitted on all"], rows)
    combining.WEIGHTS.write_text(json.dumps({name: own.tolist() for name, own in weights.items()}) + "\n")


if __name__ == "__main__":
    main()
