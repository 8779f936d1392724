"""Phrases: the stretches of the subtitles that have one speaker, each with its time and its place in the script."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, pairwise

import numpy as np

from castlink.dialogue import Cue
from castlink.text.timing.align import Alignment
from castlink.text.timing.pieces import Break, Piece
from castlink.text.timing.sentences import Sentences
from castlink.text.timing.words import WORD, after_last_space


@dataclass(frozen=True, slots=True)
class Phrase:
    cue: int
    text: str
    words: int
    opening: Break
    label: str | None = None
    start: float = 0.0
    end: float = 0.0
    sources: dict[int, float] = field(default_factory=dict)  # the probability of each speech, by element
    found: int = 0  # words that the script has here
    support: float = 0.0  # their log likelihood ratio

    @property
    def element(self) -> int | None:
        """The speech that it more likely than not comes from."""
        return next((element for element, chance in self.sources.items() if chance > 0.5), None)


def unaligned_phrases(pieces: Sequence[Piece], cues: Sequence[Cue]) -> list[Phrase]:
    phrases = [Phrase(piece.cue, piece.text, len(piece.breaks), piece.breaks[0], piece.label) for piece in pieces]
    return list(_timed(phrases, cues))


def aligned_phrases(
    pieces: Sequence[Piece], cues: Sequence[Cue], alignment: Alignment, sentences: Sentences
) -> list[Phrase]:
    """The pieces, cut again wherever the alignment passes from one speech to another."""
    elements, chances = sentences.elements[alignment.sentences].tolist(), alignment.chances.tolist()
    is_said = alignment.chances.sum(axis=1) > 0.5
    speech = np.where(is_said, sentences.elements[alignment.sentences[:, 0]], -1).tolist()
    found = (is_said & (alignment.support > 0)).tolist()
    support = (is_said * alignment.support).tolist()
    phrases = []
    offset = 0
    for piece in pieces:
        count = len(piece.breaks)
        cuts = [word for word in range(1, count) if speech[offset + word] != speech[offset + word - 1]]
        for (first, last), text in zip(pairwise([0, *cuts, count]), _cut(piece.text, cuts), strict=True):
            words = slice(offset + first, offset + last)
            sources: dict[int, float] = defaultdict(float)
            for word in range(words.start, words.stop):
                for element, chance in zip(elements[word], chances[word], strict=True):
                    sources[element] += chance / (last - first)
            opening = Break.OPEN if piece.breaks[first] == Break.UNKNOWN else piece.breaks[first]
            phrase = Phrase(piece.cue, text, last - first, opening, piece.label)
            phrases.append(replace(phrase, sources=dict(sources), found=sum(found[words]), support=sum(support[words])))
        offset += count
    return list(_timed(phrases, cues))


def _cut(text: str, cuts: list[int]) -> list[str]:
    """The text, cut before the words with these numbers."""
    words = list(WORD.finditer(text)) if cuts else []
    places = [after_last_space(text, words[cut - 1].end(), words[cut].start()) for cut in cuts]
    return [text[begin:end] for begin, end in pairwise([0, *places, len(text)])]


def _timed(phrases: list[Phrase], cues: Sequence[Cue]) -> Iterator[Phrase]:
    """A cue's phrases share its time by their length."""
    for number, group in groupby(phrases, lambda phrase: phrase.cue):
        cue, members = cues[number], list(group)
        total, done, start = sum(len(phrase.text) for phrase in members), 0, cue.start
        for phrase in members:
            done += len(phrase.text)
            end = cue.end if done == total else cue.start + (cue.end - cue.start) * done / total
            yield replace(phrase, start=start, end=end)
            start = end
