"""An invented pair of languages whose true links are known."""

import numpy as np

from castlink.bitext import Gold, Links


def _words(rng, letters, count):
    return sorted({"".join(rng.choice(list(letters), rng.integers(4, 8))) for _ in range(2 * count)})[::2][:count]


def toy_text(n_pairs, seed=0):
    """Pairs and their links. The target puts adjectives after nouns, and shares no letter with the source."""
    rng = np.random.default_rng(0)
    source_words, target_words = _words(rng, "abcdefghijklm", 50), rng.permutation(_words(rng, "nopqrstuvwxyz", 50))
    rng = np.random.default_rng(seed)
    pairs, links = [], []
    for _ in range(n_pairs):
        nouns, adjectives = rng.permutation(30), 30 + rng.permutation(15)
        source, order = [], []
        for phrase in range(rng.integers(2, 6)):
            if rng.random() < 0.4:
                order += [len(source) + 1, len(source)]
                source += [adjectives[phrase], nouns[phrase]]
            else:
                order.append(len(source))
                source.append(nouns[phrase])
        pairs.append((" ".join(source_words[w] for w in source), " ".join(target_words[source[i]] for i in order)))
        links.append(sorted((i, j) for j, i in enumerate(order)))
    return pairs, links


def links_of(lines, probabilities=None):
    rows = np.array([(n, i, j) for n, line in enumerate(lines) for i, j in sorted(line)], np.int64).reshape(-1, 3)
    return Links(len(lines), *rows.T.copy(), None if probabilities is None else np.array(probabilities, np.float32))


def gold_of(lines):
    return Gold(links_of(lines), links_of(lines))
