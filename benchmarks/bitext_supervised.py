"""Alignment learned from gold links, beside the unsupervised default.

    python -m benchmarks.bitext_supervised xlwa
    python -m benchmarks.bitext_supervised hansards [--pairs N | --all]

Hansards trains on the first 200 test pairs and is scored on the other 247. XL-WA trains on each `dev`.
"""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np

from benchmarks.bitext_data import XLWA_LANGUAGES, hansards, xlwa
from castlink.bitext import Corpus, Decoding, Gold, read_corpus, read_gold
from castlink.bitext.agreement.training import train
from castlink.bitext.decoding import decode
from castlink.bitext.supervised.model import SupervisedModel
from castlink.evaluate.alignment import score

N_TAUGHT = 200


def compare(name: str, corpus: Corpus, taught: Gold, true: Gold) -> list[float]:
    """The pairs of `true` follow those of `taught`."""
    test = corpus.part(len(taught), len(taught) + len(true))
    base = train(corpus, None)
    start = time.process_time()
    model = SupervisedModel.train(base, corpus, taught)
    seconds = time.process_time() - start
    ways = (base, Decoding()), (model, Decoding(threshold=0.5)), (model, Decoding())
    scores = [score(decode(own.inference(corpus), decoding, test), true) for own, decoding in ways]
    rates = [own.aer for own in scores]
    figures = "{:12.2%} {:10.2%} {:9.2%}".format(*rates)
    print(f"{name:8} {figures} {scores[-1].precision:10.1%} {scores[-1].recall:7.1%} {seconds:6.1f}", flush=True)
    return rates


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", choices=["xlwa", "hansards"])
    parser.add_argument("--pairs", type=int, default=100_000)
    parser.add_argument("--all", dest="pairs", action="store_const", const=None)
    arguments = parser.parse_args()
    print("AER      unsupervised   networks  matching  precision  recall  CPU-s")
    with tempfile.TemporaryDirectory() as folder:
        if arguments.corpus == "hansards":
            task = hansards(arguments.pairs, Path(folder))
            gold = read_gold(task.gold)
            compare("Hansards", read_corpus(task.text), gold.part(0, N_TAUGHT), gold.part(N_TAUGHT, len(gold)))
            return
        rows = []
        for language in XLWA_LANGUAGES:
            task = xlwa(language, Path(folder), "dev")
            taught, true = read_gold(task.gold), read_gold(task.gold.with_stem("test"))
            rows.append(compare(language, read_corpus(task.text), taught, true))
        before, alone, after = np.mean(rows, axis=0)
        print(f"mean     {before:12.2%} {alone:10.2%} {after:9.2%}, {1 - after / before:.1%} lower")


if __name__ == "__main__":
    main()
