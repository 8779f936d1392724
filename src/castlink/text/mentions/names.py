"""Finding the cast's names in parsed sentences: whole, in part, misspelt, or grown into a full name."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from castlink.cast import Cast, Gender, Person
from castlink.text.cast import gender_of_word, vocabulary
from castlink.text.cast.first_names import first_names
from castlink.text.mentions.nouns import is_animal, is_person
from castlink.text.parsing import Sentence, is_common, usual_tag

# One wrong letter in a shorter name too often gives another name.
_SHORTEST_MISSPELT = 5
_SHORTEST_NICKNAME = 3
_LONGEST_NAME = 5
_NAME_TAGS = ("NN", "JJ", "VB", "MD", "RB", "CD", "FW", "UH")
_ARTICLES = frozenset({"the", "a", "an", "another"})
_NO_PART = vocabulary.PARTICLES | vocabulary.QUALIFIERS | vocabulary.ROLES | vocabulary.DOTTED_TITLES

Spelling = tuple[str, ...]


@lru_cache(maxsize=4096)
def spelling_of(name: str) -> Spelling:
    """A name's words in lower case, without a leading article or a closing number: "The Guard #2" is ("guard",)."""
    bare = re.sub(r"^(?:the|an?) |[\s#]+\d+$", "", unicodedata.normalize("NFC", name).lower()).replace("’", "'")
    return tuple(word.rstrip(".") for word in bare.replace("'s ", " 's ").split())


@dataclass(frozen=True, slots=True)
class Name:
    """Words of a sentence that look like a name, and who in the cast they may be, likeliest first."""

    first: int
    last: int
    people: tuple[str, ...]
    gender: Gender | None = None


class Names:
    """The cast, split into those who have a name ("Ada Byron") and those who have a role ("Old Guard")."""

    def __init__(self, cast: Cast, prose: str) -> None:
        self._cast = cast
        self.usage = Usage(prose)
        self._whole: dict[Spelling, list[str]] = defaultdict(list)
        self._parts: dict[str, list[str]] = defaultdict(list)
        self.roles: dict[str, list[tuple[Spelling, str]]] = defaultdict(list)  # by head noun
        for person in cast:
            for words in (words for words in map(spelling_of, (person.name, *person.aliases)) if words and all(words)):
                if len(words) == 1 and not usual_tag(words[0]).startswith(_NAME_TAGS):
                    continue  # a speaker called "I" or "Our"
                is_role = self.usage.is_role(words)
                if not is_role:
                    self.add(words, person.name)
                if is_role or (len(words) > 1 and words[-1] in vocabulary.ROLES):
                    self.roles[words[-1]].append((words, person.name))

    @property
    def spellings(self) -> list[Spelling]:
        """What the parser should take for names, wherever it has capitals."""
        long_roles = [words for roles in self.roles.values() for words, _ in roles if len(words) > 1]
        return [*self._whole, *((word,) for word in self._parts), *long_roles]

    def add(self, words: Spelling, name: str) -> None:
        if name not in self._whole[words]:
            self._whole[words].append(name)
        for word in words:
            is_part = len(words) == 1 or (len(words) < _LONGEST_NAME and self._stands_alone(word))
            if is_part and name not in self._parts.get(word, ()):
                self._parts[word].append(name)

    def knows(self, word: str) -> bool:
        return word in self._parts or word in self.roles

    def learn_full_names(self, sentences: Sequence[Sentence]) -> None:
        """Where "Byron" is first met in "ADA BYRON", it is Ada from then on."""
        seen = set(self._parts)
        for sentence in sentences:
            for name in self.find(sentence):
                words = _lower(sentence, name.first, name.last)
                is_personal = len(name.people) == 1 and len(words) <= 3 and sentence[name.first - 1].form != "the"
                for word in words:
                    if word not in seen and is_personal and self._stands_alone(word):
                        self._parts[word].append(name.people[0])
                    seen.add(word)

    def find(self, sentence: Sentence) -> Iterator[Name]:
        index = 0
        while index < len(sentence):
            if not _is_proper(sentence, index):
                index += 1
                continue
            whole = self._whole_at(sentence, index)
            last = whole.last if whole else index
            while _is_proper(sentence, last + 1) and not self._starts_another(sentence, index, last + 1):
                last += 1
            words = _lower(sentence, index, last)
            gender = gender_of_word(words[0]) if len(words) > 1 else None
            yield Name(index, last, whole.people if whole else self._by_parts(words, gender), gender)
            index = last + 1

    def _stands_alone(self, word: str) -> bool:
        """Whether one word of a longer name can stand for the person."""
        return (
            len(word) > 2
            and word not in _NO_PART
            and (not is_common(word) or word in first_names() or self.usage.has_capital(word))
        )

    def _whole_at(self, sentence: Sentence, first: int) -> Name | None:
        words = _lower(sentence, first, first + _LONGEST_NAME - 1)
        for length in range(len(words), 0, -1):
            if people := self._whole.get(words[:length]):
                is_alias = length == 1 and all(spelling_of(name) != words[:1] for name in people)
                return Name(first, first + length - 1, tuple(self._parts[words[0]] if is_alias else people))
        return None

    def _starts_another(self, sentence: Sentence, first: int, index: int) -> bool:
        """Whether two people stand side by side, as in "shows Ada Ben's letter"."""
        earlier = {person for word in _lower(sentence, first, index - 1) for person in self._parts.get(word, ())}
        own = self._whole.get(_lower(sentence, index, index), ())
        return bool(earlier and own and earlier.isdisjoint(own))

    def _by_parts(self, words: Spelling, gender: Gender | None) -> tuple[str, ...]:
        """Those who share the first known word, and among them those who share the others."""
        people: list[str] = []
        for word in words:
            sharing = self._whole.get((word,)) or self._parts.get(word) or self._misspelt(word)
            people = [person for person in people if person in sharing] or people or sharing
        return tuple(person for person in people if not gender or self._gender(person) in (gender, None))

    def _gender(self, name: str) -> Gender | None:
        return (self._cast.find(name) or Person(name)).gender

    def _misspelt(self, word: str) -> list[str]:
        """Those whose name this cuts short, or misses by a letter."""
        if len(word) < _SHORTEST_NICKNAME or is_common(word):
            return []
        if len(longer := [part for part in self._parts if part.startswith(word)]) == 1:
            return self._parts[longer[0]]
        if len(word) < _SHORTEST_MISSPELT or word in first_names():
            return []
        near = process.extractOne(word, list(self._parts), scorer=OSA.distance, score_cutoff=1)
        return self._parts[near[0]] if near and near[0][0] == word[0] else []


