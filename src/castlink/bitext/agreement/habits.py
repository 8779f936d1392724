"""How a word behaves in the alignment: the jumps around it, and how often it has no partner."""

from typing import NamedTuple

import numpy as np

from castlink.bitext.agreement.vocabulary import FIRST_BAND, KIND, LENGTH_BANDS, N_KINDS, PUNCTUATION, Vocabulary
from castlink.bitext.chain import first_jumps
from castlink.bitext.corpus import Floats, Integers, Side
from castlink.bitext.trellis import EMITTING, LEAVING, N_JUMPS, PASSING

# Observations that the prior is worth, as a word's habits lean on its kind's, and a kind's on the language's.
JUMP_STRENGTH = 60.0
LINK_STRENGTH = 5.0
KIND_STRENGTH = 30.0

VIEW_POWERS = {PASSING: 0.6, EMITTING: 0.7}  # The three views of a jump overlap, so the lesser two are toned down.
FIRST_FAR = 0.3  # wide enough to find any word order
NULL_WEIGHT = 0.07  # for an average word, beside a link at chance level

FUNCTION_WORD_SHARE = 0.003  # the frequency at which a word is as likely a function word as not

FREQUENT, IS_PUNCTUATION, IS_RARE, LENGTH, UNLINKED, CLINGING = range(6)  # the rows of `traits`


class Habits(NamedTuple):
    """For each row of one language."""

    jumps: Floats  # (3, n_rows, N_JUMPS)
    null: Floats  # the weight of coming from NULL
    appeal: Floats  # a factor on all its links
    unlinked: Floats  # the share of its tokens that have no link
    clinging: Floats  # how much it belongs to the next word; zero until training ends


def first_habits(vocabulary: Vocabulary) -> Habits:
    ones = np.ones(len(vocabulary.kinds_of_rows), np.float32)
    jumps = np.ones((3, len(ones), N_JUMPS), np.float32)
    jumps[LEAVING] = first_jumps(FIRST_FAR)
    return Habits(jumps, NULL_WEIGHT * ones, ones, 0 * ones, 0 * ones)


def learn_jumps(habits: Habits, vocabulary: Vocabulary, counts: Floats) -> Habits:
    """`counts` are the expected jumps, shaped as the weights."""
    jumps = np.empty_like(counts)
    jumps[LEAVING], _ = _smooth(counts[LEAVING], vocabulary.kinds_of_rows, JUMP_STRENGTH)
    for view, power in VIEW_POWERS.items():
        by_row, overall = _smooth(counts[view], vocabulary.kinds_of_rows, JUMP_STRENGTH)
        jumps[view] = (by_row / overall) ** power
    return habits._replace(jumps=jumps)


def learn_linking(habits: Habits, vocabulary: Vocabulary, seen: np.ndarray, linked: np.ndarray) -> Habits:
    """From the number of tokens `seen` and `linked` of each word."""
    kinds = vocabulary.kinds_of_rows
    outcomes = [np.bincount(vocabulary.rows, tally, len(kinds)) for tally in (linked, np.maximum(seen - linked, 0))]
    by_row, overall = _smooth(np.column_stack(outcomes), kinds, LINK_STRENGTH)
    with_link, without = (by_row / overall).T
    # Both directions share a cell's score, so each of its words brings the root of its factor; NULL's has the rest.
    appeal = np.sqrt(with_link)
    return habits._replace(null=NULL_WEIGHT * without / appeal, appeal=appeal, unlinked=by_row[:, 1].copy())


def learn_clinging(habits: Habits, vocabulary: Vocabulary, side: Side) -> Habits:
    """A word that begins phrases more readily than it ends them, as an article does, belongs to the word after it."""
    is_break, rows = (vocabulary.keys[:, KIND] == PUNCTUATION)[side.tokens], vocabulary.rows[side.tokens]
    counts = np.bincount(vocabulary.rows, vocabulary.counts, len(habits.null))
    begins, ends = (
        np.minimum((np.bincount(rows[edge], minlength=len(counts)) / edge.mean() + 1) / (counts + 1), 1)
        for edge in side.phrase_edges(is_break)
    )
    return habits._replace(clinging=np.maximum(begins - ends, 0).astype(np.float32))


def traits(habits: Habits, vocabulary: Vocabulary) -> Floats:
    """(n_traits, n_rows), in terms that mean the same in every language."""
    kinds = vocabulary.kinds_of_rows
    lengths = (kinds - FIRST_BAND).clip(0) % (len(LENGTH_BANDS) + 1) / 2
    lengths -= vocabulary.counts @ lengths[vocabulary.rows] / vocabulary.n_tokens
    is_rare = np.arange(len(kinds)) < N_KINDS
    shares = np.bincount(vocabulary.rows, vocabulary.counts, len(kinds)) / vocabulary.n_tokens
    frequent = ~is_rare * shares / (shares + FUNCTION_WORD_SHARE)
    return np.array([frequent, kinds == PUNCTUATION, is_rare, lengths, habits.unlinked, habits.clinging], np.float32)


def _smooth(counts: np.ndarray, kinds: Integers, strength: float) -> tuple[Floats, Floats]:
    """A distribution for each row of `counts`, and one for all of them."""
    sums = np.column_stack([np.bincount(kinds, column, N_KINDS) for column in counts.T])
    overall = _normalise(sums.sum(axis=0) + 1)
    by_kind = _normalise(sums + KIND_STRENGTH * overall)
    return _normalise(counts + strength * by_kind[kinds]), overall


def _normalise(counts: np.ndarray) -> Floats:
    return (counts / counts.sum(axis=-1, keepdims=True)).astype(np.float32, copy=False)
