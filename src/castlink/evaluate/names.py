"""When a predicted name counts as a gold name."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from castlink.files import StrPath
from castlink.tables import read_table

TITLES = frozenset({"mr", "mrs", "ms", "miss", "dr", "prof", "professor", "sir", "captain"})


@dataclass(frozen=True, slots=True)
class NameMatcher:
    """Names agree ignoring case, titles and punctuation, when one is a word of the other, or through an alias."""

    aliases: frozenset[tuple[tuple[str, ...], tuple[str, ...]]] = frozenset()

    @classmethod
    def from_file(cls, path: StrPath) -> "NameMatcher":
        """A CSV file with `name` as the gold files spell it, and `in_script`."""
        rows = read_table(path, ["name", "in_script"])
        return cls(frozenset((_words(row["name"]), _words(row["in_script"])) for row in rows))

    def same(self, predicted: str, gold: str) -> bool:
        first, second = _words(predicted), _words(gold)
        shorter, longer = sorted((first, second), key=len)
        return first == second or (len(shorter) == 1 and shorter[0] in longer) or (second, first) in self.aliases

    def translate(self, predicted: str | None, gold: str, known: Iterable[str]) -> str:
        """The gold name that a prediction stands for: `gold` if it can. Anyone outside `known` is "", like unknown."""
        return next((name for name in (gold, *known) if predicted and name and self.same(predicted, name)), "")


def _words(name: str) -> tuple[str, ...]:
    words = tuple(re.findall(r"[^\W_]+", name.casefold()))
    return tuple(word for word in words if word not in TITLES) or words
