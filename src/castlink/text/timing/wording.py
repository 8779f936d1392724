"""Evidence from shared words: how much better a script sentence predicts a subtitle's word than the language does."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from castlink.learn.monotone import Floats, Indices
from castlink.text.timing.pieces import Break, Piece
from castlink.text.timing.sentences import Sentences
from castlink.text.timing.words import WORD, fold

# A word said from a sentence is the next one of the sentence, one after a small change, any of its words, or new.
NEXT, NEARBY, ANYWHERE, NEW = 0.55, 0.15, 0.12, 0.25
PAIR_PRIOR = 30  # uses of a word after which the pairs that it begins count as much as single words
RARE_WORDS = 2000  # words of imagined text, so that a short script does not make every word common
COMMON_PAIR = 20  # places in the script; a pair with more says little about where we are
LEAST_VOTES = 1.5  # for a sentence to be looked at out of turn; a pair that it alone has gives one


class Wording:
    """A step is a word of the subtitles."""

    block_size = 40

    def __init__(self, pieces: Sequence[Piece], sentences: Sentences) -> None:
        numbers: dict[str, int] = defaultdict(lambda: len(numbers))
        self.written = np.array([numbers[word] for word in map(fold, WORD.findall(" ".join(sentences.texts)))])
        known = len(numbers)
        said = WORD.findall(" ".join(piece.text for piece in pieces))
        self.said = np.array([numbers[word] for word in map(fold, said)])
        self.known_share = float(np.mean(self.said < known))
        # Good-Turing: new text in the script's language would have new words as often as the script has lone ones.
        self.expected_share = 1 - float(np.sum(np.bincount(self.written) == 1)) / len(self.written)
        self.breaks = np.array([kind for piece in pieces for kind in piece.breaks], np.intp)
        self.words = np.ones(len(self.said), np.intp)
        self.offsets = sentences.offsets
        self.homes = np.repeat(np.arange(len(sentences)), np.diff(self.offsets))
        self.said_pairs, written_pairs = (_pairs(words, len(numbers)) for words in (self.said, self.written))
        # Where the script has each of the subtitles' pairs, as a range of `pair_homes`.
        order = np.argsort(written_pairs, kind="stable")
        self.pair_homes = self.homes[order]
        self.pair_firsts = np.searchsorted(written_pairs[order], self.said_pairs)
        counts = np.searchsorted(written_pairs[order], self.said_pairs, side="right") - self.pair_firsts
        self.pair_counts = np.where(counts <= COMMON_PAIR, counts, 0)
        self._ranked: dict[int, Indices] = {}
        self.background = self._background(written_pairs)

    def _background(self, written_pairs: Indices) -> Floats:
        """Each word's probability after the one before, from both texts less the two uses being compared."""
        counts = np.bincount(np.concatenate([self.said, self.written]))
        single = counts[self.said] / (counts.sum() + RARE_WORDS)
        _, which, uses = np.unique(np.concatenate([self.said_pairs, written_pairs]), False, True, True)
        others = np.maximum(uses[which[: len(self.said)]] - 2, 0)
        return (others + PAIR_PRIOR * single) / (counts[np.roll(self.said, 1)] + PAIR_PRIOR)

    def seeds(self, steps: slice, count: int) -> list[int]:
        """The sentences that share the most rare pairs of words with these steps."""
        if steps.start not in self._ranked:  # Each block is asked about twice.
            counts = self.pair_counts[steps]
            homes = self.pair_homes[_ranges(self.pair_firsts[steps], counts)]
            sentences, which = np.unique(homes, return_inverse=True)
            votes = np.bincount(which, counts.repeat(counts) ** -0.5)
            self._ranked = {steps.start: sentences[np.argsort(-votes, kind="stable")[: np.sum(votes >= LEAST_VOTES)]]}
        return self._ranked[steps.start][:count].tolist()

    def ratios(self, steps: slice, sentences: Indices) -> Floats:
        columns = _ranges(self.offsets[sentences], self.offsets[sentences + 1] - self.offsets[sentences])
        rows = np.arange(steps.start, steps.stop)

        row, column = np.nonzero(self.said[rows, None] == self.written[columns])
        said, written = rows[row], columns[column]

        def agree(said_back: int, written_back: int) -> Indices:
            return self.said.take(said - said_back, mode="clip") == self.written.take(
                written - written_back, mode="clip"
            )

        home = self.homes[written]
        place = written - self.offsets[home]
        follows = np.where(place == 0, self.breaks[said] != Break.NONE, agree(1, 1))
        nearby = (
            agree(1, 2) | agree(2, 1) | agree(2, 2) | (place == 0) | (self.breaks[said] != Break.NONE) & (place < 3)
        )
        chances = np.where(follows, NEXT, NEARBY * nearby) + ANYWHERE / (self.offsets[home + 1] - self.offsets[home])
        best = np.zeros((len(rows), len(sentences)))
        np.maximum.at(best, (row, np.searchsorted(sentences, home)), chances)
        return NEW + best / self.background[rows, None]


def _ranges(firsts: Indices, lengths: Indices) -> Indices:
    """The numbers of several ranges, one range after another."""
    return np.arange(lengths.sum()) + np.repeat(firsts - (np.cumsum(lengths) - lengths), lengths)


def _pairs(words: Indices, vocabulary: int) -> Indices:
    """A number for each word together with the one before it."""
    return np.roll(words, 1) * vocabulary + words
