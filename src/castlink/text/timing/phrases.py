"""Phrases: the stretches of the subtitles that have one speaker, each with its time and its place in the script."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate, groupby, pairwise
from types import MappingProxyType
from typing import NamedTuple

import numpy as np

from castlink.dialogue import Cue
from castlink.text.timing.align import Alignment
from castlink.text.timing.pieces import Break, Piece
from castlink.text.timing.sentences import Sentences
from castlink.text.timing.words import WORD, after_last_space

UNLIKELY = 1e-7  # a source that is no likelier is forgotten


class Phrase(NamedTuple):
    cue: int
    text: str
    words: int
    opening: Break
    label: str | None = None
    start: float = 0.0
    end: float = 0.0
    sources: Mapping[int, float] = MappingProxyType({})  # the probability of each speech, by element
    found: int = 0  # words that the script has here
    support: float = 0.0  # their log likelihood ratio
    element: int | None = None  # the speech that it more likely than not comes from

    def trusted(self, share: float) -> "Phrase":
        """With its sources so much less likely."""
        sources = {element: share * chance for element, chance in self.sources.items()}
        return self._replace(sources=sources, element=_likely(sources))


def unaligned_phrases(pieces: Sequence[Piece], cues: Sequence[Cue]) -> list[Phrase]:
    return [
        Phrase(piece.cue, piece.text, len(piece.breaks), piece.breaks[0], piece.label, *times)
        for piece, times in zip(pieces, _times(pieces, cues), strict=True)
    ]


def aligned_phrases(
    pieces: Sequence[Piece], cues: Sequence[Cue], alignment: Alignment, sentences: Sentences
) -> list[Phrase]:
    """The pieces, cut again wherever the alignment passes from one speech to another."""
    elements = sentences.elements[alignment.sentences]
    is_said = alignment.chances.sum(axis=1) > 0.5
    parts = list(_parts(pieces, np.where(is_said, elements[:, 0], -1).tolist()))
    lengths = np.array([len(part.breaks) for part in parts])
    firsts = np.cumsum(lengths) - lengths
    found = np.add.reduceat(is_said & (alignment.support > 0), firsts, dtype=int).tolist()
    support = np.add.reduceat(is_said * alignment.support, firsts).tolist()

    # The mean over a part's words of the chance of each speech.
    count = int(sentences.elements.max()) + 1
    pairs, which = np.unique(np.arange(len(parts)).repeat(lengths)[:, None] * count + elements, return_inverse=True)
    chances = np.bincount(which.ravel(), alignment.chances.ravel()) / lengths[pairs // count]
    sources: list[dict[int, float]] = [{} for _ in parts]
    for pair, chance in zip(pairs[chances > UNLIKELY].tolist(), chances[chances > UNLIKELY].tolist(), strict=True):
        sources[pair // count][pair % count] = chance
    return [
        Phrase(*phrase[:7], own, words, weight, _likely(own))
        for phrase, own, words, weight in zip(unaligned_phrases(parts, cues), sources, found, support, strict=True)
    ]


def _likely(sources: dict[int, float]) -> int | None:
    return next((element for element, chance in sources.items() if chance > 0.5), None)


def _parts(pieces: Sequence[Piece], speeches: list[int]) -> Iterator[Piece]:
    """The pieces, cut before each word whose speech is not that of the word before."""
    offset = 0
    for piece in pieces:
        own = speeches[offset : offset + len(piece.breaks)]
        offset += len(own)
        if len(set(own)) == 1:
            yield piece
            continue
        words = list(WORD.finditer(piece.text))
        cuts = [word for word in range(1, len(own)) if own[word] != own[word - 1]]
        places = [after_last_space(piece.text, words[cut - 1].end(), words[cut].start()) for cut in cuts]
        for (first, begin), (last, end) in pairwise(zip([0, *cuts, len(own)], [0, *places, None], strict=True)):
            opening = Break.OPEN if piece.breaks[first] == Break.UNKNOWN else piece.breaks[first]
            yield Piece(piece.cue, piece.text[begin:end], (opening, *piece.breaks[first + 1 : last]), piece.label)


def _times(pieces: Sequence[Piece], cues: Sequence[Cue]) -> Iterator[tuple[float, float]]:
    """A cue's pieces share its time by their length."""
    for number, group in groupby(pieces, lambda piece: piece.cue):
        cue, (*done, total) = cues[number], accumulate(len(piece.text) for piece in group)
        yield from pairwise([cue.start, *(cue.start + (cue.end - cue.start) * part / total for part in done), cue.end])
