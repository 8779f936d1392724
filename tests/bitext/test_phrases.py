from collections import Counter, defaultdict
from itertools import combinations, product
from math import prod
from statistics import mean

import numpy as np
import pytest
from toy_language import links_of

from castlink.bitext import Corpus, extract_phrases


def table_of(pairs, links, max_length=7):
    return b"".join(extract_phrases(Corpus.from_pairs(pairs), links_of(links), max_length).lines()).splitlines()


def by_definition(pairs, links, max_length):
    """Koehn, Och and Marcu (2003): each pair's patterns of links, and the counts of linked words, None for NULL."""
    found, words = defaultdict(Counter), Counter()
    for (source, target), line in zip(pairs, links, strict=True):
        words.update((source[i], target[j]) for i, j in line)
        words.update((word, None) for i, word in enumerate(source) if i not in {i for i, _ in line})
        words.update((None, word) for j, word in enumerate(target) if j not in {j for _, j in line})
        for (a, b), (c, d) in product(*(combinations(range(len(side) + 1), 2) for side in (source, target))):
            inside = tuple((i - a, j - c) for i, j in line if a <= i < b)
            if inside and max(b - a, d - c) <= max_length and all((a <= i < b) == (c <= j < d) for i, j in line):
                found[tuple(source[a:b]), tuple(target[c:d])][inside] += 1
    return found, words


def lexical_weight(emitted, given, pattern, words):
    def probability(word, partner):
        return words[word, partner] / sum(count for (_, other), count in words.items() if other == partner)

    partners = ([given[j] for i, j in pattern if i == place] or [None] for place in range(len(emitted)))
    return prod(mean(probability(word, other) for other in own) for word, own in zip(emitted, partners, strict=True))


@pytest.mark.parametrize(("seed", "max_length"), [(0, 7), (1, 3), (2, 1), (3, 4)])
def test_the_table_equals_its_definition(seed, max_length):
    rng = np.random.default_rng(seed)
    pairs = [
        [rng.choice(own, rng.integers(1, 7)).tolist() for own in (["a", "ab", "~"], ["x", "é"])] for _ in range(25)
    ]
    links = [[(i, j) for i in range(len(s)) for j in range(len(t)) if rng.random() < 0.2] for s, t in pairs]
    found, words = by_definition(pairs, links, max_length)
    turned = Counter({pair[::-1]: count for pair, count in words.items()})
    lines = table_of(pairs, links, max_length)
    assert lines == sorted(set(lines))
    assert len(lines) == len(found)
    for line in lines:
        source, target, scores, written, counts = (tuple(field.split()) for field in line.decode().split("|||"))
        patterns, pattern = found[source, target], tuple(tuple(map(int, link.split("-"))) for link in written)
        assert patterns[pattern] == max(patterns.values())
        n_source, n_target = (
            sum(own.total() for key, own in found.items() if key[n] == side) for n, side in enumerate((source, target))
        )
        assert tuple(map(int, counts)) == (n_target, n_source, patterns.total())
        expected = [
            patterns.total() / n_target,
            lexical_weight(source, target, pattern, words),
            patterns.total() / n_source,
            lexical_weight(target, source, [link[::-1] for link in pattern], turned),
        ]
        assert list(map(float, scores)) == pytest.approx(expected, rel=1e-5)


def test_a_bar_cannot_end_a_field():
    assert table_of([("", ""), ("a|b", "c")], [[], [(0, 0)]]) == [b"a&#124;b ||| c ||| 1 1 1 1 ||| 0-0 ||| 1 1 1"]


def test_no_links_give_no_phrases():
    assert table_of([("a", "b")], [[]]) == []


def test_links_that_do_not_fit_are_refused():
    with pytest.raises(ValueError, match="lies outside"):
        table_of([("a", "b")], [[(0, 1)]])
    with pytest.raises(ValueError, match="links for 2"):
        table_of([("a", "b")], [[], []])
