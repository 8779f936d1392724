"""Every pair of phrases that the links keep together: one link at least lies inside, and none leads out."""

from typing import NamedTuple

import numpy as np

from castlink.bitext.corpus import Corpus, Integers, starts_of
from castlink.bitext.workers import kernel


class Linked(NamedTuple):
    """Links between places in the two sides' tokens, in order."""

    starts: Integers  # (n_source_tokens + 1,) each source token's first link
    sources: Integers
    targets: Integers


class Occurrences(NamedTuple):
    firsts: Integers  # (2, n) int32: the first token of the source phrase, and of the target phrase
    lengths: Integers  # (2, n) uint8
    patterns: Integers  # (n,) uint32: a hash of the links inside


def link_tokens(corpus: Corpus, pairs: Integers, i: Integers, j: Integers) -> Linked:
    sources, targets = corpus.source.starts[pairs] + i, corpus.target.starts[pairs] + j
    return Linked(starts_of(np.bincount(sources, minlength=len(corpus.source.tokens))), sources, targets)


def extract(corpus: Corpus, links: Linked, max_length: int) -> Occurrences:
    reach = np.full((2, len(corpus.target.tokens)), [[len(corpus.source.tokens)], [-1]])
    np.minimum.at(reach[0], links.targets, links.sources)
    np.maximum.at(reach[1], links.targets, links.sources)
    size = 0
    for _ in ("count", "fill"):
        found = Occurrences(np.empty((2, size), np.int32), np.empty((2, size), np.uint8), np.empty(size, np.uint32))
        size = _extract(corpus.layout, links, reach, max_length, found)
    return found


@kernel
def _extract(layout: Integers, links: Linked, reach: Integers, max_length: int, found: Occurrences) -> int:
    """Fill as much of `found` as there is room for, and return the number of occurrences."""
    n = 0
    for pair in range(layout.shape[1] - 1):
        for first in range(layout[0, pair], layout[0, pair + 1]):
            low, high = layout[1, pair + 1], -1
            for last in range(first, min(first + max_length, layout[0, pair + 1])):
                for link in range(links.starts[last], links.starts[last + 1]):
                    low, high = min(low, links.targets[link]), max(high, links.targets[link])
                if high - low >= max_length:
                    break
                consistent = high >= 0
                for target in range(low, high + 1):
                    consistent &= reach[0, target] >= first and reach[1, target] <= last
                if not consistent:
                    continue
                # The target phrase may take in unlinked words at either end.
                for begin in range(low, max(high - max_length, layout[1, pair] - 1), -1):
                    if begin < low and reach[1, begin] >= 0:
                        break
                    pattern = 0
                    for link in range(links.starts[first], links.starts[last + 1]):
                        place = (links.sources[link] - first) * 256 + links.targets[link] - begin + 1
                        pattern = (pattern * 1_000_003 + place) & 0xFFFFFFFF
                    for end in range(high, min(begin + max_length, layout[1, pair + 1])):
                        if end > high and reach[1, end] >= 0:
                            break
                        if n < len(found.patterns):
                            found.firsts[0, n], found.lengths[0, n] = first, last - first + 1
                            found.firsts[1, n], found.lengths[1, n] = begin, end - begin + 1
                            found.patterns[n] = pattern
                        n += 1
    return n
