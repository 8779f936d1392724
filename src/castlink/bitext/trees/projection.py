"""From parsed sentences and links to trees for their translations."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from castlink.bitext.corpus import Floats, Integers
from castlink.bitext.trees.carrying import SKIPPING, Source, labels_of
from castlink.bitext.trees.conllu import Tree
from castlink.bitext.trees.eisner import best_heads
from castlink.bitext.trees.features import Text
from castlink.bitext.trees.grammar import Lesson, arc_scores, fit_arcs
from castlink.bitext.trees.labelling import fit_labeller
from castlink.bitext.trees.parser import Labels, Parser, parts_of

ARCS_A_LESSON = 6000
MAX_LESSON_ARCS = 5_000_000  # about 8,000 sentences, whose features take 600 MB; the parser learns from no more
MAX_LESSON_WORDS = 150
# How much a sentence's own links count beside what was learned from all sentences.
TAG_DOUBT = 0.1
CONSERVED_BONUS = 3.0
RELATION_DOUBT = 0.1
NEXT_WORD = 0.01  # Direct projection hangs a word with no arc on the next one, which suits function words.


class Projected(NamedTuple):
    trees: list[Tree]
    parser: Parser


def project_trees(source: Sequence[Tree], target: Sequence[Sequence[str]], links: Sequence[Floats]) -> Projected:
    """Trees for the `target` sentences, and a parser for new ones.

    `links` has a (source words, target words) matrix of probabilities for each pair.
    """
    labels, sources = _number(source, target, links)
    text = Text(target)
    votes = np.vstack([own.tag_votes(len(labels.tags)) for own in sources])
    features = text.word_features()
    tagger = fit_labeller(features, votes)
    expected = tagger.probabilities(features)
    tags = (expected * (votes + TAG_DOUBT)).argmax(axis=1)

    def lesson(numbers: Sequence[int]) -> Lesson:
        part = Text([target[n] for n in numbers])
        own_tags = np.concatenate([tags[text.starts[n] : text.starts[n + 1]] for n in numbers])
        return Lesson(
            part, part.arc_features(own_tags), np.concatenate([sources[n].conserved(SKIPPING) for n in numbers])
        )

    taught = np.flatnonzero(text.lengths <= MAX_LESSON_WORDS)
    taught = taught[np.cumsum(text.lengths[taught] ** 2) <= MAX_LESSON_ARCS]
    arcs = fit_arcs(
        [lesson(taught[part].tolist()) for part in parts_of([target[n] for n in taught.tolist()], ARCS_A_LESSON)]
    )
    lessons = (lesson(range(len(target))[part]) for part in parts_of(target, 10 * ARCS_A_LESSON))
    heads = np.concatenate(
        [
            best_heads(own.text.lengths, arc_scores(arcs, own.features) + CONSERVED_BONUS * own.conserved)
            for own in lessons
        ]
    )

    votes, features = _relation_votes(sources, text, heads, labels), text.relation_features(tags, text.firsts + heads)
    relater = fit_labeller(features, votes)
    relations = (relater.probabilities(features) * (votes + RELATION_DOUBT)).argmax(axis=1)
    return Projected(labels.trees(text, text.firsts + heads, tags, relations), Parser(labels, tagger, arcs, relater))


def project_directly(source: Sequence[Tree], target: Sequence[Sequence[str]], links: Sequence[Floats]) -> list[Tree]:
    """The trees that conserve the most arcs, with nothing learned. A word with no link gets the commonest tag."""
    labels, sources = _number(source, target, links)
    text = Text(target)
    scores = np.concatenate([own.conserved(SKIPPING) for own in sources])
    scores[(text.rows + np.arange(len(text.rows)) - text.firsts + 1)[text.beside(text.rows, 1) <= len(scores)]] += (
        NEXT_WORD
    )
    heads = best_heads(text.lengths, scores)
    votes = np.vstack([own.tag_votes(len(labels.tags)) for own in sources])
    tags = (votes + 1e-3 * votes.mean(axis=0)).argmax(axis=1)
    return labels.trees(
        text, text.firsts + heads, tags, _relation_votes(sources, text, heads, labels).round(1).argmax(axis=1)
    )


def _number(
    source: Sequence[Tree], target: Sequence[Sequence[str]], links: Sequence[Floats]
) -> tuple[Labels, list[Source]]:
    if not len(source) == len(target) == len(links) > 0:
        raise ValueError(f"there are {len(source)} trees, {len(target)} translations and {len(links)} link matrices")
    for number, (tree, words, matrix) in enumerate(zip(source, target, links, strict=True)):
        if not words or matrix.shape != (len(tree.heads), len(words)):
            raise ValueError(f"pair {number} has {len(tree.heads)} and {len(words)} words, and {matrix.shape} links")
    labels = labels_of(list(source))
    return labels, [Source.of(tree, matrix, labels) for tree, matrix in zip(source, links, strict=True)]


def _relation_votes(sources: list[Source], text: Text, heads: Integers, labels: Labels) -> np.ndarray:
    by_sentence = zip(sources, np.split(heads, text.starts[1:-1]), strict=True)
    return np.vstack([own.relation_votes(above, len(labels.relations)) for own, above in by_sentence])
