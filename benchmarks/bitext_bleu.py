"""Do better alignments help translation? BLEU on Multi30k, from each aligner's links.

    python -m benchmarks.bitext_bleu [--languages de fr] [--aligners NAME...] [--tune-on N]

Each system is tuned on the first pairs of `dev` and scored on `test`. Intervals hold 95% of 2,000 bootstrap samples of
the test sentences, paired for the differences from fast_align. They leave out the noise of tuning.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.bitext_data import BITEXT
from benchmarks.bitext_peers import fast_align
from benchmarks.translation.decoder import MAX_PHRASE, Language, Translator
from benchmarks.translation.tuning import METRIC, log_bleu, statistics, tune
from castlink.bitext import Aligner, Corpus, Decoding, Links, extract_phrases, read_corpus
from castlink.bitext.corpus import read_lines

ALIGNERS = ("agreement", "hmm", "bijective", "symmetric", "ibm4")
BEAM = 30
N_SAMPLES = 2000


def sides_of(path: Path) -> list[list[str]]:
    return [[line.decode().split("|||")[n].strip() for line in read_lines(path)] for n in (0, 1)]


def links_by(name: str, train: Path) -> Links:
    """Model 4 is merged by grow-diag-final-and, as is usual; the others decode by their posteriors."""
    if name == "fast_align":
        with tempfile.TemporaryDirectory() as folder:
            (text := Path(folder) / "text").write_bytes(b"".join(read_lines(train)))
            return fast_align(text, Path(folder))[0]
    corpus = read_corpus(train)
    return Aligner(name).fit(corpus).align_all(corpus, Decoding("viterbi" if name == "ibm4" else "posterior"))


def turned(corpus: Corpus, links: Links) -> tuple[Corpus, Links]:
    codes = Links(len(links), links.pairs, links.j, links.i).codes
    return Corpus(corpus.target, corpus.source), Links.from_codes(len(links), np.sort(codes))


def translations(corpus: Corpus, links: Links, language: Language, dev: list[list[str]], test: list[str]) -> list[str]:
    table = (line for lines in extract_phrases(corpus, links, MAX_PHRASE).lines() for line in lines.splitlines())
    translator = Translator(table, language, dev[0] + test)
    weights = tune(translator, dev[1])
    return [translator.translate(len(dev[0]) + n, weights, BEAM)[0] for n in range(len(test))]


def compare(foreign: str, aligners: list[str], n_tuning: int) -> None:
    folder = BITEXT / "multi30k" / f"en-{foreign}"
    train, dev, test = (sides_of(folder / name) for name in ("train.txt.xz", "dev.txt", "test.txt"))
    corpus, languages = read_corpus(folder / "train.txt.xz"), list(map(Language, train))
    samples = np.random.default_rng(0).multinomial(len(test[0]), [1 / len(test[0])] * len(test[0]), N_SAMPLES)
    references = {}
    for name in ("fast_align", *aligners):
        linked = corpus, links_by(name, folder / "train.txt.xz")
        for n, (direction, own) in enumerate(((f"en-{foreign}", linked), (f"{foreign}-en", turned(*linked)))):
            output = translations(*own, languages[1 - n], [dev[n][:n_tuning], dev[1 - n][:n_tuning]], test[n])
            bleu = METRIC.corpus_score(output, [test[1 - n]]).score
            drawn = 100 * np.exp(log_bleu(samples @ np.array(list(map(statistics, output, test[1 - n])))))
            peer, peer_drawn = references.setdefault(direction, (bleu, drawn))
            (low, high), (least, most) = np.percentile([drawn, drawn - peer_drawn], [2.5, 97.5], axis=1).T
            difference = f"{bleu - peer:+.2f} [{least:+.2f}, {most:+.2f}]"
            print(f"{direction}  {name:10}  {bleu:.2f} ± {(high - low) / 2:.1f}  {difference}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--languages", nargs="+", choices=["de", "fr"], default=["de", "fr"])
    parser.add_argument("--aligners", nargs="+", choices=ALIGNERS, default=ALIGNERS)
    parser.add_argument("--tune-on", type=int, default=300)
    arguments = parser.parse_args()
    for language in arguments.languages:
        compare(language, arguments.aligners, arguments.tune_on)
