"""Finding the cast's names in the lines."""

import logging
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from castlink.cast import Cast
from castlink.dialogue import Dialogue, Reference
from castlink.text.cast import find_person, split_title, vocabulary
from castlink.text.parsing import is_common
from castlink.text.references.discovery import NICKNAME_LETTERS, Spelling, discover_cast
from castlink.text.references.person import NAME, person_probabilities, tokens

log = logging.getLogger(__name__)

_ENGLISH = frozenset("""the you i to it and that is what of we this not my be have are your with""".split())
LEAST_ENGLISH = 0.08  # These words make up about a quarter of English dialogue.
LONGEST_NAME = 3  # words


def with_references(dialogue: Dialogue, *, discover: bool = False) -> Dialogue:
    """The dialogue with its `references`. With `discover`, the people whom it addresses join the cast."""
    lines = [tokens(line.text) for line in dialogue.lines]
    words = [word.lower() for line in lines for word in line if word.isalpha()]
    if sum(word in _ENGLISH for word in words) < LEAST_ENGLISH * len(words):
        if not any(line.speaker for line in dialogue.lines):
            log.warning("The dialogue is not in English, so the names spoken in it were not used.")
        return dialogue
    cast, spelling = dialogue.cast, Spelling(lines)
    if discover:
        cast = Cast((*cast, *(new for new in discover_cast(lines, spelling) if not find_person(new.name, cast))))
    index = _spoken_forms(cast, {word.lower() for line in lines for word in line if spelling.may_be_short(word)})
    found = (reference for number, line in enumerate(lines) for reference in _references(number, line, index, spelling))
    return replace(dialogue, cast=cast, references=tuple(found))


def _spoken_forms(cast: Cast, heard: set[str]) -> dict[tuple[str, ...], str]:
    """The ways to say each person's name that mean nobody else: in full, by any one word, or cut short as `heard`."""
    full, parts = defaultdict(set), defaultdict(set)
    for person in cast:
        for spelling in (person.name, *person.aliases):
            if (name := split_title(spelling)).is_proper:
                full[name.titles + name.words].add(person.name)
                for word in name.words:
                    short = (word[:end] for end in range(NICKNAME_LETTERS, len(word)) if word[:end] in heard)
                    for form in (word, *short):
                        parts[(form,)].add(person.name)
    return {form: names.pop() for form, names in (parts | full).items() if len(names) == 1 and len(form[-1]) > 1}


def _references(
    line: int, words: list[str], index: dict[tuple[str, ...], str], spelling: Spelling
) -> Iterator[Reference]:
    keys = [vocabulary.FULL_TITLES.get(key := "".join(split_title(word).words), key) for word in words]
    spans: list[tuple[int, int, str]] = []
    for begin in range(len(words)):
        lengths = (
            n for n in range(min(LONGEST_NAME, len(words) - begin), 0, -1) if tuple(keys[begin : begin + n]) in index
        )
        if (not spans or spans[-1][1] <= begin) and (length := next(lengths, 0)):
            titled = begin > 0 and keys[begin - 1] in vocabulary.TITLES
            spans.append((begin - titled, begin + length, index[tuple(keys[begin : begin + length])]))

    masked = list(words)
    for begin, end, _ in spans:
        masked[begin:end] = [NAME] * (end - begin)
    for begin, end, name in spans:
        first, second, third = person_probabilities(masked, begin, end).tolist()
        if end - begin == 1 and is_common(words[begin]) and not _written_as_name(words, begin, spelling):
            # "jack" or "will" may be an ordinary word: only a use that nothing but a name has is believed.
            if spelling.has_case and words[begin].islower():
                continue
            first, third = first * first, third / 4
        yield Reference(line, name, first, second, third)


def _written_as_name(words: list[str], index: int, spelling: Spelling) -> bool:
    return spelling.has_case and spelling.may_be_name(words[index])