class Usage:
    """How the descriptions write each word."""

    def __init__(self, prose: str) -> None:
        written = re.findall(r"\w+(?:-\w+)*|[^\w\s]", prose)
        self._written = Counter(written)
        self._words = [word.lower() for word in written]
        self._places = defaultdict(list)
        for place, word in enumerate(self._words):
            self._places[word].append(place)

    def has_capital(self, word: str) -> bool:
        return self._written[word.capitalize()] > self._written[word]

    def is_role(self, words: Spelling) -> bool:
        """A role takes an article, and a name does not: "the Judge", but "Hunter"."""
        is_noun = is_person(words[-1]) or is_animal(words[-1])
        if not all(is_common(word) or is_person(word) for word in words):
            return words[-1] in vocabulary.ROLES
        articles, uses = self.articles(words)
        if words[-1] in vocabulary.ROLES and (len(words) == 1 or articles or not uses):
            return True
        return articles > uses / (4 if is_noun else 2) if uses else is_noun

    def articles(self, words: Spelling) -> tuple[int, int]:
        """How often these words have an article, and how often they occur."""
        starts = [at for at in self._places.get(words[0], ()) if tuple(self._words[at : at + len(words)]) == words]
        return sum(map(self._has_article, starts)), len(starts)

    def _has_article(self, place: int) -> bool:
        before = self._words[max(0, place - 2) : place]
        return any(word in _ARTICLES for word in before) and before[-1].isalpha()


def _lower(sentence: Sentence, first: int, last: int) -> Spelling:
    return tuple(word.text.lower().rstrip(".") for word in sentence[first : last + 1])


def _is_proper(sentence: Sentence, index: int) -> bool:
    return index < len(sentence) and sentence[index].form[0].isupper()
