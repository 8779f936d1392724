"""The published models, against their formulas written out plainly."""

import itertools
import math
from collections import defaultdict

import numpy as np
import pytest
from toy_language import toy_text

from castlink.bitext import Aligner, Corpus
from castlink.bitext.classic import fertility
from castlink.bitext.classic.fertility import MAX_FERTILITY, MAX_OFFSET, N_CLASSES, N_OFFSETS, Placement


def test_model_1_is_textbook_em():
    pairs = [(source.split(), target.split()) for source, target in toy_text(12)[0]]
    t = defaultdict(lambda: 1.0)
    for _ in range(3):
        counts, totals = defaultdict(float), defaultdict(float)
        for source, target in pairs:
            for f, e in itertools.product(target, [None, *source]):
                share = t[e, f] / sum(t[other, f] for other in [None, *source])
                counts[e, f] += share
                totals[e] += share
        t = {(e, f): count / totals[e] for (e, f), count in counts.items()}
    source, target = pairs[0]
    expected = [[t[e, f] / sum(t[other, f] for other in [None, *source]) for f in target] for e in source]
    aligner = Aligner("ibm1", iterations=3).fit(pairs)
    np.testing.assert_allclose(aligner.posteriors(source, target, "forward"), expected, atol=1e-5)


def test_model_2_places_unseen_words_by_the_diagonal():
    aligner = Aligner("ibm2").fit(toy_text(100)[0])
    posterior = aligner.posteriors("q1 q2 q3 q4", "z1 z2 z3 z4", "forward")
    assert posterior.argmax(axis=0).tolist() == [0, 1, 2, 3]
    np.testing.assert_allclose(posterior.sum(axis=0), 0.92, atol=1e-5)


def probability(model, alignment, t, null, parameters, given_classes, emitted_classes):
    n_emitted, n_null = len(alignment), alignment.count(None)
    if 2 * n_null > n_emitted:
        return 0.0
    p0, p1 = parameters.spurious
    p = math.comb(n_emitted - n_null, n_null) * p0 ** (n_emitted - 2 * n_null) * p1**n_null
    p *= math.factorial(n_null) / n_emitted**n_null
    p *= math.prod(float(null[j] if i is None else t[i, j]) for j, i in enumerate(alignment))
    centre, previous = -1, N_CLASSES
    for i in range(len(t)):
        own = [j for j, linked in enumerate(alignment) if linked == i]
        p *= float(parameters.fertility[i, len(own)])
        if model == 3:
            diagonal = math.floor((i + 0.5) * n_emitted / len(t))
            p *= math.factorial(len(own)) * math.prod(
                float(parameters.diagonal[MAX_OFFSET + j - diagonal]) for j in own
            )
        elif own:
            p *= float(parameters.head[previous, emitted_classes[own[0]], MAX_OFFSET + own[0] - centre])
            p *= math.prod(
                float(parameters.tail[emitted_classes[b], MAX_OFFSET + b - a]) for a, b in itertools.pairwise(own)
            )
            centre, previous = math.ceil(np.mean(own)), given_classes[i]
    return p


def neighbourhood(alignment, n_given):
    found = {alignment}
    for j in range(len(alignment)):
        found |= {(*alignment[:j], i, *alignment[j + 1 :]) for i in [None, *range(n_given)]}
        for k in range(j):
            swapped = list(alignment)
            swapped[j], swapped[k] = swapped[k], swapped[j]
            found.add(tuple(swapped))
    return found


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize("model", [3, 4])
def test_hill_climbing_ends_on_a_peak_and_sums_its_neighbourhood(model, seed):
    rng = np.random.default_rng(seed)
    n, m = 4, 5
    shapes = [(n, MAX_FERTILITY + 1), (2,), (N_OFFSETS,), (N_CLASSES + 1, N_CLASSES, N_OFFSETS), (N_CLASSES, N_OFFSETS)]
    t, null, *tables = (rng.uniform(0.05, 1, shape).astype(np.float32) for shape in [(n, m), m, *shapes])
    parameters, counts = Placement(*tables), Placement(*map(np.zeros_like, tables))
    classes = rng.integers(N_CLASSES, size=n, dtype=np.int32), rng.integers(N_CLASSES, size=m, dtype=np.int32)
    best, posterior = np.zeros((2, n * m), np.float32)  # It starts with every word from NULL, which is impossible.
    layout = Corpus.from_pairs([(["a"] * n, ["b"] * m)]).layout
    words, logs = np.arange(n, dtype=np.int32), Placement(*map(np.log, tables))
    fertility.search(
        model, True, layout, 0, np.log(t).ravel(), np.log(null), words, *classes, logs, counts, best, posterior
    )

    peak = tuple(int(column.argmax()) if column.any() else None for column in best.reshape(n, m).T)
    near = {a: probability(model, a, t, null, parameters, *classes) for a in neighbourhood(peak, n)}
    assert max(near, key=near.get) == peak
    shares = {a: p / sum(near.values()) for a, p in near.items()}
    expected = [[sum(p for a, p in shares.items() if a[j] == i) for j in range(m)] for i in range(n)]
    np.testing.assert_allclose(posterior.reshape(n, m), expected, atol=1e-3)
    np.testing.assert_allclose(counts.fertility @ np.arange(MAX_FERTILITY + 1), np.sum(expected, axis=1), atol=1e-3)
