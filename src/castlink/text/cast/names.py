"""What one name says by itself: its title, its gender and how it is written in running text."""

import re

from castlink.cast import Gender

_FEMALE_TITLES = "mrs ms miss madam madame lady dame queen princess aunt sister mother mistress"
_MALE_TITLES = "mr mister sir lord king prince uncle brother father"
_OTHER_TITLES = "dr doctor professor prof captain capt lieutenant lt sergeant sgt detective det officer agent"
TITLES = frozenset(f"{_FEMALE_TITLES} {_MALE_TITLES} {_OTHER_TITLES}".split())
_GENDERS: dict[str, Gender] = {
    **dict.fromkeys(f"{_FEMALE_TITLES} woman girl waitress".split(), "female"),
    **dict.fromkeys(f"{_MALE_TITLES} man boy guy waiter".split(), "male"),
}


def words_of(name: str) -> tuple[str, ...]:
    return tuple(re.findall(r"[^\W\d_]+|\d+", name.casefold()))


def split_title(name: str) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The titles that open a name and its other words, in lower case."""
    words = words_of(name)
    count = next((index for index, word in enumerate(words) if word not in TITLES), len(words))
    return words[:count], words[count:]


def gender_of_word(word: str) -> Gender | None:
    """The gender of a title or a common noun: "Mrs.", "waiter"."""
    return _GENDERS.get(word.casefold().rstrip("."))


def gender_of_name(name: str) -> Gender | None:
    """The gender that a name's title, noun or first name gives away."""
    return next(filter(None, map(gender_of_word, words_of(name))), None)


def natural_case(name: str) -> str:
    return re.sub(r"[A-Z]{2,}", lambda word: word[0].capitalize(), name)
