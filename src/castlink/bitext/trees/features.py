"""Features of words and arcs, as places in a table of weights. They are hashed, so a parser stores no word."""

import re
import unicodedata
import zlib
from collections.abc import Iterator, Sequence
from functools import cached_property

import numpy as np

from castlink.bitext.corpus import Integers, starts_of

ARC_BITS, WORD_BITS = 20, 17
DISTANCE_BANDS = [1, 2, 3, 4, 5, 7, 10, 15]
WORD, STEM, PREFIX, LAST_1, LAST_2, LAST_3, LAST_4, SHAPE = range(8)
ROOT, OUTSIDE = 1 << 40, 1 << 41  # beyond any word's hash
_MIXER = np.uint64(0x9E3779B97F4A7C15)


class Text:
    """Sentences as flat arrays over their words, and over their arcs as `eisner` lays them out."""

    def __init__(self, sentences: Sequence[Sequence[str]]) -> None:
        self.lengths = np.array([len(sentence) for sentence in sentences], np.int64)
        self.starts = starts_of(self.lengths)
        views = {form: _views(form) for form in {form for sentence in sentences for form in sentence}}
        self.views = np.array([views[form] for sentence in sentences for form in sentence], np.int64).T.copy()
        self.firsts, self.sizes = self.starts[:-1].repeat(self.lengths), self.lengths.repeat(self.lengths)
        self.rows = starts_of(self.sizes)[:-1]  # each word's first arc as a dependent

    @cached_property
    def arcs(self) -> tuple[Integers, Integers]:
        """The dependent and the head of every arc."""
        dependents = np.arange(len(self.sizes)).repeat(self.sizes)
        return dependents, np.arange(len(dependents)) + (self.firsts - self.rows)[dependents]

    def beside(self, values: Integers, step: int) -> Integers:
        places = np.arange(len(values)) + step
        return np.where(
            (places >= self.firsts) & (places < self.firsts + self.sizes), values.take(places, mode="clip"), OUTSIDE
        )

    def word_features(self) -> Integers:
        """(n_features, n_words)"""
        views = self.views
        templates = [(view,) for view in views] + [(views[SHAPE], self.beside(views[SHAPE], -1) == OUTSIDE)]
        for step in (-1, 1):
            templates += [(self.beside(views[view], step),) for view in (WORD, LAST_2, SHAPE)]
            templates += [(self.beside(views[WORD], 2 * step),), (self.beside(views[WORD], step), views[LAST_1])]
        return _hash(iter(templates), WORD_BITS)

    def arc_features(self, tags: Integers) -> Integers:
        """(n_features, n_arcs), after McDonald, Crammer and Pereira (2005)."""
        return _hash(self._arc_templates(tags, *self.arcs), ARC_BITS)

    def relation_features(self, tags: Integers, heads: Integers) -> Integers:
        """(n_features, n_words), for the arcs from `heads`."""
        words = np.arange(len(tags))
        above, way, word = tags[heads], np.sign(heads - words), self.views[WORD]
        templates = [(tags,), (word,), (tags, above), (tags, above, way), (word, above, way), (tags, word[heads], way)]
        templates += [(tags, above, (heads - words).clip(-3, 3)), (tags, above, way, self.views[LAST_2])]
        for pick, nothing in ((np.minimum, len(words)), (np.maximum, -1)):  # the first dependent, and the last
            child = np.full(len(words), nothing)
            pick.at(child, heads[way != 0], words[way != 0])
            templates += [(tags, above, np.append(values, OUTSIDE)[child]) for values in (tags, word)]
        return _hash(iter(templates), WORD_BITS)

    def _arc_templates(self, tags: Integers, dependents: Integers, heads: Integers) -> Iterator[tuple[Integers, ...]]:
        way = np.sign(heads - dependents)
        reach = way * (1 + np.searchsorted(DISTANCE_BANDS, np.abs(heads - dependents)))

        def both(values: Integers) -> tuple[Integers, Integers]:
            return values[dependents], np.where(way == 0, ROOT, values[heads])

        (tag, head_tag), (word, head_word), (ending, head_ending) = (
            both(tags),
            both(self.views[WORD]),
            both(self.views[LAST_2]),
        )
        (before, before_head), (after, after_head) = (both(self.beside(tags, step)) for step in (-1, 1))
        yield from ((reach,), (tag, reach), (head_tag, reach), (word, reach), (tag, head_tag), (tag, head_tag, reach))
        yield from (
            (word, head_tag, way),
            (tag, head_word, way),
            (word, head_word),
            (head_word, way),
            (word, head_tag, reach),
        )
        yield from ((ending, head_ending, way), (tag, ending, head_tag, way), (tag, head_ending, head_tag, way))
        yield (*both(self.views[SHAPE]), reach)
        yield (tag, head_tag, way, ending == head_ending, self.views[LAST_1][dependents] == self.views[LAST_1][heads])
        for step in (-1, -2):
            yield tag, head_tag, way, self.beside(self.views[WORD], step)[dependents]
        for near in (before, after):
            yield tag, head_tag, near, way
            yield from ((tag, head_tag, near, near_head, way) for near_head in (before_head, after_head))
        yield from ((tag, head_tag, near_head, way) for near_head in (before_head, after_head))

        # How many words of each tag stand between the two, or before a root.
        low, high = (
            np.where(way == 0, self.firsts[dependents], np.minimum(dependents, heads) + 1),
            np.maximum(dependents, heads),
        )
        counts = np.vstack(
            [np.zeros(tags.max() + 1, np.int64), np.eye(tags.max() + 1, dtype=np.int64)[tags].cumsum(axis=0)]
        )
        for own in (tag, tags[heads]):
            between = (counts[high, own] - counts[low, own]).clip(max=2)
            yield from ((tag, head_tag, way, between), (word, way, between))


def _views(form: str) -> list[int]:
    form = unicodedata.normalize("NFC", form)
    word = form.lower()
    shape = re.sub(
        r"(.)\1+",
        r"\1",
        "".join("A" if c.isupper() else "a" if c.isalpha() else "0" if c.isdigit() else "." for c in form),
    )
    return [
        zlib.crc32(view.encode())
        for view in (word, word[:5], word[:3], word[-1:], word[-2:], word[-3:], word[-4:], shape)
    ]


def _hash(templates: Iterator[tuple[np.ndarray, ...]], bits: int) -> Integers:
    rows = []
    for number, parts in enumerate(templates, start=1):
        mixed = np.full(len(parts[0]), number, np.uint64)
        for part in parts:
            mixed *= _MIXER
            mixed += part.astype(np.int64, copy=False).view(np.uint64)
        mixed ^= mixed >> np.uint64(32)
        rows.append((mixed * _MIXER >> np.uint64(64 - bits)).astype(np.int32))
    return np.array(rows)
