"""The talk's comparison of the regular, bijective and symmetric HMMs and Model 4, overall and on rare words.

python -m benchmarks.bitext_models [--pairs N] [--plot FILE]
"""

import argparse
import tempfile
import time
from pathlib import Path

from benchmarks.bitext_data import hansards
from castlink.bitext import Aligner, Decoding, Gold, Links, read_corpus, read_gold
from castlink.evaluate.alignment import curve, rare_only, score
from castlink.evaluate.alignment_plots import plot_curves

# Model 4 is first, since the others' rare words are compared at its recall.
MODELS = ("ibm4", "ibm1", "ibm2", "ibm3", "hmm", "bijective", "symmetric", "agreement")
DRAWN = {"hmm": "Regular", "bijective": "Bijective", "symmetric": "Symmetric", "agreement": "Agreement (default)"}


def threshold_for_recall(links: Links, gold: Gold, recall: float) -> float:
    scores = curve(links, gold)
    return min(scores, key=lambda threshold: abs(scores[threshold].recall - recall))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, default=10_000)
    parser.add_argument("--plot", type=Path)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        task = hansards(arguments.pairs, Path(folder))
        corpus, gold = read_corpus(task.text), read_gold(task.gold)
    test = corpus.part(0, len(gold))

    panels = {"All words, English to French": {}, "Rare words (at most 5), English to French": {}}
    overall, rare = panels.values()
    print("model      AER: both  forward  intersected Viterbi | rare precision  recall | CPU-s")
    for name in MODELS:
        start = time.process_time()
        aligner = Aligner(name).fit(corpus)
        seconds = time.process_time() - start
        decodings = Decoding(), Decoding(direction="forward"), Decoding("viterbi", heuristic="intersect")
        rates = [score(aligner.align_all(test, decoding), gold).aer for decoding in decodings]
        if name == "ibm4":
            links = aligner.align_all(test, Decoding("viterbi", "forward"))
            recall = score(links, gold).recall
            marks = {0: score(links, gold)}, {0: score(*rare_only(links, gold, corpus))}
        else:
            links = aligner.align_all(test, Decoding(direction="forward", threshold=0.005, probabilities=True))
            if name in DRAWN:
                overall[DRAWN[name]], rare[DRAWN[name]] = curve(links, gold), curve(*rare_only(links, gold, corpus))
            links = links.where(links.probabilities >= threshold_for_recall(links, gold, recall))
        on_rare = score(*rare_only(links, gold, corpus))
        figures = "{:9.1%} {:8.1%} {:20.1%} | {:14.1%} {:7.1%}".format(*rates, on_rare.precision, on_rare.recall)
        print(f"{name:10} {figures} | {seconds:.1f}", flush=True)
    overall["Model 4 (Viterbi)"], rare["Model 4 (Viterbi)"] = marks
    if arguments.plot:
        plot_curves(panels).savefig(arguments.plot, dpi=90)


if __name__ == "__main__":
    main()
