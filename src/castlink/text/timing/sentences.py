"""The script's speeches as one row of sentences: the places that a subtitle's word can come from."""

from dataclasses import dataclass

import numpy as np

from castlink.learn.monotone import Indices
from castlink.script import Script
from castlink.text.timing.words import WORD, split_sentences

LONGEST = 30  # words; a longer sentence, as in a script with no punctuation, is cut


@dataclass(frozen=True, slots=True, eq=False)
class Sentences:
    texts: list[str]
    elements: Indices  # the speech of each, in Script.elements
    voices: Indices  # equal for sentences with the same speakers
    offsets: Indices  # (n + 1,) words before each

    def __len__(self) -> int:
        return len(self.texts)

    @classmethod
    def of(cls, script: Script) -> "Sentences":
        texts, elements, voices, lengths = [], [], [], [0]
        numbers: dict[tuple[str, ...], int] = {}
        for index, element in enumerate(script.elements):
            for sentence in split_sentences(element.text) if element.type == "speech" else ():
                starts = [word.start() for word in WORD.finditer(sentence)] + [len(sentence)]
                for first in range(0, len(starts) - 1, LONGEST):
                    last = min(first + LONGEST, len(starts) - 1)
                    texts.append(sentence[starts[first] : starts[last]])
                    lengths.append(last - first)
                    elements.append(index)
                    voices.append(numbers.setdefault(element.speakers, len(numbers)))
        return cls(texts, np.array(elements, np.intp), np.array(voices, np.intp), np.cumsum(lengths))
