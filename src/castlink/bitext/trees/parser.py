"""A tagger and dependency parser of the target language."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from castlink.bitext.archive import Archive
from castlink.bitext.corpus import Floats, Integers, starts_of
from castlink.bitext.trees.conllu import MAX_WORDS, Tree
from castlink.bitext.trees.eisner import best_heads
from castlink.bitext.trees.features import ARC_BITS, WORD_BITS, Text
from castlink.bitext.trees.grammar import arc_scores
from castlink.bitext.trees.labelling import Labeller
from castlink.files import StrPath
from castlink.progress import progress_bar

ARCHIVE = Archive("parser", 1)
ARCS_AT_ONCE = 100_000


@dataclass(frozen=True, eq=False)
class Labels:
    tags: list[str]
    relations: list[str]  # without "root", which the root alone gets

    def trees(self, text: Text, heads: Integers, tags: Integers, relations: Integers) -> list[Tree]:
        """`heads` are places in the whole text, and a root has its own."""
        is_root = heads == np.arange(len(heads))
        columns: tuple[list, ...] = (
            np.where(is_root, 0, heads - text.firsts + 1).tolist(),
            [self.tags[tag] for tag in tags],
            ["root" if root else self.relations[own] for root, own in zip(is_root, relations, strict=True)],
        )
        return [Tree(*(column[first:stop] for column in columns)) for first, stop in pairwise(text.starts)]


@dataclass(frozen=True, eq=False)
class Parser:
    """`project_trees` makes one."""

    labels: Labels
    tagger: Labeller
    arcs: Floats
    relater: Labeller

    def parse(self, sentences: Sequence[Sequence[str]]) -> list[Tree]:
        """A tree for each list of words."""
        if not all(0 < len(words) <= MAX_WORDS and not isinstance(words, str) for words in sentences):
            raise ValueError(f"each sentence must be a list of 1 to {MAX_WORDS:,} words")
        trees: list[Tree] = []
        with progress_bar("Parsing", len(sentences)) as bar:
            for part in parts_of(sentences, ARCS_AT_ONCE):
                text = Text(sentences[part])
                tags = self.tagger.probabilities(text.word_features()).argmax(axis=1)
                heads = text.firsts + best_heads(text.lengths, arc_scores(self.arcs, text.arc_features(tags)))
                relations = self.relater.probabilities(text.relation_features(tags, heads)).argmax(axis=1)
                trees += self.labels.trees(text, heads, tags, relations)
                bar.update(len(text.lengths))
        return trees

    def save(self, folder: StrPath) -> None:
        used = np.flatnonzero(self.arcs).astype(np.int32)
        arrays = {"arcs_known": used, "arcs_weights": self.arcs[used]}
        for name, labeller in (("tags", self.tagger), ("relations", self.relater)):
            arrays |= {f"{name}_known": labeller.known, f"{name}_weights": labeller.weights}
        ARCHIVE.save(folder, vars(self.labels), arrays)

    @classmethod
    def load(cls, folder: StrPath) -> "Parser":
        with ARCHIVE.open(folder) as (header, stored):

            def take(name: str, bits: int, *shape: int) -> tuple[Integers, Floats]:
                size = len(stored[f"{name}_known"])
                return stored.indices(f"{name}_known", (size,), 1 << bits), stored.weights(
                    f"{name}_weights", (size, *shape)
                )

            names, arcs = ("tags", "relations"), np.zeros(1 << ARC_BITS, np.float32)
            stored.require(all({*map(type, header[name])} == {str} and len(stored[f"{name}_known"]) for name in names))
            tagger, relater = (Labeller(*take(name, WORD_BITS, len(header[name]))) for name in names)
            np.put(arcs, *take("arcs", ARC_BITS))
            return cls(Labels(header["tags"], header["relations"]), tagger, arcs, relater)


def parts_of(sentences: Sequence[Sequence[str]], n_arcs: int) -> Iterator[slice]:
    """Consecutive sentences with about `n_arcs` arcs together."""
    starts = starts_of([len(words) ** 2 for words in sentences])
    cuts = np.unique([*starts.searchsorted(np.arange(0, starts[-1], n_arcs)), len(sentences)])
    return (slice(first, stop) for first, stop in pairwise(cuts.tolist()))
