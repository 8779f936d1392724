"""An invented pair of languages whose true links are known."""

import numpy as np

from castlink.bitext import Gold, Links, Tree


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


def toy_trees(links):
    """Both sides' trees. An adjective hangs on its noun, and every later noun on the first."""
    treebanks = [], []
    for line in links:
        partners = dict(line)
        adjectives = {i for i, j in line if j > i}
        root = min(set(partners) - adjectives)
        heads = {i: i + 1 if i in adjectives else root for i in partners}
        for treebank, place in zip(treebanks, ({i: i for i in partners}, partners), strict=True):
            rows = [
                (0, "NOUN", "root")
                if i == root
                else (place[heads[i]] + 1, *(("ADJ", "amod") if i in adjectives else ("NOUN", "conj")))
                for i in sorted(partners, key=place.get)
            ]
            treebank.append(Tree(*map(list, zip(*rows, strict=True))))
    return treebanks


def conllu_of(sentences, trees):
    return "".join(
        "".join(
            f"{n}\t{word}\t_\t{tag}\t_\t_\t{head}\t{relation}\t_\t_\n"
            for n, (word, head, tag, relation) in enumerate(zip(sentence.split(), *tree, strict=True), start=1)
        )
        + "\n"
        for sentence, tree in zip(sentences, trees, strict=True)
    )
