"""Trees projected from English to the other languages of PUD, beside direct projection through eflomal's links.

    python -m benchmarks.bitext_trees [LANGUAGE...]

Constants were chosen on every fifth sentence, so the others are also scored alone. eflomal learns from the same
retokenised text, cut to four letters, and gets whichever direction or heuristic scores best.
"""

import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from benchmarks.bitext_data import BITEXT
from benchmarks.bitext_peers import FOUR_LETTERS, eflomal
from castlink import bitext
from castlink.bitext.trees.linking import matrices_of, training_pairs
from castlink.evaluate.alignment_trees import attachment

MORE_TEXT = {"es": BITEXT / "europarl" / "en-es.txt.xz", "pt": None, "cs": None}
N_TAUGHT = 800


def report(name: str, trees: Sequence[bitext.Tree], gold: Sequence[bitext.Tree]) -> None:
    held_out = attachment(*([tree for n, tree in enumerate(own) if n % 5] for own in (trees, gold)))
    figures = "{:.1%} unlabelled, {:.1%} labelled, {:.1%} tags".format(*attachment(trees, gold))
    print(f"  {name:38} {figures}; held out {held_out.unlabelled:.1%}", flush=True)


def compare(language: str, scratch: Path) -> None:
    source, target = (bitext.read_conllu(BITEXT / "pud" / f"{own}.conllu.gz", parsed=True) for own in ("en", language))
    more = MORE_TEXT[language] and bitext.read_corpus(MORE_TEXT[language])
    trees, words, gold = [s.tree for s in source], [s.forms for s in target], [s.tree for s in target]
    print(language)

    with (scratch / "text").open("w", encoding="utf-8") as file:
        for pair in training_pairs(source, target, more):
            print(*(" ".join("_".join(word.split()) for word in side) for side in pair), sep=" ||| ", file=file)
    candidates = {
        name: bitext.project_directly(trees, words, matrices_of(links.part(0, len(gold)), source, target))
        for name, links in eflomal(scratch / "text", scratch, *FOUR_LETTERS)[0].items()
    }
    best = max(candidates, key=lambda name: attachment(candidates[name], gold).unlabelled)
    report(f"direct, eflomal's {best}", candidates[best], gold)

    links = bitext.link_sentences(source, target, more)
    report("direct, castlink's links", bitext.project_directly(trees, words, links), gold)
    start = time.process_time()
    projected = bitext.project_trees(trees, words, links).trees
    report(f"grammar projection, {time.process_time() - start:.1f} CPU-s", projected, gold)
    taught, new = np.split(np.random.default_rng(0).permutation(len(gold)), [N_TAUGHT])
    parser = bitext.project_trees(*([own[n] for n in taught] for own in (trees, words, links))).parser
    figures = attachment(parser.parse([words[n] for n in new]), [gold[n] for n in new])
    print(
        "  {} new sentences, with no source: {:.1%} unlabelled, {:.1%} labelled, {:.1%} tags".format(len(new), *figures)
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for language in sys.argv[1:] or MORE_TEXT:
            compare(language, Path(folder))
