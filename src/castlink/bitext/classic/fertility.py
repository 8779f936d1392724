"""IBM Models 3 and 4 (Brown et al. 1993), whose posteriors are summed around a best alignment found by hill climbing.

With φ_i words emitted by given word i, φ_0 by NULL, and J in all, both models have

    C(J - φ_0, φ_0) p0^(J - 2 φ_0) p1^φ_0 · φ_0! / J^φ_0 · Π_i n(φ_i | e_i) · Π_j t(f_j | e_a(j))

in which NULL's words are placed as wastefully as the others, or it would take too many (Och and Ney 2003).
Model 3 multiplies this by Π_i φ_i! and, for each word, by d3 of its offset from the diagonal. Model 4 places a given
word's first word by d1 of its offset from the centre of the previous fertile word's, given the classes of that word
and of itself, and each further word by d>1 of its offset from the one before, given its own class.
"""

import math
from typing import NamedTuple

import numpy as np

from castlink.bitext.corpus import Floats, Integers
from castlink.bitext.workers import allocating_kernel, kernel

MAX_FERTILITY = 9
MAX_OFFSET = 40  # Larger offsets share the last entry.
N_OFFSETS = 2 * MAX_OFFSET + 1
N_CLASSES = 24
MAX_CLIMBED = 100  # Longer pairs keep the HMM's alignment, since a step costs the cube of their length.
HOPELESS = -8.0  # A neighbour that loses this much log probability in translation alone is not scored.
IMPOSSIBLE = -50.0  # for each word too many from NULL or from one word; finite, so that climbing leads back out
NEGLIGIBLE = 1e-4
NULL = -1


class Placement(NamedTuple):
    """One direction's parameters as log probabilities, or their counts."""

    fertility: Floats  # (n_given_words + 1, MAX_FERTILITY + 1)
    spurious: Floats  # (2,): p0 and p1
    diagonal: Floats  # (N_OFFSETS,): d3
    head: Floats  # (N_CLASSES + 1, N_CLASSES, N_OFFSETS): d1; the last row is for the sentence's start
    tail: Floats  # (N_CLASSES, N_OFFSETS): d>1


class Pair(NamedTuple):
    translation: np.ndarray  # (n_emitted, n_given + 1) log t; the last column, at NULL, is NULL's
    given_words: Integers
    given_classes: Integers
    emitted_classes: Integers


@kernel
def _offset(offset: int) -> int:
    return min(max(offset, -MAX_OFFSET), MAX_OFFSET) + MAX_OFFSET


