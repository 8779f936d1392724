"""A trigram model with interpolated Kneser-Ney smoothing (Chen and Goodman 1998), in a hash table."""

import math
from collections import Counter

import numba
import numpy as np

NOTHING, START, END, UNKNOWN = range(4)
NEVER = END  # as a context
DISCOUNT = 0.75
WORD_BITS, SLOT_BITS = 20, 20
ENTRY = np.dtype([("key", np.int64), ("log", np.float32), ("back_off", np.float32)])


def fit(sentences: list[list[int]]) -> np.ndarray:
    """Words are numbers above UNKNOWN. Shorter n-grams have NOTHING before them."""
    padded = ([START, START, *words, END] for words in sentences)
    orders = [Counter(gram for words in padded for gram in zip(words, words[1:], words[2:], strict=False))]
    for _ in range(2):
        orders.insert(0, Counter(gram[1:] for gram in orders[0]))
    probabilities, back_offs = {(): 1 / (len(orders[0]) + 1)}, {}
    for counts in orders:
        totals, kinds = Counter(), Counter(gram[:-1] for gram in counts)
        for gram, count in counts.items():
            totals[gram[:-1]] += count
        back_offs |= {context: DISCOUNT * kinds[context] / total for context, total in totals.items()}
        for gram, count in counts.items():
            own = (count - DISCOUNT) / totals[gram[:-1]]
            probabilities[gram] = own + back_offs[gram[:-1]] * probabilities[gram[1:]]
    probabilities[UNKNOWN,] = back_offs.pop(()) * probabilities.pop(())
    table = np.zeros(1 << SLOT_BITS, ENTRY)
    for gram in probabilities.keys() | back_offs.keys():
        key = sum(word << WORD_BITS * place for place, word in enumerate(reversed(gram)))
        table[_slot(table, key)] = key, math.log(probabilities.get(gram, 1)), math.log(back_offs.get(gram, 1))
    return table


@numba.njit(inline="always")
def _slot(table, key):
    slot = key * 0x1E3779B97F4A7C15 >> 64 - SLOT_BITS & len(table) - 1
    while table[slot]["key"] != key and table[slot]["key"] != 0:
        slot = slot + 1 & len(table) - 1
    return slot


@numba.njit(_nrt=False)
def log_probability(table, first, second, word):
    log = 0.0
    for context in (first << WORD_BITS | second if first else NEVER, second, NOTHING):
        entry = table[_slot(table, context << WORD_BITS | word)]
        if entry["key"] != 0:
            return log + entry["log"]
        log += table[_slot(table, context)]["back_off"]
    return log + table[_slot(table, UNKNOWN)]["log"]
