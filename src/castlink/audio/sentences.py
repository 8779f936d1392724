"""Gathering timed words into cues of a sentence or less."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from castlink.dialogue import Cue
from castlink.sound import SPEECH_RATE, Speech

SENTENCE_END = re.compile(r"[.?!…。？！؟।][\"'”’»」)]*$")
ABBREVIATION = re.compile(r"\W*(Mr|Mrs|Ms|Dr|St|Prof|Sgt|Lt|Capt|Col|Mme|Sr|Sra|[A-HJ-Z])\.")
LONGEST_PAUSE = 0.9  # seconds within a cue
LONGEST_CUE, MOST_LETTERS = 7.0, 84  # the usual limits of a two-line subtitle
COMMA_WORTH = 0.5  # seconds of pause, when a long sentence must be cut
SHORTEST_CUE = 0.2
SPOKEN = 0.5
STRAY = 0.15  # seconds at the start of a cue that may still be the last one's speech


@dataclass(frozen=True, slots=True)
class Word:
    start: float
    end: float
    text: str  # with the space before it, in languages that have spaces


def make_cues(words: Sequence[Word], speech: Speech) -> list[Cue]:
    """Cues in order, trimmed to the speech. Words where nobody speaks are left out."""
    breaks = [index for index, pair in enumerate(pairwise(words), 1) if _is_break(*pair)]
    sentences = (words[first:last] for first, last in pairwise([0, *breaks, len(words)]) if first < last)
    return [cue for sentence in sentences for part in _shorten(sentence) if (cue := _trim(part, speech))]


def _is_break(word: Word, following: Word) -> bool:
    ends_sentence = SENTENCE_END.search(word.text) and not ABBREVIATION.fullmatch(word.text)
    return bool(ends_sentence) or following.start - word.end > LONGEST_PAUSE


def _shorten(words: Sequence[Word]) -> Iterator[Sequence[Word]]:
    """Cut a long sentence at pauses and commas near its middle."""
    if len(words) == 1 or (words[-1].end - words[0].start <= LONGEST_CUE and len(_text(words)) <= MOST_LETTERS):
        yield words
        return
    pauses = [after.start - word.end + COMMA_WORTH * (not word.text[-1:].isalnum()) for word, after in pairwise(words)]
    cut = 1 + int(np.argmax(pauses - np.abs(np.arange(1, len(words)) / len(words) - 0.5)))
    yield from _shorten(words[:cut])
    yield from _shorten(words[cut:])


def _trim(words: Sequence[Word], speech: Speech) -> Cue | None:
    text = _text(words)
    frames = speech.frames(words[0].start, max(words[-1].end, words[0].start + SHORTEST_CUE))
    spoken = frames.start + np.flatnonzero(speech.probability[frames] > SPOKEN)
    if not len(spoken) or not any(map(str.isalnum, text)):
        return None
    resumed = spoken[1:][(np.diff(spoken) > 1) & (spoken[:-1] < frames.start + STRAY * SPEECH_RATE)]
    start, end = speech.start + np.array([resumed[-1] if len(resumed) else spoken[0], spoken[-1] + 1]) / SPEECH_RATE
    return Cue(round(float(start), 3), round(float(max(end, start + SHORTEST_CUE)), 3), text)


def _text(words: Sequence[Word]) -> str:
    return "".join(word.text for word in words).strip().lstrip("- ")
