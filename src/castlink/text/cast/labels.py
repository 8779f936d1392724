"""A speaker label, such as "ANA & BEN (V.O.)", taken apart."""

import re
from dataclasses import dataclass

from castlink.cast import Cast, Person
from castlink.text.cast.names import words_of

_ASIDE = re.compile(r"[(\[][^)\]]*[)\]]?")
_OFF = re.compile(r"\b(?:v\.? ?o|o\.? ?[sc]|voice[- ]?(?:over)?|off|(?:on|over) (?:the )?phone)\b", re.I)
_VOICE = re.compile(r"(?:['’]S)?(?: COM)? (?:VOICE ?-?(?:OVER)?|V\.?O\.?|O\.?S\.?|together)$", re.I)
_AND = re.compile(r"\s*(?:[&/,+]|\band\b)\s*", re.I)
_GROUPS = frozenset(["all", "both", "everyone", "everybody", "crowd"])


@dataclass(frozen=True, slots=True)
class Label:
    names: tuple[str, ...]  # as written; none for "ALL"
    off_screen: bool


def parse_label(label: str) -> Label:
    bare = _VOICE.sub("", " ".join(_ASIDE.sub(" ", label).split()).strip(" :"))
    names = tuple(name for name in _AND.split(bare) if words_of(name) and name.casefold() not in _GROUPS)
    return Label(names, bool(_OFF.search(label)))


def find_person(name: str, cast: Cast) -> Person | None:
    """The one person of the cast whom a name or speaker label means."""
    names = parse_label(name).names
    return cast.find(names[0]) if len(names) == 1 else None
