"""Counting and scoring phrase pairs."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from castlink.bitext.choices import MAX_PHRASE_LENGTH
from castlink.bitext.corpus import Corpus, Integers, Side, starts_of
from castlink.bitext.links import Links, check_inside
from castlink.bitext.phrases import moses
from castlink.bitext.phrases.extraction import Linked, extract, link_tokens
from castlink.bitext.workers import in_order
from castlink.progress import progress_bar

LINES_AT_ONCE = 50_000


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

    def lines(self, threads: int | None = None) -> Iterator[bytes]:
        """The table in Moses' format, many lines at a time."""
        (source, target), weights = map(moses.spell, self.corpus.sides), self._word_weights()

        def write(part: slice) -> bytes:
            rows = self.firsts[:, part], self.lengths[:, part], self._scores(weights, part), self.counts[:, part]
            return moses.write(source, target, self.links, moses.Rows(*map(np.ascontiguousarray, rows)))

        parts = [slice(first, first + LINES_AT_ONCE) for first in range(0, len(self), LINES_AT_ONCE)]
        with progress_bar("Writing", len(parts)) as bar:
            for written in in_order(write, parts, threads):
                yield written
                bar.update()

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
        together = np.bincount(pairs).astype(np.int32)
        best = _commonest(pairs, together, found.patterns)
    counts = np.array([*(np.bincount(own).astype(np.int32)[own[best]] for own in ranks), together])
    return PhraseTable(corpus, linked, found.firsts.take(best, 1), found.lengths.take(best, 1), counts)


def _commonest(pairs: Integers, together: Integers, patterns: Integers) -> Integers:
    """For each pair of phrases, an occurrence with its commonest pattern. Most pairs occur once, and need no count."""
    repeated = np.flatnonzero(together[pairs] > 1)
    variants = _rank(pairs[repeated].astype(np.int64) << 32 | patterns[repeated])
    best = np.empty(len(together), np.int64)
    best[pairs] = np.arange(len(pairs))
    np.maximum.at(best, pairs[repeated], np.bincount(variants)[variants] << 32 | repeated)
    return best & 0xFFFFFFFF


def _rank_phrases(side: Side, firsts: Integers, lengths: Integers) -> Integers:
    """Number phrases in the order of their bytes, which Moses' tools expect. Equal phrases get one number."""
    written = [*moses.written_words(side), moses.SEPARATOR]
    order = np.argsort(sorted(range(len(written)), key=written.__getitem__))
    tokens, bits, longest = order[side.tokens], len(written).bit_length(), int(lengths.max(initial=0))
    # One stretch of text occurs with several partners, and is sorted only once.
    spans, is_used = firsts * np.int64(longest) + lengths - 1, np.zeros(len(tokens) * longest, bool)
    is_used[spans] = True
    used = np.flatnonzero(is_used)
    starts, lasts = np.divmod(used, max(longest, 1))
    keys, room = np.zeros(len(used), np.int64), 63
    for place in range(longest):
        if room < bits:
            keys = _rank(keys).astype(np.int64)
            room = 63 - int(keys.max()).bit_length()
        keys <<= bits
        keys |= np.where(place <= lasts, tokens.take(starts + place, mode="clip"), order[-1])
        room -= bits
    ranks = np.empty(len(is_used), np.int32)
    ranks[used] = _rank(keys)
    return ranks[spans]


def _rank(keys: Integers) -> Integers:
    """As `np.unique(keys, return_inverse=True)[1]`, in half the memory."""
    order, ranks = keys.argsort(), np.empty(len(keys), np.int32)
    rising = keys[order]
    ranks[order] = starts_of(rising[1:] != rising[:-1])[: len(keys)]
    return ranks
