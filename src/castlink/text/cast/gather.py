"""From a script's speaker labels to its people."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, replace

from castlink.cast import Cast, Person
from castlink.text.cast.labels import find_person
from castlink.text.cast.names import natural_case, split_title
from castlink.text.cast.pronouns import count_pronouns, decide_gender
from castlink.text.cast.spellings import Figure, Spellings

# "DeLuca", which a label in capitals hides.
_INNER_CAPITAL = re.compile(r"(?:Mac|Fitz|Van|D[aeiu]|L[ae])[A-Z][a-z]+\b")


@dataclass(frozen=True, slots=True)
class Clues:
    """What a script says about its people."""

    turns: list[tuple[str, ...]]  # the names in each speaker label, as written and in order
    descriptions: list[str]
    parentheticals: list[tuple[str, str]]  # each with its speaker as written
    text: str


def gather_cast(clues: Clues, listed: Cast | None = None) -> tuple[Cast, dict[str, str]]:
    """The cast, most speeches first, and the cast name of each spelling in `clues.turns`.

    The people of `listed`, a user's cast list, keep their names, aliases and genders.
    """
    spellings = Spellings(clues.turns, clues.descriptions, clues.text)
    inner_capitals = {word.lower(): word for word in _INNER_CAPITAL.findall(clues.text)}
    figures = spellings.figures()
    people = [_person(figure, inner_capitals) for figure in figures]
    names = {label: person.name for figure, person in zip(figures, people, strict=True) for label in figure.labels}
    genders = _with_genders(people, names, clues)
    if listed is None:
        return Cast(tuple(genders)), names
    return _override(list(zip(figures, genders, strict=True)), listed, spellings)


def _person(figure: Figure, inner_capitals: dict[str, str]) -> Person:
    def written(spelling: str) -> str:
        return " ".join(inner_capitals.get(word.lower(), word) for word in natural_case(spelling).split())

    counts: Counter[str] = Counter()
    for label, speeches in figure.labels.items():
        counts[written(label)] += speeches
    name = figure.name or max(counts, key=counts.__getitem__)
    aliases = [written(label) for label in figure.labels if label not in figure.slips]
    spellings = {spelling.casefold(): spelling for spelling in (*map(written, figure.described), *aliases)}
    return Person(name, tuple(spelling for key, spelling in spellings.items() if key != name.casefold()))


def _with_genders(people: list[Person], names: dict[str, str], clues: Clues) -> list[Person]:
    bearers: dict[str, set[str]] = defaultdict(set)
    for person in people:
        for name in map(split_title, (person.name, *person.aliases)):
            for word in name.words if name.is_proper or len(name.words) == 1 else ():
                bearers[word].add(person.name)
    owners = {word: min(found) if len(found) == 1 else "" for word, found in bearers.items()}
    owners |= {person.name.lower(): person.name for person in people}
    passages: list[tuple[str, str | None]] = [(text, None) for text in clues.descriptions]
    votes = count_pronouns(passages + [(text, names[speaker]) for text, speaker in clues.parentheticals], owners)

    def with_gender(person: Person) -> Person:
        forms = sorted(map(split_title, (person.name, *person.aliases)), key=lambda name: -len(name.words))
        by_title = next((name.title_gender for name in forms if name.title_gender), None)
        by_pronouns = decide_gender(forms[0].gender, votes[person.name, "female"], votes[person.name, "male"])
        return replace(person, gender=by_title or by_pronouns)

    return [with_gender(person) for person in people]


def _override(found: list[tuple[Figure, Person]], listed: Cast, spellings: Spellings) -> tuple[Cast, dict[str, str]]:
    exact = {split_title(alias): person for person in listed for alias in person.aliases}
    exact |= {split_title(person.name): person for person in listed}
    names = {
        label: exact[split_title(label)].name
        for figure, _ in found
        for label in figure.labels
        if split_title(label) in exact
    }
    people: dict[str, Person] = {}
    for figure, person in found:
        match = _listed_as(figure, person, listed, names, spellings)
        for label in figure.labels:
            name = names.setdefault(label, (match or person).name)
            people.setdefault(name, listed.find(name) or person)
        if match:
            known = people[match.name]
            unclaimed = [name for name in (person.name, *person.aliases) if split_title(name) not in exact]
            aliases = tuple(dict.fromkeys((*known.aliases, *unclaimed)))
            gender = known.gender or split_title(known.name).title_gender or person.gender
            people[match.name] = Person(known.name, aliases, gender)
    everyone = [*people.values(), *(person for person in listed if person.name not in people)]
    return Cast(tuple(replace(p, gender=p.gender or split_title(p.name).gender) for p in everyone)), names


def _listed_as(
    figure: Figure, person: Person, listed: Cast, names: dict[str, str], spellings: Spellings
) -> Person | None:
    """The listed person whom a speaker is: by the same spelling, or else by a shorter or longer form."""
    for label, _ in figure.labels.most_common():
        if label in names:
            return listed.find(names[label])
    for spelling in (person.name, *person.aliases):
        if match := find_person(spelling, listed):
            taken_by = [label for label, name in names.items() if name == match.name]
            if not spellings.converse(figure.labels, taken_by):
                return match
    return None
