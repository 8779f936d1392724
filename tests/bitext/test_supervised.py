import functools
from itertools import product

import cvxpy
import numpy as np
import pytest
from toy_language import gold_of, toy_text

from castlink import InputError
from castlink.bitext import Aligner, Decoding
from castlink.bitext.supervised.margin import STEPS
from castlink.bitext.supervised.matching import N_FERTILITIES, Graph, Scores, match
from castlink.evaluate.alignment import score


def with_articles(pairs, links):
    """Each source sentence ends with a particle, which the gold links join to the last target word."""
    return (
        [(f"{source} la", target) for source, target in pairs],
        [[*line, (len(line), len(line) - 1)] for line in links],
    )


PAIRS, LINKS = with_articles(*toy_text(200))
NEW_PAIRS, NEW_LINKS = with_articles(*toy_text(30, seed=1))


@functools.cache
def trained():
    return Aligner().fit(PAIRS, gold_of([[], *LINKS[1:40]]))


def problem(seed, n, m, pairwise):
    rng, cells = np.random.default_rng(seed), list(product(range(n), range(m)))
    numbers = {cell: number for number, cell in enumerate(cells)}
    steps = [(way * di, way * dj) for way in (1, -1) for di, dj in STEPS]
    neighbours = np.array([[numbers.get((i + di, j + dj), -1) for di, dj in steps] for i, j in cells])
    graph = Graph(np.array([0, n * m]), np.array([(i, n + j) for i, j in cells]), neighbours)
    fertility = -np.sort(rng.exponential(0.7, (n + m, N_FERTILITIES)) - 0.5, axis=1)
    together = pairwise * np.tile(rng.normal(size=len(STEPS)), 2) * (neighbours >= 0)
    return graph, Scores(rng.normal(size=n * m), fertility, together)


def worth(graph, scores, chosen):
    degrees = np.bincount(graph.ends[chosen].ravel(), minlength=len(scores.fertility))
    fertility = sum(scores.fertility[w, min(k, N_FERTILITIES - 1)] for w, d in enumerate(degrees) for k in range(d))
    return scores.links[chosen].sum() + fertility + (scores.together * chosen[graph.neighbours])[chosen].sum() / 2


@pytest.mark.parametrize("seed", range(8))
def test_matching_with_fertility_reaches_the_linear_programmes_optimum(seed):
    graph, scores = problem(seed, 6, 7, pairwise=0)
    links, slots = cvxpy.Variable(42), cvxpy.Variable((13, N_FERTILITIES))
    touches = (graph.ends[:, :, None] == np.arange(13)).any(axis=1).T
    best = cvxpy.Problem(
        cvxpy.Maximize(scores.links @ links + cvxpy.sum(cvxpy.multiply(scores.fertility, slots))),
        [links >= 0, links <= 1, slots >= 0, slots[:, :-1] <= 1, touches @ links == cvxpy.sum(slots, axis=1)],
    ).solve()
    assert worth(graph, scores, match(graph, scores, np.zeros(42))) == pytest.approx(best, abs=1e-4)


def test_with_pairwise_terms_the_search_nearly_always_finds_the_best():
    n_best = 0
    for seed in range(20):
        graph, scores = problem(seed, 3, 3, pairwise=0.5)
        found = worth(graph, scores, match(graph, scores, np.full(9, 0.3)))
        n_best += found > max(worth(graph, scores, np.array(bits)) for bits in product([False, True], repeat=9)) - 1e-6
    assert n_best >= 18


@pytest.mark.parametrize("decoding", [Decoding(), Decoding(threshold=0.5)])
def test_gold_links_teach_a_convention_that_the_text_cannot(decoding):
    alone = score(Aligner().fit(PAIRS).align_all(NEW_PAIRS), gold_of(NEW_LINKS)).aer
    assert score(trained().align_all(NEW_PAIRS, decoding), gold_of(NEW_LINKS)).aer < 0.01 < alone


def test_a_saved_model_gives_the_same_links_on_odd_pairs_too(tmp_path):
    trained().save(tmp_path)
    pairs, decoding = [("", ""), *NEW_PAIRS, ("never", "jamais vu"), ("a", "")], Decoding(probabilities=True)
    links = Aligner.load(tmp_path).align_all(pairs, decoding)
    assert links.text() == trained().align_all(pairs, decoding).text()
    assert np.isfinite(links.probabilities).all()
    assert trained().align("", "") == []


def test_a_pair_of_a_thousand_tokens_gets_its_links():
    source, target = (" ".join(side).split() for side in zip(*PAIRS, strict=True))
    assert len(trained().align(source, target)) > 0.9 * len(target)


@pytest.mark.parametrize(
    ("lines", "message"),
    [
        ([*LINKS[:30], [(0, 99)]], "line 31: the link 0-99 lies outside"),
        ([*LINKS, []], "line 201: this line has no partner"),
        (LINKS[:3], "3 pairs have sure links"),
    ],
)
def test_unusable_gold_links_are_refused(lines, message):
    with pytest.raises(InputError, match=message):
        Aligner().fit(PAIRS, gold_of(lines))
