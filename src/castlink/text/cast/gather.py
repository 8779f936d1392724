"""From a script's speaker labels to its people."""

from collections import Counter

from castlink.cast import Cast, Person
from castlink.text.cast.names import gender_of_name, natural_case, words_of


def gather_cast(speakers: Counter[str]) -> tuple[Cast, dict[str, str]]:
    """The cast, most speeches first, and the cast name of each spelling."""
    people: dict[tuple[str, ...], Person] = {}
    for name, _ in speakers.most_common():
        people.setdefault(words_of(name), Person(natural_case(name), (), gender_of_name(name)))
    return Cast(tuple(people.values())), {name: people[words_of(name)].name for name in speakers}
