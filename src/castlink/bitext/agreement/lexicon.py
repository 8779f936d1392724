"""How much likelier two words are to be linked than chance would have it.

For one direction, with c(e, f) links between e and f among the c(e) of e, and p(f) the frequency of f, the ratio
t(f | e) / p(f) at each level is smoothed towards that of the level below it:

    ratio = (c(e, f) / p(f) + strength * ratio below) / (c(e) + strength)

Under the lowest level of spelling lie the words' kinds and the likeness of their letters. A cell's score is the
geometric mean of the two directions' ratios. In training, a cell's own share is first taken out of the counts, so
that a rare word cannot vouch for its own links. That is what stops it from collecting garbage.
"""

from typing import NamedTuple

import numpy as np

from castlink.bitext.agreement.spelling import SIGNATURE_BITS
from castlink.bitext.agreement.vocabulary import KIND, N_LEVELS, Entries
from castlink.bitext.corpus import Corpus, Floats, Integers, starts_of
from castlink.bitext.lanes import count_bits
from castlink.bitext.table import Table
from castlink.bitext.workers import kernel

# The strength of the level below is STRENGTH + STRENGTH_GROWTH * sqrt(c(e)): frequent words have more translations.
STRENGTH = np.array([30, 10, 20, 20], np.float32)
STRENGTH_GROWTH = 2.0
DISCOUNT = 0.8  # about the share that a linked cell has put into its own counts

# Likeness of spelling runs from 0, at the overlap that chance gives, to 1. It raises the ratio that the prefixes
# back off to by up to SPELLING_PRIOR times.
CHANCE_OVERLAP = 0.1
SPELLING_PRIOR = 400.0
SPELLING_POWER = 2.5

# The more text, the more extreme the ratios, until they drown out word order. So scores are raised to a power that
# falls from 1 to 0.75 as a side grows from 30,000 tokens to 30 million.
TEMPERING = np.log([3e4, 3e7]), [1, 0.75]

# The columns of a token's terms, after the N_LEVELS weights of its counts and the N_LEVELS values of 1 / p(f).
RARITY = N_LEVELS
KIND_BASE, BACK_OFF, APPEAL, N_BITS = range(2 * N_LEVELS, 2 * N_LEVELS + 4)


class Margin(NamedTuple):
    """For each key of one language, c(e) and 1 / p(e)."""

    links: Floats
    rarity: Floats


class Shares(NamedTuple):
    """The links that a batch has put into the counts."""

    cells: Integers
    weights: Floats
    by_token: list[Floats]  # summed for each source token, and for each target token


def _spelling_factors() -> Floats:
    """(bits in common, bits in one plus bits in the other): the prior's factor."""
    common, both = np.ogrid[:64, :128]
    dice = np.where((2 * common == both) & (both > 0), 1, 2 * common / (both + 2))
    likeness = np.clip((dice - CHANCE_OVERLAP) / (1 - CHANCE_OVERLAP), 0, 1) ** SPELLING_POWER
    return (1 + SPELLING_PRIOR * likeness).astype(np.float32)


SPELLING_FACTORS = _spelling_factors()


def discounted(table: Table) -> Table:
    """The table to align with. It cannot know a cell's own share, so it takes a usual one off every count."""
    kept = table.values > DISCOUNT
    return Table(starts_of(kept)[table.starts], table.partners[kept], table.values[kept] - np.float32(DISCOUNT))


def scores(
    batch: Corpus,
    table: Table,
    margins: list[Margin],
    entries: list[Entries],
    appeal: list[Floats],
    own: Shares | None,
) -> Floats:
    """The score of each cell, times the `appeal` of its two tokens, leaving out the batch's `own` shares."""
    result = np.zeros(batch.n_cells, np.float32)
    if own:
        result[own.cells] = own.weights
    keys = [entries[n].keys.take(batch.sides[n].tokens, 0) for n in (0, 1)]
    described = []
    for n, side in enumerate(batch.sides):
        signatures = entries[n].signatures.take(side.tokens, 0)
        own_links = own.by_token[n] if own else np.zeros(len(side.tokens), np.float32)
        terms = np.empty((len(side.tokens), N_BITS + 1), np.float32)
        _fill_terms(keys[n], signatures, *margins[n], own_links, appeal[n], STRENGTH, STRENGTH_GROWTH, terms)
        described += [signatures, terms]
    found = table.look_up(batch, keys[0], keys[1], len(margins[1].links))
    _score(batch.layout, found, *described, SPELLING_FACTORS, result)
    return result


def tempered(scores: Floats, n_tokens: int) -> Floats:
    """In place. NumPy vectorises the logarithm and the exponential on more processors than the power."""
    np.log(scores, out=scores)
    scores *= np.float32(np.interp(np.log(n_tokens), *TEMPERING))
    return np.exp(scores, out=scores)


@kernel
def _fill_terms(
    keys: Integers,
    signatures: Integers,
    links: Floats,
    rarity: Floats,
    own_links: Floats,
    appeal: Floats,
    strengths: Floats,
    growth: float,
    terms: Floats,
) -> None:
    """Unroll the smoothing for each token, so that a cell's ratio is a weighted sum of its counts."""
    for token in range(len(keys)):
        remaining = 1.0
        for level in range(N_LEVELS - 1, -1, -1):
            if level == KIND:
                terms[token, BACK_OFF], remaining = remaining, 1.0
            others = links[keys[token, level]] - own_links[token]
            others = others if others > 0 else np.float32(0)
            strength = strengths[level] + growth * np.sqrt(others)
            remaining /= others + strength
            terms[token, level] = remaining
            terms[token, RARITY + level] = rarity[keys[token, level]]
            remaining *= strength
        n_bits = 0
        for part in range(SIGNATURE_BITS // 64):
            n_bits += count_bits(signatures[token, part])
        terms[token, KIND_BASE], terms[token, APPEAL], terms[token, N_BITS] = remaining, appeal[token], n_bits


@kernel
def _score(
    layout: Integers,
    found: Floats,
    source_signatures: Integers,
    source: Floats,
    target_signatures: Integers,
    target: Floats,
    spelling: Floats,
    result: Floats,
) -> None:
    """Turn each cell's own share, in `result`, into its score."""
    zero = np.float32(0)
    cell = np.uintp(0)
    for pair in range(layout.shape[1] - 1):
        for e in range(np.uintp(layout[0, pair]), np.uintp(layout[0, pair + 1])):
            for f in range(np.uintp(layout[1, pair]), np.uintp(layout[1, pair + 1])):
                common = 0
                for part in range(SIGNATURE_BITS // 64):
                    common += count_bits(source_signatures[e, part] & target_signatures[f, part])
                overlap, both = np.uintp(common), np.uint32(source[e, N_BITS] + target[f, N_BITS])
                forward, reverse = source[e, KIND_BASE], target[f, KIND_BASE]
                for level in range(N_LEVELS):
                    links = found[cell, level] - result[cell]
                    links = links if links > zero else zero
                    forward += links * source[e, level] * target[f, RARITY + level]
                    reverse += links * target[f, level] * source[e, RARITY + level]
                    if level == KIND:
                        forward *= source[e, BACK_OFF] * spelling[overlap, both]
                        reverse *= target[f, BACK_OFF] * spelling[overlap, both]
                result[cell] = np.sqrt(forward * reverse) * source[e, APPEAL] * target[f, APPEAL]
                cell += np.uintp(1)
