"""Projective trees with a single root (Eisner 1996): the best one, and each arc's probability over all of them.

A sentence of n words has an (n, n) matrix over arcs, a row for each dependent and a column for each head. The
diagonal stands for the root. Arrays over arcs hold these matrices one after another, as those over cells do.

In the charts, [h, e] is the span from head h to its far end e, on either side. A *complete* span holds all that h
governs on that side; an *open* one has the arc from h to e, and awaits e's further dependents.
"""

import numpy as np

from castlink.bitext.corpus import Integers
from castlink.bitext.workers import kernel


def marginals(lengths: Integers, weights: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Each arc's probability, and each sentence's log total, where a tree weighs the product of its arcs' weights."""
    probabilities, totals = np.empty_like(weights), np.empty(len(lengths))
    _inside_outside(lengths, weights, np.empty((4, lengths.max(), lengths.max())), probabilities, totals)
    return probabilities, np.log(totals)


def best_heads(lengths: Integers, scores: np.ndarray) -> Integers:
    """For each word, the place of its head in the trees whose arcs' `scores` sum highest. A root has its own place."""
    heads, shape = np.empty(lengths.sum(), np.int64), (2, lengths.max(), lengths.max())
    _viterbi(
        lengths, scores, np.empty(shape), np.empty(shape, np.int64), np.empty((lengths.max() + 1, 2), np.int64), heads
    )
    return heads


@kernel
def _inside_outside(
    lengths: Integers, weights: np.ndarray, charts: np.ndarray, result: np.ndarray, totals: np.ndarray
) -> None:
    """The outside pass is the inside pass differentiated, step by step in reverse."""
    complete, opened, d_complete, d_opened = charts[0], charts[1], charts[2], charts[3]
    at = 0
    for sentence in range(len(lengths)):
        n = lengths[sentence]
        for a in range(n):
            for b in range(n):
                d_complete[a, b] = d_opened[a, b] = 0
            complete[a, a] = 1
        for width in range(1, n):
            for a in range(n - width):
                b, between, rightward, leftward = a + width, 0.0, 0.0, 0.0
                for split in range(a, b):
                    between += complete[a, split] * complete[b, split + 1]
                opened[a, b], opened[b, a] = between * weights[at + b * n + a], between * weights[at + a * n + b]
                for split in range(a, b):
                    rightward += opened[a, split + 1] * complete[split + 1, b]
                    leftward += opened[b, split] * complete[split, a]
                complete[a, b], complete[b, a] = rightward, leftward
        total = 0.0
        for root in range(n):
            total += weights[at + root * (n + 1)] * complete[root, 0] * complete[root, n - 1]
        totals[sentence] = total

        for root in range(n):
            share = weights[at + root * (n + 1)] / total
            d_complete[root, 0] += share * complete[root, n - 1]
            d_complete[root, n - 1] += share * complete[root, 0]
            result[at + root * (n + 1)] = share * complete[root, 0] * complete[root, n - 1]
        for width in range(n - 1, 0, -1):
            for a in range(n - width):
                b = a + width
                rightward, leftward = d_complete[a, b], d_complete[b, a]
                for split in range(a, b):
                    d_opened[a, split + 1] += rightward * complete[split + 1, b]
                    d_complete[split + 1, b] += rightward * opened[a, split + 1]
                    d_opened[b, split] += leftward * complete[split, a]
                    d_complete[split, a] += leftward * opened[b, split]
                result[at + b * n + a] = d_opened[a, b] * opened[a, b]
                result[at + a * n + b] = d_opened[b, a] * opened[b, a]
                between = d_opened[a, b] * weights[at + b * n + a] + d_opened[b, a] * weights[at + a * n + b]
                for split in range(a, b):
                    d_complete[a, split] += between * complete[b, split + 1]
                    d_complete[b, split + 1] += between * complete[a, split]
        at += n * n


@kernel
def _viterbi(
    lengths: Integers, scores: np.ndarray, charts: np.ndarray, splits: Integers, stack: Integers, heads: Integers
) -> None:
    complete, opened, last_dependent, gap = charts[0], charts[1], splits[0], splits[1]
    at = first = 0
    for n in lengths:
        for a in range(n):
            complete[a, a] = 0
        for width in range(1, n):
            for a in range(n - width):
                b, between, rightward, leftward = a + width, -np.inf, -np.inf, -np.inf
                gap[a, b], last_dependent[a, b], last_dependent[b, a] = a, b, a
                for split in range(a, b):
                    score = complete[a, split] + complete[b, split + 1]
                    if score > between:
                        between, gap[a, b] = score, split
                opened[a, b], opened[b, a] = between + scores[at + b * n + a], between + scores[at + a * n + b]
                for split in range(a, b):
                    score = opened[a, split + 1] + complete[split + 1, b]
                    if score > rightward:
                        rightward, last_dependent[a, b] = score, split + 1
                    score = opened[b, split] + complete[split, a]
                    if score > leftward:
                        leftward, last_dependent[b, a] = score, split
                complete[a, b], complete[b, a] = rightward, leftward
        best, root = -np.inf, 0
        for word in range(n):
            score = scores[at + word * (n + 1)] + complete[word, 0] + complete[word, n - 1]
            if score > best:
                best, root = score, word

        # The stack holds complete spans whose words, but for the head, have yet to be attached.
        heads[first + root], size = root, 0
        for end in (0, n - 1):
            stack[size, 0], stack[size, 1] = root, end
            size += end != root
        while size:
            size -= 1
            head, end = stack[size, 0], stack[size, 1]
            word = last_dependent[head, end]
            heads[first + word] = head
            a, b = (head, word) if head < word else (word, head)
            for top, far in ((word, end), (a, gap[a, b]), (b, gap[a, b] + 1)):
                stack[size, 0], stack[size, 1] = top, far
                size += far != top
        at, first = at + n * n, first + n
