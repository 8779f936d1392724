"""One probability for each link from the two directions' posteriors.

Agreement leaves a word with no counterpart, such as an article where the other language has none, unlinked. People
link it to the translation of the word that it introduces. So a word that is seldom linked, and seldom ends a phrase,
*clings* to the next word's links.
"""

import numpy as np

from castlink.bitext.agreement.habits import Habits
from castlink.bitext.agreement.vocabulary import KIND, PUNCTUATION, Vocabulary
from castlink.bitext.corpus import Corpus, Floats, Integers, Side
from castlink.bitext.model import Both
from castlink.bitext.workers import kernel

DOUBT = 1e-4  # Neither direction is believed beyond this.
CLINGING_FROM = 0.6  # the share of unlinked tokens under which a word does not cling
CLINGING = 1.5  # so that a word need not be perfect in every respect to cling fully
FUNCTION_WORD_SHARE = 0.003  # the frequency at which a word is as likely a function word as not
OUT_OF_STEP = 0.2  # the factor where the words before it are not linked to the word before the partner


def learn_clinging(habits: Habits, vocabulary: Vocabulary, side: Side) -> Habits:
    is_word = vocabulary.keys[:, KIND] != PUNCTUATION
    ends = np.append(~is_word[side.tokens[1:]], True)
    ends[side.starts[1:] - 1] = True
    n_ends = np.bincount(side.tokens[ends], minlength=len(is_word))
    opens = np.maximum(1 - (n_ends / ends.mean() + 1) / (vocabulary.counts + 1), 0)
    shares = vocabulary.counts / len(side.tokens)
    introduces = np.zeros(len(habits.unlinked))
    np.maximum.at(introduces, vocabulary.rows, is_word * opens * shares / (shares + FUNCTION_WORD_SHARE))
    lonely = np.maximum((habits.unlinked - CLINGING_FROM) / (1 - CLINGING_FROM), 0)
    return habits._replace(clinging=np.minimum(CLINGING * lonely * introduces, 1).astype(np.float32))


def combine(batch: Corpus, posteriors: Both, clinging: list[Floats]) -> Floats:
    """`clinging` has a value for each source token, and one for each target token."""
    forward, reverse = posteriors
    # The geometric mean of the odds lets one direction's certainty outweigh the other's lesser doubt.
    odds = np.sqrt(
        (forward + DOUBT) * (reverse + DOUBT) / ((np.abs(1 - forward) + DOUBT) * (np.abs(1 - reverse) + DOUBT))
    )
    combined = odds / (odds + 1)
    for side in (0, 1):
        _cling(batch.layout, side, clinging[side], OUT_OF_STEP, combined)
    return combined


@kernel
def _cling(layout: Integers, side: int, clinging: Floats, out_of_step: float, links: Floats) -> None:
    for pair in range(layout.shape[1] - 1):
        n_own, n_other = (
            layout[side, pair + 1] - layout[side, pair],
            layout[1 - side, pair + 1] - layout[1 - side, pair],
        )
        own_step, other_step = (n_other, 1) if side == 0 else (1, n_own)
        for i in range(n_own - 2, -1, -1):  # Backwards, so that "of the" reaches its noun.
            strength, row = clinging[layout[side, pair] + i], layout[2, pair] + i * own_step
            if strength == 0:
                continue
            best = np.float32(0)
            for j in range(n_other):
                if links[row + j * other_step] > best:
                    best = links[row + j * other_step]
            for j in range(n_other):
                cell = row + j * other_step
                in_step = 1.0 if i == j == 0 else 0.0
                for back in range(1, 3):
                    if i >= back and j > 0 and links[cell - back * own_step - other_step] > in_step:
                        in_step = links[cell - back * own_step - other_step]
                share = strength * (1 - best) * (out_of_step + (1 - out_of_step) * in_step)
                links[cell] += share * links[cell + own_step]
