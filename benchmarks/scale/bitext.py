"""Usual is 2,000 pairs of Hansards, 100 trees of PUD, subtitles of 500 cues, and 1,000 rows with 20 labels.

The functions that have no row are timed through the commands that do nothing but call them.
"""

import gzip
from itertools import cycle

import numpy as np

from benchmarks.bitext_data import BITEXT, hansards
from benchmarks.partial_labels import gaussian_classes
from castlink import bitext, learn, pair_subtitles
from castlink.learn.posterior import project_distribution


def jobs(size, folder):
    yield from aligning(round(2000 * size), folder)
    yield from projecting(round(100 * size), folder)
    yield from pairing(round(500 * size), folder)
    yield from learning(round(1000 * size))


def aligning(n_pairs, folder):
    task, model, links, gold = hansards(n_pairs, folder), folder / "model", folder / "links", folder / "gold"
    text, lines = task.text, task.text.read_text("utf-8").splitlines(keepends=True)[:n_pairs]
    text.write_text("".join(lines), "utf-8")
    gold.write_text("".join(task.gold.read_text().splitlines(keepends=True)[:100]))
    yield "bitext tokenise", ["bitext", "tokenise", text]
    yield "bitext align --save", ["bitext", "align", text, "--save", model]
    yield "bitext align --load", ["bitext", "align", text, "--load", model]
    yield "bitext align --gold", ["bitext", "align", text, "--gold", gold]
    yield "bitext lexicon", ["bitext", "lexicon", model]

    corpus, aligner = bitext.read_corpus(text), bitext.Aligner.load(model)
    found = aligner.align_all(corpus)
    links.write_text(found.text())
    yield "bitext symmetrise", ["bitext", "symmetrise", links, links]
    yield "bitext evaluate", ["bitext", "evaluate", links, links, "--text", text]
    yield "bitext plot", ["bitext", "plot", text, links, "-o", folder / "pair.png"]
    yield "bitext phrases", ["bitext", "phrases", text, links]
    yield "read_corpus", lambda: bitext.read_corpus(text)
    yield "read_links", lambda: bitext.read_links(links)
    yield "Aligner.fit", lambda: bitext.Aligner().fit(corpus)
    yield "Aligner.align_all", lambda: aligner.align_all(corpus)
    pairs = [line.split("|||") for line in lines[::25]]
    yield "Aligner.align, on one pair in 25", lambda: [aligner.align(*pair) for pair in pairs]
    yield "symmetrise", lambda: bitext.symmetrise(found, found)
    yield "extract_phrases", lambda: bitext.extract_phrases(corpus, found)


def projecting(n_trees, folder):
    source, target, parser = folder / "en.conllu", folder / "pt.conllu", folder / "parser"
    for path in (source, target):
        sentences = gzip.decompress((BITEXT / "pud" / f"{path.name}.gz").read_bytes()).strip().split(b"\n\n")
        path.write_bytes(b"\n\n".join(sentences[:n_trees]))
    yield "bitext project", ["bitext", "project", "--source", source, "--target", target, "--save", parser]
    yield "bitext parse", ["bitext", "parse", target, "--load", parser]
    yield "read_conllu", lambda: bitext.read_conllu(source, parsed=True)
    treebanks = bitext.read_conllu(source), bitext.read_conllu(target)
    yield "link_sentences", lambda: bitext.link_sentences(*treebanks)


def pairing(n_cues, folder):
    rng = np.random.default_rng(0)
    times = rng.uniform(500, 3500, 2 * n_cues).cumsum().reshape(-1, 2)
    pairs = [line.split("|||") for line in (BITEXT / "hansards" / "test.txt").read_text("utf-8").splitlines()]
    paths = folder / "en.srt", folder / "fr.srt"
    for side, path in enumerate(paths):
        moved = (times + 9000 * side + rng.normal(0, 100, times.shape)).astype("datetime64[ms]")
        cues = (
            f"{str(start)[11:]} --> {str(end)[11:]}\n{pair[side].strip(' .')[:70].capitalize()}.\n"
            for (start, end), pair in zip(moved, cycle(pairs))
        )
        path.write_text("\n".join(cues), "utf-8")
    yield "bitext subtitles", ["bitext", "subtitles", *paths]
    yield "pair_subtitles", lambda: pair_subtitles(*paths)


def learning(n_rows):
    features, candidates, truth = gaussian_classes(n_rows, 64, 20, spread=0.4)
    model = learn.PartialLabelClassifier()
    yield "PartialLabelClassifier.fit", lambda: model.fit(features, candidates)
    yield "PartialLabelClassifier.predict", lambda: model.predict(features)
    yield "ConvexLossClassifier.fit", lambda: learn.ConvexLossClassifier().fit(features, candidates)
    yield "minimise_loss", lambda: learn.minimise_loss(features / 8, candidates)
    yield "measure_ambiguity", lambda: learn.measure_ambiguity(candidates, truth)
    yield "ambiguous_error", lambda: learn.ambiguous_error(candidates, truth)
    yield "inseparable_labels", lambda: learn.inseparable_labels(candidates)
    yield "posterior.project", lambda: project_distribution(np.ones(n_rows), features.T[:8], np.full(8, -0.2))