@kernel
def log_probability(
    model: int, pair: Pair, logs: Placement, alignment: Integers, work: Integers, counts: Placement, weight: float
) -> float:
    """Score an alignment, the given position of each emitted word, and add its events to `counts` by `weight`."""
    n_emitted, n_given = len(alignment), len(pair.given_words)
    # Each given word's words, as a list from left to right.
    firsts, nexts = work[0], work[1]
    for i in range(n_given):
        firsts[i] = -1
    score, n_null = 0.0, 0
    for j in range(n_emitted - 1, -1, -1):
        i = alignment[j]
        score += pair.translation[j, i]
        if i == NULL:
            n_null += 1
        else:
            nexts[j], firsts[i] = firsts[i], j

    centre, previous_class = -1, N_CLASSES
    for i in range(n_given):
        fertility, places, j, last = 0, 0, firsts[i], -1
        while j >= 0:
            fertility += 1
            kind = pair.emitted_classes[j]
            from_diagonal = _offset(j - (2 * i + 1) * n_emitted // (2 * n_given))
            offset = _offset(j - (centre if fertility == 1 else last))
            if model == 3:
                score += logs.diagonal[from_diagonal] + (math.log(fertility) if fertility > 1 else 0.0)
            else:
                score += logs.head[previous_class, kind, offset] if fertility == 1 else logs.tail[kind, offset]
            if weight > 0:
                counts.diagonal[from_diagonal] += weight
                if fertility == 1:
                    counts.head[previous_class, kind, offset] += weight
                else:
                    counts.tail[kind, offset] += weight
            places, last, j = places + j, j, nexts[j]
        if fertility:
            centre, previous_class = -(-places // fertility), pair.given_classes[i]
        capped = min(fertility, MAX_FERTILITY)
        score += logs.fertility[pair.given_words[i], capped] + IMPOSSIBLE * (fertility - capped)
        if weight > 0:
            counts.fertility[pair.given_words[i], capped] += weight

    possible = min(n_null, n_emitted // 2)
    ways = math.lgamma(n_emitted - possible + 1) - math.lgamma(n_emitted - 2 * possible + 1)
    score += ways + (n_emitted - 2 * possible) * logs.spurious[0] + possible * (logs.spurious[1] - math.log(n_emitted))
    if weight > 0:
        counts.spurious[0] += weight * (n_emitted - 2 * possible)
        counts.spurious[1] += weight * possible
    return score + IMPOSSIBLE * (n_null - possible)


@kernel
def _change(alignment: Integers, j: int, option: int, n_given: int) -> int:
    """Move word j to position `option` (NULL at `n_given`), or swap it with word `option - n_given - 1`.

    Returns the option that undoes it.
    """
    if option > n_given:
        other = option - n_given - 1
        alignment[j], alignment[other] = alignment[other], alignment[j]
        return option
    undo = n_given if alignment[j] == NULL else alignment[j]
    alignment[j] = NULL if option == n_given else option
    return undo


@kernel
def _climb(model: int, pair: Pair, logs: Placement, alignment: Integers, work: Integers, gains: np.ndarray) -> None:
    """Take the best move or swap until none helps. Leaves each neighbour's log probability ratio in `gains`."""
    n_emitted, n_given, t = len(alignment), len(pair.given_words), pair.translation
    while True:
        current = log_probability(model, pair, logs, alignment, work, logs, 0.0)
        best, best_word, best_option = 1e-6, -1, 0
        for j in range(n_emitted):
            for option in range(n_given + 1 + j):
                old, other = alignment[j], option - n_given - 1
                new = alignment[other] if other >= 0 else NULL if option == n_given else option
                lexical = t[j, new] - t[j, old] + (t[other, old] - t[other, new] if other >= 0 else 0.0)
                gains[j, option] = -np.inf
                if new != old and lexical > HOPELESS:
                    undo = _change(alignment, j, option, n_given)
                    gains[j, option] = log_probability(model, pair, logs, alignment, work, logs, 0.0) - current
                    _change(alignment, j, undo, n_given)
                    if gains[j, option] > best:
                        best, best_word, best_option = gains[j, option], j, option
        if best_word < 0:
            return
        _change(alignment, best_word, best_option, n_given)


@allocating_kernel
def search(
    model: int,
    climbing: bool,
    layout: Integers,
    direction: int,
    log_translation: Floats,
    log_null: Floats,
    given_words: Integers,
    given_classes: Integers,
    emitted_classes: Integers,
    logs: Placement,
    counts: Placement,
    best: Floats,
    posterior: Floats,
) -> None:
    """Improve the alignments marked in `best`, and add their neighbourhoods to `posterior` and `counts`."""
    for n in range(layout.shape[1] - 1):
        given, emitted, cells = layout[direction, n], layout[1 - direction, n], layout[2, n]
        n_given, n_emitted = layout[direction, n + 1] - given, layout[1 - direction, n + 1] - emitted
        if n_given == 0:
            continue
        given_step, emitted_step = (n_emitted, 1) if direction == 0 else (1, n_given)
        translation = np.zeros((n_emitted, n_given + 1))
        alignment = np.zeros(n_emitted, np.int64)
        for j in range(n_emitted):
            translation[j, NULL], alignment[j] = log_null[emitted + j], NULL
            for i in range(n_given):
                cell = cells + i * given_step + j * emitted_step
                translation[j, i] = log_translation[cell]
                if best[cell] > 0:
                    alignment[j], best[cell] = i, 0
        own = slice(given, given + n_given)
        pair = Pair(translation, given_words[own], given_classes[own], emitted_classes[emitted : emitted + n_emitted])
        work = np.zeros((2, n_given + n_emitted), np.int64)

        n_changed = n_emitted if climbing and max(n_given, n_emitted) <= MAX_CLIMBED else 0
        gains = np.zeros((n_changed, n_given + 1 + n_emitted))
        if n_changed:
            _climb(model, pair, logs, alignment, work, gains)
        mass = 1.0
        for j in range(n_changed):
            for option in range(n_given + 1 + j):
                gains[j, option] = math.exp(gains[j, option]) if gains[j, option] > math.log(NEGLIGIBLE) else 0.0
                mass += gains[j, option]

        for j in range(n_emitted):
            if alignment[j] != NULL:
                best[cells + alignment[j] * given_step + j * emitted_step] = 1
        # The best alignment takes its turn as word 0's "move" to where it already is.
        staying = n_given if alignment[0] == NULL else alignment[0]
        for j in range(max(n_changed, 1)):
            for option in range(n_given + 1 + j):
                ratio = 1.0 if j == 0 and option == staying else gains[j, option] if n_changed else 0.0
                if ratio > 0:
                    undo = _change(alignment, j, option, n_given)
                    log_probability(model, pair, logs, alignment, work, counts, ratio / mass)
                    for k in range(n_emitted):
                        if alignment[k] != NULL:
                            posterior[cells + alignment[k] * given_step + k * emitted_step] += ratio / mass
                    _change(alignment, j, undo, n_given)
