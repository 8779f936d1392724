"""Link probabilities between a treebank's sentences and their translations."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import chain, pairwise

import numpy as np

from castlink.bitext.agreement.training import train
from castlink.bitext.corpus import Corpus, Floats, Side, name_of
from castlink.bitext.links import Links, check_inside, read_links
from castlink.bitext.trees.conllu import Sentence
from castlink.bitext.workers import batches_of, in_order
from castlink.errors import InputError
from castlink.files import StrPath

_EDGES = re.compile(r"([^\w]*)(.*?)([.,;:!?\"'”’»)\]…%]*)", re.DOTALL)


def link_sentences(
    source: Sequence[Sentence], target: Sequence[Sentence], more: Corpus | None = None, threads: int | None = None
) -> list[Floats]:
    """A (source words, target words) matrix for each pair. The aligner also learns from `more`."""
    corpus = Corpus.from_pairs(training_pairs(source, target, more))
    inference = train(corpus, threads).inference(corpus)

    def matrices(batch: Corpus) -> list[Floats]:
        # Not the aligner's own combination, which links an article with no counterpart to a noun.
        forward, reverse = inference.beliefs(batch).posteriors
        return batch.matrices(np.sqrt(forward * reverse).clip(max=1))

    return list(chain.from_iterable(in_order(matrices, batches_of(corpus.part(0, len(source))), threads)))


def training_pairs(
    source: Sequence[Sentence], target: Sequence[Sentence], more: Corpus | None = None
) -> Iterator[tuple[list[str], list[str]]]:
    yield from ((one.forms, other.forms) for one, other in zip(source, target, strict=True))
    if more:
        yield from zip(retokenised(more.source, source), retokenised(more.target, target), strict=True)


def read_matrices(path: StrPath, source: Sequence[Sentence], target: Sequence[Sentence]) -> list[Floats]:
    """As `link_sentences`, from any aligner's file."""
    links = read_links(path)
    if len(links) != len(source):
        cause = f"it has {len(links):,} lines for {len(source):,} sentences"
        raise InputError(name_of(path), cause, min(len(links), len(source) + 1))
    return matrices_of(links, source, target, path)


def matrices_of(
    links: Links, source: Sequence[Sentence], target: Sequence[Sentence], origin: StrPath = "the links"
) -> list[Floats]:
    """A link with no probability is certain."""
    corpus = Corpus.from_pairs(training_pairs(source, target))
    check_inside(links, corpus, origin)
    cells = np.zeros(corpus.n_cells, np.float32)
    cells[links.cells(corpus)] = 1 if links.probabilities is None else links.probabilities
    return corpus.matrices(cells)


def retokenised(side: Side, treebank: Sequence[Sentence]) -> Iterator[list[str]]:
    """The sentences of `side`, with contractions split as the treebank splits them, and punctuation set apart."""
    readings: defaultdict[str, Counter[tuple[str, ...]]] = defaultdict(Counter)
    for sentence in treebank:
        for token, words in chain(sentence.contractions(), ((form, [form]) for form in sentence.forms)):
            readings[unicodedata.normalize("NFC", token.lower())][tuple(words)] += 1

    def split(token: str) -> Sequence[str]:
        if token in readings:
            return readings[token].most_common(1)[0][0]
        opening, word, closing = _EDGES.fullmatch(token).groups()  # type: ignore[union-attr]
        return [*opening, *split(word), *closing] if word and word != token else [token]

    pieces, tokens = list(map(split, side.words)), side.tokens.tolist()
    for first, stop in pairwise(side.starts.tolist()):
        yield [word for token in tokens[first:stop] for word in pieces[token]]
