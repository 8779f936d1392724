"""Correcting recognised speech from the script, where the recogniser has likely misheard it."""

import re
from collections.abc import Iterator
from dataclasses import replace
from difflib import SequenceMatcher
from functools import partial

from castlink.dialogue import Line
from castlink.script import Element
from castlink.text.timing.words import ABBREVIATION, WORD, fold

# Actors change their lines, so words that are nothing like the script's stay as they were heard.
ALIKE, NAME_ALIKE = 0.55, 0.3  # shares of letters in common; recognisers are worst at names
LONGEST_SLIP = 4  # words
LONGEST_SPEECH = 2000  # words; comparing takes time in proportion

Words = list[re.Match[str]]


def reword_line(line: Line, speech: Element) -> Line:
    """The line with the speech's words in place of those that are like them. Its punctuation stays."""
    heard, written = list(WORD.finditer(line.text)), list(WORD.finditer(speech.text))[:LONGEST_SPEECH]
    text = line.text
    for wrong, right in reversed(list(_corrections(heard, written))):
        text = text[: wrong[0].start()] + speech.text[right[0].start() : right[-1].end()] + text[wrong[-1].end() :]
    return replace(line, text=text[0].upper() + text[1:] if line.text[0].isupper() else text)


def _corrections(heard: Words, written: Words) -> Iterator[tuple[Words, Words]]:
    matcher = SequenceMatcher(None, [fold(word[0]) for word in heard], [fold(word[0]) for word in written], False)
    for kind, first, last, begin, end in matcher.get_opcodes():
        wrong, source = heard[first:last], written[begin:end]
        if kind == "equal":
            for one, other in zip(wrong, source, strict=True):
                if _is_name(other) and not ABBREVIATION.fullmatch(one[0]):  # "Mr." would leave its dot behind
                    yield [one], [other]
        elif kind == "replace" and len(wrong) <= LONGEST_SLIP:
            # At a line's edge the speech goes on, so only its nearest words can be meant.
            sizes = range(1, min(len(source), LONGEST_SLIP) + 1)
            options = [source] if len(source) <= LONGEST_SLIP else []
            options += [source[-size:] for size in sizes if first == 0]
            options += [source[:size] for size in sizes if last == len(heard)]
            best = max(options, key=partial(_likeness, wrong), default=[])
            if best and _likeness(wrong, best) >= (NAME_ALIKE if all(map(_is_name, best)) else ALIKE):
                yield wrong, best


def _likeness(one: Words, other: Words) -> float:
    first, second = ("".join(word[0].casefold() for word in words) for words in (one, other))
    return SequenceMatcher(None, first, second).ratio()


def _is_name(word: re.Match[str]) -> bool:
    """Whether a word has a capital that opening a sentence does not explain."""
    before = word.string[max(0, word.start() - 2) : word.start()]
    return len(word[0]) > 1 and word[0][0].isupper() and word[0][1].islower() and bool(re.fullmatch(r"[\w,] ", before))
