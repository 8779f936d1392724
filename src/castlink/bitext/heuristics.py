"""Merging two directions' links by the rules of Och and Ney (2003) and Koehn, Och and Marcu (2003)."""

from typing import get_args

import numpy as np

from castlink.bitext.choices import Heuristic
from castlink.bitext.corpus import MAX_TOKENS, Integers
from castlink.bitext.links import Links
from castlink.bitext.workers import kernel

FORWARD, REVERSE, BOTH = 1, 2, 3
# The last step adds a link if this many of its two words are still free; 3 adds none.
FREE_WORDS_NEEDED = {"grow-diag": 3, "grow-diag-final": 1, "grow-diag-final-and": 2}


def symmetrise(forward: Links, reverse: Links, heuristic: Heuristic = "grow-diag-final-and") -> Links:
    """Merge links that both have the source position first. Candidates are tried in order of position."""
    if heuristic not in get_args(Heuristic):
        raise ValueError(f"heuristic must be one of {', '.join(get_args(Heuristic))}, not {heuristic!r}")
    if len(forward) != len(reverse):
        raise ValueError(f"the directions have {len(forward)} and {len(reverse)} pairs")
    codes = np.sort(np.concatenate([forward.codes, reverse.codes]))
    codes = codes[np.diff(codes, prepend=-1) > 0]
    union = Links.from_codes(len(forward), codes)
    if heuristic == "union":
        return union
    origins = np.zeros(len(codes), np.uint8)
    origins[codes.searchsorted(forward.codes)] |= FORWARD
    origins[codes.searchsorted(reverse.codes)] |= REVERSE
    kept = origins == BOTH
    if heuristic != "intersect":
        linked_in = np.full((2, MAX_TOKENS), -1)
        _grow(union.starts, union.i, union.j, origins, FREE_WORDS_NEEDED[heuristic], linked_in, kept)
    return union.where(kept)


@kernel
def _grow(
    starts: Integers, i: Integers, j: Integers, origins: Integers, needed: int, linked_in: Integers, kept: np.ndarray
) -> None:
    """`linked_in[side, position]` is the last pair in which that position had a link, so it needs no clearing."""
    for pair in range(len(starts) - 1):
        first, stop = starts[pair], starts[pair + 1]
        for link in range(first, stop):
            if kept[link]:
                linked_in[0, i[link]] = linked_in[1, j[link]] = pair
        growing = True
        while growing:
            growing = False
            for link in range(first, stop):
                if linked_in[0, i[link]] == pair and linked_in[1, j[link]] == pair:
                    continue
                other = link
                while other > first and i[other - 1] >= i[link] - 1:
                    other -= 1
                while other < stop and i[other] <= i[link] + 1 and not kept[link]:
                    if kept[other] and -1 <= j[other] - j[link] <= 1:
                        kept[link] = growing = True
                        linked_in[0, i[link]] = linked_in[1, j[link]] = pair
                    other += 1
        for direction in (FORWARD, REVERSE):
            for link in range(first, stop):
                free = (linked_in[0, i[link]] != pair) + (linked_in[1, j[link]] != pair)
                if origins[link] & direction and free >= needed:
                    kept[link] = True
                    linked_in[0, i[link]] = linked_in[1, j[link]] = pair
