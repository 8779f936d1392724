"""One cast and one gallery from those of many episodes."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from castlink.cast import Cast, Person
from castlink.gallery import Gallery, Sighting, no_vectors, thinned
from castlink.text.cast import find_person, split_title

MOST_SIGHTINGS, MOST_FACES = 12, 800  # of one person, which keeps the work for an episode the same in any series
ENOUGH_FACES = 30  # a larger sighting is no better


@dataclass(frozen=True, slots=True)
class Roster:
    """A gallery without its vectors, so that a long series need not be in memory at once."""

    people: tuple[Person, ...]
    chosen: tuple[str, ...]  # the names that the user typed
    face_model: str
    face_length: int

    @classmethod
    def of(cls, gallery: Gallery) -> "Roster":
        return cls(gallery.people, (), gallery.face_model, gallery.face_length)


def pool(rosters: Sequence[Roster], galleries: Iterable[Gallery]) -> Gallery:
    """Faces are kept from the model that most of the galleries used."""
    people, places = _shared_cast(rosters)
    models = Counter((roster.face_model, roster.face_length) for roster in rosters if roster.face_length)
    model = max(models, key=models.__getitem__, default=("", 0))
    kept: dict[str, list[Sighting]] = defaultdict(list)
    for number, gallery in enumerate(galleries):
        for one in gallery.sightings:
            name = people[places[number, one.name]].name
            faces = one.faces if gallery.suits(*model) else no_vectors()
            kept[name] = sorted([*kept[name], replace(one, name=name, faces=faces)], key=_rank)[:MOST_SIGHTINGS]
    sightings = (replace(one, faces=thinned(one.faces, MOST_FACES // len(own))) for own in kept.values() for one in own)
    return Gallery(tuple(people), tuple(sightings), model[0])


def _rank(sighting: Sighting) -> tuple[bool, int, int]:
    """The checksum spreads the choice over the seasons, and seldom changes it when an episode is added."""
    return not sighting.confirmed, -min(len(sighting.faces), ENOUGH_FACES), zlib.crc32(sighting.source.encode())


def _shared_cast(rosters: Sequence[Roster]) -> tuple[list[Person], dict[tuple[int, str], int]]:
    """The people, and the place among them of each roster's each name.

    The user's names come first, then the fullest, so that "Ben" joins "Ben Okafor" only if there is no other Ben.
    """
    entries = [(number, person) for number, roster in enumerate(rosters) for person in roster.people]
    entries.sort(key=lambda one: (one[1].name not in rosters[one[0]].chosen, -len(split_title(one[1].name).words)))
    people: list[Person] = []
    votes: list[Counter[str]] = []
    members: list[set[int]] = []
    by_word: dict[str, set[int]] = defaultdict(set)
    places = {}
    for number, person in entries:
        near = {people[place]: place for word in sorted(_words(person)) for place in sorted(by_word[word])}
        found = find_person(person.name, Cast(tuple(near)))
        if found and (number not in members[near[found]] or found.name == person.name):
            place = near[found]
            spellings = dict.fromkeys([*found.aliases, person.name, *person.aliases])
            people[place] = Person(found.name, tuple(spellings), found.gender or person.gender)
        else:
            place = len(people)
            people.append(person)
            votes.append(Counter())
            members.append(set())
        votes[place][person.name] += len(entries) if person.name in rosters[number].chosen else 1
        members[place].add(number)
        places[number, person.name] = place
        for word in _words(person):
            by_word[word].add(place)
    taken: set[str] = set()
    for place, person in enumerate(people):
        name = next((name for name, _ in votes[place].most_common() if name not in taken), person.name)
        aliases = dict.fromkeys(alias for alias in (person.name, *person.aliases) if alias != name)
        people[place] = Person(name, tuple(aliases), person.gender)
        taken.add(name)
    return list({person.name: person for person in people}.values()), _by_name(people, places)


def _by_name(people: list[Person], places: dict[tuple[int, str], int]) -> dict[tuple[int, str], int]:
    """The places, once people who came out with one name are one."""
    order = {name: place for place, name in enumerate(dict.fromkeys(person.name for person in people))}
    return {key: order[people[place].name] for key, place in places.items()}


def _words(person: Person) -> set[str]:
    return {word for name in (person.name, *person.aliases) for word in (name.casefold(), *split_title(name).words)}
