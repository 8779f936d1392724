"""How a word behaves in the alignment: the jumps around it, and how often it has no partner."""

from typing import NamedTuple

import numpy as np

from castlink.bitext.agreement.vocabulary import N_KINDS, Vocabulary
from castlink.bitext.chain import first_jumps
from castlink.bitext.corpus import Floats, Integers
from castlink.bitext.trellis import EMITTING, LEAVING, N_JUMPS, PASSING, STAY

# Observations that the prior is worth, as a word's habits lean on its kind's, and a kind's on the language's.
JUMP_STRENGTH = 25.0
LINK_STRENGTH = 5.0
KIND_STRENGTH = 30.0

# The three views of a jump overlap, so the lesser two are toned down.
PASSING_POWER = 0.6
EMITTING_POWER = 0.7
STAY_FACTOR = 0.6  # Agreement wants one partner a word, which each direction alone knows nothing of.
FIRST_FAR = 0.3

NULL_WEIGHT = 0.1
NULL_POWER = 1.0
APPEAL_POWER = 0.5
FIRST_NULL = 0.1


class Habits(NamedTuple):
    """For each row of one language."""

    jumps: Floats  # (3, n_rows, N_JUMPS)
    null: Floats  # the weight of coming from NULL
    appeal: Floats  # a factor on all its links
    unlinked: Floats  # the share of its tokens that have no link


def first_habits(vocabulary: Vocabulary) -> Habits:
    ones = np.ones(len(vocabulary.kinds_of_rows), np.float32)
    jumps = np.ones((3, len(ones), N_JUMPS), np.float32)
    jumps[LEAVING] = first_jumps(FIRST_FAR)
    return Habits(jumps, FIRST_NULL * ones, ones, 0 * ones)


def learn_habits(vocabulary: Vocabulary, jump_counts: Floats, seen: np.ndarray, linked: np.ndarray) -> Habits:
    """Habits from expected jumps by row, and from the tokens `seen` and `linked` of each word."""
    kinds = vocabulary.kinds_of_rows
    jumps = np.empty_like(jump_counts)
    for view, power in ((LEAVING, 1), (PASSING, PASSING_POWER), (EMITTING, EMITTING_POWER)):
        by_row, overall = _smooth(jump_counts[view], kinds, JUMP_STRENGTH)
        jumps[view] = by_row if view == LEAVING else (by_row / overall) ** power
    jumps[LEAVING, :, STAY] *= STAY_FACTOR

    outcomes = [np.bincount(vocabulary.rows, tally, len(kinds)) for tally in (linked, np.maximum(seen - linked, 0))]
    by_row, overall = _smooth(np.column_stack(outcomes), kinds, LINK_STRENGTH)
    with_link, without = (by_row / overall).T.astype(np.float32)
    null = NULL_WEIGHT * without**NULL_POWER / with_link ** (NULL_POWER - APPEAL_POWER)
    return Habits(jumps, null, with_link**APPEAL_POWER, by_row[:, 1].astype(np.float32))


def _smooth(counts: np.ndarray, kinds: Integers, strength: float) -> tuple[np.ndarray, np.ndarray]:
    """A distribution for each row of `counts`, and one for all of them."""
    by_kind = np.column_stack([np.bincount(kinds, column, N_KINDS) for column in counts.T])
    overall = _normalise(by_kind.sum(axis=0) + 1)
    by_kind = _normalise(by_kind + KIND_STRENGTH * overall)
    return _normalise(counts + strength * by_kind[kinds]), overall


def _normalise(counts: np.ndarray) -> np.ndarray:
    return counts / counts.sum(axis=-1, keepdims=True)
