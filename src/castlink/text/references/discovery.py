"""Finding the cast in the dialogue: the names by which people are addressed or introduce themselves."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

from castlink.cast import Cast, Person
from castlink.text.cast import gender_of_name, natural_case, vocabulary
from castlink.text.cast.first_names import first_names
from castlink.text.parsing import is_common
from castlink.text.references.person import GREETINGS, person_probabilities

LEAST_PRESENCE = 0.7  # expected uses of a name in the first or second person
LEAST_PRESENCE_OF_ODD = 1.5  # for a word that is not a known first name
LEAST_SHARE = 0.15  # of a name's uses, or it is somebody who is only talked about
MOST_ARTICLES = 0.25  # of a name's uses
NICKNAME_LETTERS = 3
_NOBODY = frozenset(
    """god jesus christ lord sir madam ma honey baby darling dear buddy dude man boy girl okay ok""".split()
)
_NO_NAMES = _NOBODY | GREETINGS | vocabulary.ROLES | vocabulary.DOTTED_TITLES | frozenset(vocabulary.FULL_TITLES)
_ARTICLES = frozenset({"the", "a", "an"})
_CLOSING = frozenset({".", "!", "?", "...", "--", ":"})


class Spelling:
    """How these subtitles write each word in mid-sentence, which tells "Dawn" from "dawn" where case is kept."""

    def __init__(self, lines: Sequence[list[str]]) -> None:
        inner = [word for words in lines for before, word in pairwise(words) if before not in _CLOSING]
        self._capital = Counter(word.lower() for word in inner if word.istitle())
        self._small = Counter(word for word in inner if word.islower())
        self.has_case = 0 < self._capital.total() < self._small.total()

    def may_be_name(self, word: str) -> bool:
        key = word.lower()
        if len(key) < 2 or not key.isalpha() or key in _NO_NAMES:
            return False
        if self.has_case and (self._capital[key] or self._small[key]):
            return word[0].isupper() and self._capital[key] > self._small[key]
        return key in first_names() and (not is_common(key) or not self.has_case)

    def may_be_short(self, word: str) -> bool:
        """Whether it may be a known name cut short, for which any word that English lacks will do."""
        return self.may_be_name(word) or not is_common(word)


def discover_cast(lines: Sequence[list[str]], spelling: Spelling) -> Cast:
    uses: dict[str, list[float]] = defaultdict(list)
    aliases: dict[str, set[str]] = defaultdict(set)
    for words in lines:
        index = 0
        while index < len(words):
            end = index
            while end < len(words) and spelling.may_be_name(words[end]):
                end += 1
            if end > index:
                titled = (
                    index > 0
                    and vocabulary.FULL_TITLES.get(title := words[index - 1].lower(), title) in vocabulary.TITLES
                )
                name = natural_case(" ".join(words[index - titled : index + 1]).upper())
                uses[name].append(1 - person_probabilities(words, index - titled, end)[2])
                if titled:
                    aliases[name].add(natural_case(words[index].upper()))
            index = end + 1

    # One is addressed as "Oracle", but spoken of as "the Oracle".
    articles = Counter(
        word.lower() for words in lines for before, word in pairwise(words) if before.lower() in _ARTICLES
    )
    present = {
        name: sum(found)
        for name, found in uses.items()
        if _is_present(name, found) and articles[name.lower()] <= MOST_ARTICLES * len(found)
    }
    for name in sorted(present, key=len):
        if proper := [other for other in present if _is_nickname(name, other) or name in aliases[other]]:
            aliases[max(proper, key=present.__getitem__)].add(name)
            del present[name]
    names = sorted(present, key=lambda name: -present[name])
    return Cast(tuple(Person(name, tuple(sorted(aliases[name])), gender_of_name(name)) for name in names))


def _is_present(name: str, uses: list[float]) -> bool:
    plain = " " in name or (name.lower() in first_names() and not is_common(name))
    return sum(uses) >= max(LEAST_PRESENCE if plain else LEAST_PRESENCE_OF_ODD, LEAST_SHARE * len(uses))


def _is_nickname(nickname: str, name: str) -> bool:
    """A name is cut short, as in "Mari", or made fond, as in "Mikey"."""
    if " " in name or min(len(nickname), len(name)) < NICKNAME_LETTERS or _is_fond(name, nickname):
        return False
    return _is_fond(nickname, name) or (len(nickname) < len(name) and name.startswith(nickname))


def _is_fond(nickname: str, name: str) -> bool:
    return nickname in (f"{name}y", f"{name}ie") and (name.lower() in first_names() or name.endswith("e"))
