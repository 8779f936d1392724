"""Counting and scoring phrase pairs."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from castlink.bitext.choices import MAX_PHRASE_LENGTH
from castlink.bitext.corpus import Corpus, Integers, Side, starts_of
from castlink.bitext.links import Links, check_inside
from castlink.bitext.phrases import moses
from castlink.bitext.phrases.extraction import Linked, extract, link_tokens
from castlink.progress import progress_bar

LINES_AT_ONCE = 100_000


@dataclass(frozen=True, eq=False)
class PhraseTable:
    """Distinct phrase pairs in the order of their lines. Each is held as the place of an occurrence in the text."""

    corpus: Corpus
    links: Linked
    firsts: Integers  # (2, n): the first token of the source phrase, and of the target phrase
    lengths: Integers  # (2, n)
    counts: Integers  # (3, n): of the source phrase, of the target phrase, and of the two together

    def __len__(self) -> int:
        return self.counts.shape[1]

    def scores(self) -> np.ndarray:
        """(4, n): p(source | target), its lexical weight, p(target | source), and its lexical weight."""
        return self._scores(self._word_weights(), slice(None))

    def lines(self) -> Iterator[bytes]:
        """The table in Moses' format, many lines at a time."""
        (source, target), weights = map(moses.spell, self.corpus.sides), self._word_weights()
        with progress_bar("Writing", len(self)) as bar:
            for first in range(0, len(self), LINES_AT_ONCE):
                part = slice(first, first + LINES_AT_ONCE)
                rows = self.firsts[:, part], self.lengths[:, part], self._scores(weights, part), self.counts[:, part]
                yield moses.write(source, target, self.links, moses.Rows(*map(np.ascontiguousarray, rows)))
                bar.update(rows[0].shape[1])

    def _scores(self, weights: list[np.ndarray], part: slice) -> np.ndarray:
        firsts, lengths, counts = self.firsts[:, part], self.lengths[:, part], self.counts[:, part]
        source, target = (np.exp(weights[n][firsts[n] + lengths[n]] - weights[n][firsts[n]]) for n in (0, 1))
        return np.array([counts[2] / counts[1], source, counts[2] / counts[0], target])

    def _word_weights(self) -> list[np.ndarray]:
        """Running sums of each token's log weight: the mean of w(token | partner), or w(token | NULL) if it has none.

        A token's partners all lie inside any phrase pair that holds it, so its weight is the same in each.
        """
        places, sides = (self.links.sources, self.links.targets), self.corpus.sides
        words = [side.tokens[own].astype(np.int64) for side, own in zip(sides, places, strict=True)]
        _, kinds, together = np.unique(
            words[0] * len(sides[1].words) + words[1], return_inverse=True, return_counts=True
        )
        degrees = [np.bincount(own, minlength=len(side.tokens)) for side, own in zip(sides, places, strict=True)]
        sums = []
        for n, (side, other) in enumerate((sides, sides[::-1])):
            given = np.bincount(other.tokens, np.maximum(degrees[1 - n], 1))
            linked = np.bincount(places[n], together[kinds] / given[words[1 - n]], len(side.tokens))
            alone = np.bincount(side.tokens, degrees[n] == 0)
            weights = np.where(degrees[n], linked / np.maximum(degrees[n], 1), alone[side.tokens] / max(alone.sum(), 1))
            sums.append(np.append(0, np.log(weights).cumsum()))
        return sums


def extract_phrases(corpus: Corpus, links: Links, max_length: int = 7) -> PhraseTable:
    """A pair that occurs with several patterns of links takes its commonest, as in Moses."""
    if len(links) != len(corpus):
        raise ValueError(f"there are {len(corpus)} pairs, and links for {len(links)}")
    if not 1 <= max_length <= MAX_PHRASE_LENGTH:
        raise ValueError(f"the greatest length must lie between 1 and {MAX_PHRASE_LENGTH}, not {max_length}")
    check_inside(links, corpus, "the links")
    linked = link_tokens(corpus, links.pairs, links.i, links.j)
    with progress_bar("Counting phrases", 4) as bar:
        found, ranks = extract(corpus, linked, max_length), []
        for n, side in enumerate(corpus.sides):
            ranks.append(_rank_phrases(side, found.firsts[n], found.lengths[n]))
            bar.update()
        pairs = _rank(ranks[0].astype(np.int64) << 32 | ranks[1])
        bar.update()
        variants = _rank(pairs.astype(np.int64) << 32 | found.patterns)
    sizes, examples = np.bincount(variants), np.empty(variants.max(initial=-1) + 1, np.int64)
    examples[variants] = np.arange(len(variants))
    best = np.zeros(pairs.max(initial=-1) + 1, np.int64)
    np.maximum.at(best, pairs[examples], sizes << 32 | examples)
    best &= 0xFFFFFFFF
    counts = np.array([np.bincount(own).astype(np.int32)[own[best]] for own in (*ranks, pairs)])
    return PhraseTable(corpus, linked, found.firsts[:, best], found.lengths[:, best], counts)


def _rank_phrases(side: Side, firsts: Integers, lengths: Integers) -> Integers:
    """Number phrases in the order of their bytes, which Moses' tools expect. Equal phrases get one number."""
    written = [*moses.written_words(side), moses.SEPARATOR]
    order = np.argsort(sorted(range(len(written)), key=written.__getitem__))
    tokens, bits, longest = order[side.tokens], len(written).bit_length(), lengths.max(initial=0)
    keys, room = np.zeros(len(firsts), np.int64), 63
    for place in range(longest):
        if room < bits:
            keys = _rank(keys).astype(np.int64)
            room = 63 - int(keys.max()).bit_length()
        keys <<= bits
        keys |= np.where(place < lengths, tokens.take(firsts + place, mode="clip"), order[-1])
        room -= bits
    return _rank(keys)


def _rank(keys: Integers) -> Integers:
    """As `np.unique(keys, return_inverse=True)[1]`, in half the memory."""
    order, ranks = keys.argsort(), np.empty(len(keys), np.int32)
    rising = keys[order]
    ranks[order] = starts_of(rising[1:] != rising[:-1])[: len(keys)]
    return ranks
