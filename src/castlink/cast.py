"""The people of a film."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

Gender = Literal["female", "male"]
GENDER_SIGNS: dict[Gender | None, int] = {"female": 1, "male": -1, None: 0}  # a negative product is a mismatch


@dataclass(frozen=True, slots=True)
class Person:
    name: str
    aliases: tuple[str, ...] = ()
    gender: Gender | None = None


@dataclass(frozen=True)
class Cast:
    """People with distinct names. Matrices over names have a column for each, in this order, then one for NULL."""

    people: tuple[Person, ...] = ()

    def __iter__(self) -> Iterator[Person]:
        return iter(self.people)

    def __len__(self) -> int:
        return len(self.people)

    @property
    def names(self) -> list[str]:
        return [person.name for person in self.people]

    @cached_property
    def columns(self) -> dict[str, int]:
        return {name: column for column, name in enumerate(self.names)}

    def find(self, name: str) -> Person | None:
        """The person with this name or alias, in any letter case."""
        return self._by_spelling.get(name.casefold())

    @cached_property
    def _by_spelling(self) -> dict[str, Person]:
        aliases = {alias.casefold(): person for person in self.people for alias in person.aliases}
        return aliases | {person.name.casefold(): person for person in self.people}
