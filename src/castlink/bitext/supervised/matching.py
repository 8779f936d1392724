"""The best set of links under scores for links, for fertility, and for neighbouring links.

Without the last this is a matching, found exactly as a min-cost flow if each further link of a word is worth no more
than the one before (Taskar, Lacoste-Julien and Klein 2005). With them it is a quadratic assignment, which is NP-hard
(Lacoste-Julien, Taskar, Klein and Jordan 2006). So the flow takes each neighbour at its probability, and local search
on the true score finishes the job.
"""

from typing import NamedTuple

import numpy as np

from castlink.bitext.corpus import Integers
from castlink.bitext.workers import kernel

N_FERTILITIES = 3  # A word's first link has a score, its second another, and all further ones share the third.
LEAST_GAIN = 1e-7


class Graph(NamedTuple):
    """Possible links, in order of pair. Source and target words are numbered in one range."""

    starts: Integers  # (n_pairs + 1,) each pair's first link
    ends: Integers  # (n_links, 2) words
    neighbours: Integers  # (n_links, n_steps) links, or -1; a link is its neighbour's neighbour


class Scores(NamedTuple):
    links: np.ndarray  # (n_links,)
    fertility: np.ndarray  # (n_words, N_FERTILITIES)
    together: np.ndarray  # shaped as the neighbours: the score, counted once, of choosing both; zero for none


def match(graph: Graph, scores: Scores, probabilities: np.ndarray) -> np.ndarray:
    """Whether each link is chosen."""
    n_words = len(scores.fertility)
    chosen, degrees = np.zeros(len(scores.links), bool), np.zeros(n_words, np.int64)
    expected = scores.links + (scores.together * probabilities[graph.neighbours]).sum(axis=1)
    _flow(graph, expected, scores.fertility, chosen, degrees, np.empty(n_words), np.empty(n_words, np.int64))
    _improve(graph, scores, chosen, degrees)
    return chosen


@kernel
def _next_link(fertility: np.ndarray, word: int, degree: int) -> float:
    return fertility[word, degree if degree < N_FERTILITIES else N_FERTILITIES - 1]


@kernel
def _flow(
    graph: Graph,
    scores: np.ndarray,
    fertility: np.ndarray,
    chosen: np.ndarray,
    degrees: Integers,
    gains: np.ndarray,
    via: Integers,
) -> None:
    """Add the best augmenting path, found by Bellman and Ford's method, for as long as it gains."""
    for pair in range(len(graph.starts) - 1):
        links = range(graph.starts[pair], graph.starts[pair + 1])
        while True:
            for link in links:
                source, target = graph.ends[link, 0], graph.ends[link, 1]
                gains[source], gains[target], via[source] = _next_link(fertility, source, degrees[source]), -np.inf, -1
            changed = True
            while changed:
                changed = False
                for link in links:
                    back = 1 if chosen[link] else 0
                    origin, reached = graph.ends[link, back], graph.ends[link, 1 - back]
                    gain = gains[origin] + (1 - 2 * back) * scores[link]
                    if gain > gains[reached] + LEAST_GAIN:
                        gains[reached], via[reached], changed = gain, link, True
            best, word = LEAST_GAIN, -1
            for link in links:
                target = graph.ends[link, 1]
                gain = gains[target] + _next_link(fertility, target, degrees[target])
                if gain > best:
                    best, word = gain, target
            if word < 0:
                break
            degrees[word] += 1
            while via[word] >= 0:
                link = via[word]
                word = graph.ends[link, 1 if chosen[link] else 0]
                chosen[link] = not chosen[link]
            degrees[word] += 1


@kernel
def _flip(graph: Graph, scores: Scores, chosen: np.ndarray, degrees: Integers, link: int) -> float:
    """Choose a link or drop it, and return the gain."""
    sign = -1 if chosen[link] else 1
    worth = scores.links[link]
    for side in range(2):
        word = graph.ends[link, side]
        worth += _next_link(scores.fertility, word, degrees[word] - 1 if chosen[link] else degrees[word])
        degrees[word] += sign
    for step in range(graph.neighbours.shape[1]):
        if chosen[graph.neighbours[link, step]]:
            worth += scores.together[link, step]
    chosen[link] = sign > 0
    return sign * worth


@kernel
def _improve(graph: Graph, scores: Scores, chosen: np.ndarray, degrees: Integers) -> None:
    """Flip one link, or two that share a word or are neighbours, while that gains."""
    for pair in range(len(graph.starts) - 1):
        stop, changed = graph.starts[pair + 1], True
        while changed:
            changed = False
            for link in range(graph.starts[pair], stop):
                gain, other = _flip(graph, scores, chosen, degrees, link), link + 1
                while gain <= LEAST_GAIN and other < stop:
                    rows, columns = (
                        graph.ends[other, 0] - graph.ends[link, 0],
                        graph.ends[other, 1] - graph.ends[link, 1],
                    )
                    if rows == 0 or columns == 0 or (rows == 1 and -1 <= columns <= 1):
                        further = _flip(graph, scores, chosen, degrees, other)
                        if gain + further > LEAST_GAIN:
                            gain += further
                        else:
                            _flip(graph, scores, chosen, degrees, other)
                    other += 1
                if gain > LEAST_GAIN:
                    changed = True
                else:
                    _flip(graph, scores, chosen, degrees, link)
