"""Finding the cast's names in parsed sentences: whole, in part, misspelt, or grown into a full name."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from rapidfuzz import process
from rapidfuzz.distance import OSA

from castlink.cast import Cast, Gender, Person
from castlink.text.cast import gender_of_word, split_title
from castlink.text.mentions.nouns import is_animal, is_person
from castlink.text.parsing import Sentence, is_common, usual_tag

# One wrong letter in a shorter name too often gives another name.
_SHORTEST_MISSPELT = 5
_LONGEST_NAME = 5
_PARTICLES = frozenset({"the", "of", "on", "in", "at", "with", "and", "a", "an", "s", "van", "von", "de"})


def words_of(name: str) -> tuple[str, ...]:
    """A name's words in lower case, without a leading article or a closing number: "The Guard #2" is ("guard",)."""
    words = re.sub(r"^(?:the|an?) |[\s#]*\d+$", "", name.lower()).replace("’", "'").replace(".", " ").split()
    return tuple(words)


@dataclass(frozen=True, slots=True)
class Name:
    """Words of a sentence that look like a name, and who in the cast they may be."""

    first: int
    last: int
    people: tuple[str, ...]
    gender: Gender | None = None


class Names:
    """The cast, split into those who have a name ("Ada Byron") and those who have a role ("Old Guard")."""

    def __init__(self, cast: Cast, prose: str) -> None:
        self._cast = cast
        self._whole: dict[tuple[str, ...], list[str]] = defaultdict(list)
        self._parts: dict[str, list[str]] = defaultdict(list)
        self.roles: dict[str, list[tuple[tuple[str, ...], str]]] = defaultdict(list)  # by head noun
        prose = " ".join(prose.lower().split())
        for person in cast:
            for spelling in (person.name, *person.aliases):
                if not (words := words_of(spelling)):
                    continue
                if _is_role(words, prose):
                    self.roles[words[-1]].append((words, person.name))
                else:
                    self.add(words, person.name)

    @property
    def words(self) -> Iterable[str]:
        return self._parts

    def add(self, words: tuple[str, ...], name: str) -> None:
        if name not in self._whole[words]:
            self._whole[words].append(name)
        for word in words:
            if name not in self._parts.get(word, ()) and _is_distinctive(word, alone=len(words) == 1):
                self._parts[word].append(name)

    def learn_full_names(self, sentences: Sequence[Sentence]) -> None:
        """Once "ADA BYRON" has been seen, "Byron" is Ada."""
        pairs: Counter[tuple[str, str]] = Counter()
        for sentence in sentences:
            for name in self.find(sentence):
                words = _lower(sentence, name.first, name.last)
                if len(name.people) == 1 and len(words) <= 3:
                    pairs.update((word, name.people[0]) for word in words if word not in self._parts)
        for word, person in pairs:
            if _is_distinctive(word, alone=False):
                self._parts[word].append(person)

    def find(self, sentence: Sentence) -> Iterator[Name]:
        index = 0
        while index < len(sentence):
            whole = self._whole_at(sentence, index)
            if not whole and not _is_proper(sentence, index):
                index += 1
                continue
            last = whole.last if whole else index
            while _is_proper(sentence, last + 1) and not self._starts_another(sentence, index, last + 1):
                last += 1
            words = _lower(sentence, index, last)
            gender = gender_of_word(words[0]) if len(words) > 1 and split_title(words[0])[0] else None
            yield Name(index, last, whole.people if whole else self._by_parts(words, gender), gender)
            index = last + 1

    def _whole_at(self, sentence: Sentence, first: int) -> Name | None:
        if not sentence[first].text[0].isupper() and not _is_proper(sentence, first):
            return None
        for last in reversed(range(first, min(first + _LONGEST_NAME, len(sentence)))):
            if people := self._whole.get(_lower(sentence, first, last)):
                return Name(first, last, tuple(people))
        return None

    def _starts_another(self, sentence: Sentence, first: int, index: int) -> bool:
        """Whether two people stand side by side, as in "shows Ada Ben's letter"."""
        earlier = {person for word in _lower(sentence, first, index - 1) for person in self._parts.get(word, ())}
        own = self._whole.get(_lower(sentence, index, index), ())
        return bool(earlier and own and earlier.isdisjoint(own))

    def _by_parts(self, words: tuple[str, ...], gender: Gender | None) -> tuple[str, ...]:
        """Those who share the first known word, and among them those who share the others."""
        people: list[str] = []
        for word in words:
            sharing = self._parts.get(word) or self._misspelt(word)
            people = [person for person in people if person in sharing] or people or sharing
            if len(people) > 1 and (exact := self._whole.get((word,))):
                people = [person for person in people if person in exact] or people
        return tuple(person for person in people if not gender or self._gender(person) in (gender, None))

    def _gender(self, name: str) -> Gender | None:
        return (self._cast.find(name) or Person(name)).gender

    def _misspelt(self, word: str) -> list[str]:
        if len(word) < _SHORTEST_MISSPELT or is_common(word):
            return []
        near = process.extractOne(word, list(self._parts), scorer=OSA.distance, score_cutoff=1)
        return self._parts[near[0]] if near and near[0][0] == word[0] else []


def _lower(sentence: Sentence, first: int, last: int) -> tuple[str, ...]:
    return tuple(word.text.lower().rstrip(".") for word in sentence[first : last + 1])


def _is_proper(sentence: Sentence, index: int) -> bool:
    return index < len(sentence) and sentence[index].form[0].isupper()


def _is_distinctive(word: str, *, alone: bool) -> bool:
    """Whether a word of a name can stand for the person by itself."""
    if alone:
        return True
    is_adjective = is_common(word) and usual_tag(word).startswith(("JJ", "VBG", "VBN"))
    return len(word) > 2 and word not in _PARTICLES and not split_title(word)[0] and not is_adjective


def _is_role(words: tuple[str, ...], prose: str) -> bool:
    """A role takes an article, and a name does not: "the Judge", but "Hunter"."""
    head = words[-1]
    is_noun = is_person(head) or is_animal(head)
    if not (is_common(head) or is_noun) or (len(words) > 1 and split_title(words[0])[0] and not is_noun):
        return False
    if is_noun and len(words) > 1:
        return all(is_common(word) or is_person(word) for word in words[:-1])
    phrase = re.escape(" ".join(words))
    articles = len(re.findall(rf"\b(?:the|an?|another) (?:\w+ )?{phrase}\b", prose))
    uses = len(re.findall(rf"\b{phrase}\b", prose))
    return articles > uses / 4 if is_noun and uses else articles > uses / 2 or is_noun
