"""The people that a script's descriptions mention, with all that resolving them needs to know of the text."""

from dataclasses import dataclass, field
from typing import Literal

from castlink.cast import Cast, Gender
from castlink.script import Mention

Role = Literal["subject", "object", "oblique", "possessor", "other"]
# Whether the words around a pronoun point to the one who acts ("shakes his head") or away ("grabs his arm").
Reach = Literal["inward", "outward"]
Age = Literal["child", "adult"]
Kin = Literal["parent", "child", "sibling", "spouse"]
Form = Literal[
    "subjective",  # he
    "objective",  # him
    "possessive",  # his
    "reflexive",  # himself
    "proper",  # Ada
    "definite",  # the guard
    "indefinite",  # a guard
    "possessed",  # her guard
]


@dataclass(frozen=True, slots=True, kw_only=True)
class Traits:
    """The grammar of one mention. `agent`, `owner` and `same_as` are indices into `Mentions.items`."""

    form: Form
    role: Role
    head: str  # its main word, in lower case
    scene: int
    sentence: int  # counted through the script
    clause: int  # the same number for the mentions of one clause of a sentence
    modifiers: tuple[str, ...] = ()
    gender: Gender | None = None
    age: Age | None = None  # "the girl", "her father", "ADA (9)"
    kin: Kin | None = None  # what this person is to the `owner`
    plural: bool = False  # one of several: "Ada and Ben"
    animal: bool = False
    generic: bool = False  # a word that fits nearly anybody: "man", "figure"
    subordinate: bool = False  # outside the sentence's main clause
    aside: bool = False  # in a parenthetical of a speech
    owns_subject: bool = False  # "Her eyes close"
    reach: Reach | None = None
    setting: tuple[str, ...] = ()  # the words around it: "verb shake", "owns head"
    agent: int | None = None  # who does the action that this mention is part of
    agentless: bool = False  # that action has no written subject: "(looks at him)"
    owner: int | None = None  # the "her" of "her guard"
    same_as: int | None = None  # by apposition or by "is": "Ada, a pilot"
    label: str | None = None  # the cast name that its words spell
    fits: tuple[str, ...] = ()  # the cast names that share its head: "Guard 1" and "Old Guard" for "the guard"


@dataclass(frozen=True, slots=True)
class Turn:
    """Somebody starts to speak. Descriptions refer back to speakers as they do to each other."""

    element: int
    scene: int
    name: str
    off_screen: bool = False
    setting: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class Mentions:
    """Plain data throughout, so that `msgspec.json` stores and restores it."""

    cast: Cast  # the script's people in their order, then those who never speak
    items: tuple[Mention, ...] = ()  # in the script's order
    traits: tuple[Traits, ...] = ()  # one for each item
    turns: tuple[Turn, ...] = ()
    models: dict[str, str] = field(default_factory=dict)
