"""A user's cast list: a name a line, or a table with aliases and gender."""

import logging
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from castlink.cast import Cast, Gender, Person
from castlink.errors import InputError
from castlink.files import StrPath
from castlink.tables import SEPARATORS, Row, Sheet

MAX_PEOPLE = 5000
MAX_NAME_LENGTH = 100

# Beside a "character" column, "name" is the actor's.
_COLUMNS = {
    "name": ["character", "character name", "role", "name", "names", "full name", "rolle", "nom", "nombre", "nome"],
    "aliases": ["aliases", "alias", "aka", "also known as", "other names", "nicknames", "nickname"],
    **{f"alias {number}": [f"alias {number}"] for number in range(1, 6)},
    "gender": ["gender", "sex", "pronouns", "geschlecht", "genre", "género", "sexe", "sexo"],
}
_GENDERS: dict[str, Gender | None] = {
    **dict.fromkeys(["female", "f", "woman", "w", "weiblich", "femme", "mujer", "girl", "she", "she/her"], "female"),
    **dict.fromkeys(["male", "m", "man", "männlich", "homme", "hombre", "boy", "he", "he/him"], "male"),
    **dict.fromkeys(["", "-", "?", "x", "u", "n/a", "na", "none", "null", "unknown", "other"]),
    **dict.fromkeys(["non-binary", "nonbinary", "nb", "they", "they/them"]),
}
_TITLE = re.compile(r"(?i)\b(?:cast|characters)\b")
_BULLET = re.compile(r"^(?:[-*•]|\d+[.)])\s+")

logger = logging.getLogger(__name__)


def read_cast(path: StrPath) -> Cast:
    """The people of a cast list, in its order. Rows that repeat a name are joined."""
    sheet = Sheet(path)
    rows = sheet.rows(_COLUMNS, required=["name"])
    people: dict[str, Person] = {}
    for row in _rows_without_header(sheet) if rows is None else rows:
        if not any(row.cells.values()):
            continue
        person = _person(row)
        known = people.get(person.name.casefold(), person)
        if known.gender and person.gender and known.gender != person.gender:
            raise row.error(f"{person.name} is listed twice, with different genders")
        aliases = tuple(dict.fromkeys(known.aliases + person.aliases))
        people[person.name.casefold()] = Person(known.name, aliases, known.gender or person.gender)
        if len(people) > MAX_PEOPLE:
            raise InputError(path, f"this lists more than {MAX_PEOPLE} people, which is the limit for a cast")
    if not people:
        raise InputError(path, "this cast list names nobody")
    return _without_shared_aliases(list(people.values()), path)


def _rows_without_header(sheet: Sheet) -> Iterator[Row]:
    """The name comes first; of the other cells, one may be a gender and the rest are aliases."""
    separator = max(SEPARATORS, key=lambda mark: _fit(sheet, mark))
    for index, (line, cells) in enumerate(sheet.records(separator)):
        name, *others = [cell for cell in cells if cell]
        if any(cell.casefold() in _COLUMNS["aliases"] + _COLUMNS["gender"] for cell in cells):
            raise InputError(sheet.path, 'no column is headed "name"', line)
        if name.startswith("#") or (not index and not others and _TITLE.search(name)):
            continue
        gender = next((cell for cell in reversed(others) if cell.casefold() in _GENDERS), "")
        aliases = ";".join(cell for cell in others if cell != gender)
        yield Row(sheet.path, line, {"name": _BULLET.sub("", name), "aliases": aliases, "gender": gender})


def _fit(sheet: Sheet, separator: str) -> tuple[int, int]:
    """How many rows a separator gives a gender, and how many it splits at all."""
    split = [cells for _, cells in sheet.records(separator) if len(cells) > 1]
    return sum(any(_GENDERS.get(cell.casefold()) for cell in cells[1:]) for cells in split), len(split)


def _person(row: Row) -> Person:
    name = " ".join(row["name"].split())
    if not name:
        raise row.error("this row has no name")
    if len(name) > MAX_NAME_LENGTH or name[0] in "<{" or not any(map(str.isalpha, name)):
        raise row.error("this is not a name; a cast list has a name a line, or columns name, aliases and gender")
    if row["gender"].casefold() not in _GENDERS:
        raise row.error(f'the gender should be "female", "male" or empty, not "{row["gender"]}"')
    listed = ";".join(cell for column, cell in row.cells.items() if column.startswith("alias"))
    aliases = (" ".join(alias.split()) for alias in re.split(r"[;|,/\r\n]", listed))
    kept = tuple(alias for alias in aliases if alias.casefold() not in ("", "-", "n/a", name.casefold()))
    return Person(name, kept, _GENDERS[row["gender"].casefold()])


def _without_shared_aliases(people: list[Person], path: StrPath) -> Cast:
    owners = Counter(
        spelling for person in people for spelling in {name.casefold() for name in (person.name, *person.aliases)}
    )
    for alias in sorted({alias for person in people for alias in person.aliases if owners[alias.casefold()] > 1}):
        logger.warning('%s: "%s" is given to more than one person, so it is not used as an alias', path, alias)
    return Cast(
        tuple(
            replace(person, aliases=tuple(alias for alias in person.aliases if owners[alias.casefold()] == 1))
            for person in people
        )
    )
