"""A script once read: its elements, its cast and the people that its descriptions mention."""

from dataclasses import dataclass
from typing import Literal

from castlink.cast import Cast

ElementType = Literal["heading", "description", "speaker", "speech", "parenthetical", "transition", "other"]
MentionKind = Literal["name", "pronoun", "nominal"]


@dataclass(frozen=True, slots=True)
class Element:
    """One run of a script's text with one type. Elements stand in reading order and do not overlap."""

    type: ElementType
    lines: tuple[int, int]  # first and last, counted from 1
    span: tuple[int, int]  # [begin, end) in Script.text
    text: str  # without markup, and with single spaces
    scene: int = 0  # counted from 0; what stands before the first heading is a scene too
    speakers: tuple[str, ...] = ()  # cast names, on a speaker, its speech and its parentheticals; none for "ALL"
    off_screen: bool = False  # (V.O.), (O.S.), over the phone

    @property
    def speaker(self) -> str | None:
        """The speaker, when there is exactly one."""
        return self.speakers[0] if len(self.speakers) == 1 else None


@dataclass(frozen=True, slots=True)
class Script:
    text: str  # a text file decoded, line ends as they stand; for other formats, the text taken from them
    elements: tuple[Element, ...]
    cast: Cast
    form: str  # "screenplay", "transcript", "fountain", ...


@dataclass(frozen=True, slots=True)
class Mention:
    """Words of a description, heading or parenthetical that refer to one person."""

    span: tuple[int, int]  # [begin, end) in Script.text
    text: str
    kind: MentionKind
    element: int  # index into Script.elements
    is_subject: bool = False
    name: str | None = None  # the cast name, where the words alone settle it
