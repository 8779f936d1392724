"""What one name says by itself: its titles, its gender, and how it is written in running text."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

from castlink.cast import Gender
from castlink.text.cast import vocabulary
from castlink.text.cast.first_names import first_names

# The scripts of South Asia write vowels as marks, which \w leaves out.
_WORD = re.compile(r"\d+(?:st|nd|rd)\b|(?:[^\W\d_]|[\u0900-\u0e7f])+|\d+")
_ACCENT = re.compile(r"[\u0300-\u036f]")
_WRITTEN_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)*")
GLUED_QUALIFIER = re.compile(r"[A-Z][a-z]{3,}([A-Z]{3,})")  # "EvilRUTH"
_VOWEL = re.compile(r"[aeiouy]|[^a-z]")


class Name(NamedTuple):
    """A name in lower case, without accents or punctuation. Spellings of one name are equal in this form."""

    titles: tuple[str, ...]
    words: tuple[str, ...]

    @property
    def is_proper(self) -> bool:
        """True for "Dr. Okafor"; false for "Doctor", "Tall Man", "Cop 2", "Young Ruth" and "Ruth's Mother"."""
        return bool(self.words) and not any(
            word in vocabulary.ROLES or word in vocabulary.QUALIFIERS or word[0].isdigit() for word in self.words
        )

    @property
    def title_gender(self) -> Gender | None:
        """The gender that a title or a common noun settles."""
        words = self.titles + self.words
        if self.titles and self.words and self.words[-1] in vocabulary.TITLES:
            words = self.titles  # the last word of "Dr. King" is a surname
        if "s" in words:
            words = words[words.index("s") :]  # "Mother's Boyfriend"
        elif len(self.words) > 1 and self.words[-1] in vocabulary.TITLES and self.words[0] in first_names():
            return None  # "Ruth King"
        return next(filter(None, map(vocabulary.GENDERED.get, words)), None)

    @property
    def gender(self) -> Gender | None:
        """The gender of the title, or else of the first name."""
        if self.title_gender or "s" in self.words or (self.titles and len(self.words) == 1):
            return self.title_gender
        given = next((word for word in self.words if word not in vocabulary.QUALIFIERS), "")
        return None if given in vocabulary.ROLES else first_names().get(given)

    def shortens(self, full: "Name") -> bool:
        """Whether this may be the same person, with words left out: "Dr. Okafor" of "Ruth Okafor"."""
        remaining = iter(full.words)
        return (
            self.is_proper
            and full.is_proper
            and len(self.words[-1]) > 1
            and all(word in remaining for word in self.words)
            and (not self.titles or not full.titles or not set(self.titles).isdisjoint(full.titles))
            and (not self.title_gender or full.gender in (None, self.title_gender))
        )


def words_of(name: str) -> list[str]:
    folded = name.casefold()
    if not folded.isascii():
        folded = unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFD", folded)))
    return _WORD.findall(folded)


@lru_cache(maxsize=4096)
def split_title(name: str) -> Name:
    """The titles that open a name, and its other words. "THE FIRST COP" and "Cop #1" come out alike."""
    words = words_of(name)
    if len(words) > 1 and words[0] in ("the", "a", "an") and name[1:2] != ".":
        del words[0]
    if len(words) > 1:
        if words[0] in vocabulary.ORDINALS:
            words = [*words[1:], vocabulary.ORDINALS[words[0]]]
        words[-1] = vocabulary.NUMBERS.get(words[-1], words[-1])
    spelled_out = [vocabulary.FULL_TITLES.get(word, word) for word in words[:-1]]
    count = next((at for at, word in enumerate(spelled_out) if word not in vocabulary.TITLES), len(spelled_out))
    return Name(tuple(spelled_out[:count]), tuple(words[count:]))


def gender_of_word(word: str) -> Gender | None:
    """The gender of a title or a common noun: "Mrs.", "waiter"."""
    key = "".join(words_of(word))
    return vocabulary.GENDERED.get(vocabulary.FULL_TITLES.get(key, key))


def gender_of_name(name: str) -> Gender | None:
    """The gender that a name's title, noun or first name gives away."""
    return split_title(name).gender


def natural_case(name: str) -> str:
    """A name as running text writes it: "MRS O'HARA" is "Mrs. O'Hara"."""

    def write(match: re.Match[str]) -> str:
        word, lower = match[0], match[0].lower()
        is_last = match.end() == len(name)
        if lower in vocabulary.DOTTED_TITLES and (not is_last or match.start()):
            return word.capitalize() + ("" if name.startswith(".", match.end()) else ".")
        if lower in vocabulary.PARTICLES and match.start() and not is_last and name[match.end()] == " ":
            return lower
        if lower in vocabulary.ACRONYMS or not _VOWEL.search(lower) or re.search(r"\d[a-z]\d", lower):
            return word.upper()
        if glued := GLUED_QUALIFIER.fullmatch(word):
            return word[: glued.start(1)] + glued[1].capitalize()
        return re.sub(r"^(Mc|[OD]['’])(\w)(?=\w)", lambda part: part[1] + part[2].upper(), word.capitalize())

    name = re.sub(r"(?<=[^\W\d_]{3})(?=\d+$)", " ", name)
    return _WRITTEN_WORD.sub(write, name).replace("i\u0307", "i")  # what Python makes of the Turkish İ
