"""Mentions and speakers' turns as one sequence, and for each mention the places that it may refer to."""

from dataclasses import dataclass
from functools import cached_property
from typing import Protocol, get_args

import numpy as np
from numpy.typing import NDArray

from castlink.cast import GENDER_SIGNS
from castlink.mentions import Form, Mentions, Role, Traits, Turn

FORMS: tuple[Form, ...] = get_args(Form)
ROLES: tuple[Role, ...] = get_args(Role)


@dataclass(frozen=True, slots=True, eq=False)
class Resolution:
    names: NDArray[np.float64]  # Z, (mentions, cast + 1): rows sum to one, and the last column is NULL
    cost: float  # C_mention of eq. 1, unweighted


class Resolver(Protocol):
    def solve(self, pull: NDArray[np.float64] | None = None) -> Resolution:
        """Name every mention. `pull`, shaped as the names, is what the video says for each."""


class Discourse:
    """Each array has an entry for each node. A turn is a node like a mention: a name, and the subject of "says"."""

    def __init__(self, mentions: Mentions) -> None:
        self.cast = mentions.cast
        self.null = len(mentions.cast)
        elements = [turn.element for turn in mentions.turns] + [item.element for item in mentions.items]
        order = np.argsort(elements, kind="stable")
        self.of_mention = np.argsort(order)[len(mentions.turns) :]  # the node of each mention
        self.element = np.array(elements, dtype=int)[order]
        self.place = np.array([0] * len(mentions.turns) + [item.span[0] for item in mentions.items], dtype=int)[order]
        self.is_turn = order < len(mentions.turns)
        traits = [*map(_as_mention, mentions.turns), *mentions.traits]
        self.traits = [traits[index] for index in order]
        names = [turn.name for turn in mentions.turns] + [item.name for item in mentions.items]
        self.settled = self.columns([names[index] for index in order])  # -1 where the name is open
        self.open = np.flatnonzero(self.settled < 0)
        off_screen = [turn.off_screen for turn in mentions.turns] + [False] * len(mentions.items)
        self.off_screen = np.array(off_screen, dtype=bool)[order]

        self.cast_gender = np.array([*(GENDER_SIGNS[person.gender] for person in self.cast), 0])
        own_gender = np.array([GENDER_SIGNS[traits.gender] for traits in self.traits], dtype=int)
        self.label = self.columns([traits.label for traits in self.traits])
        self.spelt = np.where(self.settled < 0, self.label, self.settled)  # the name by its words alone, or -1
        self.gender = np.where(own_gender != 0, own_gender, self.cast_gender[self.spelt])
        self.form = np.array([FORMS.index(traits.form) for traits in self.traits], dtype=int)
        self.role = np.array([ROLES.index(traits.role) for traits in self.traits], dtype=int)
        self.head = np.unique([traits.head for traits in self.traits], return_inverse=True)[1]
        self.scene = self.values("scene")
        self.sentence = np.cumsum(self.is_turn | (np.diff(self.values("sentence"), prepend=-1) != 0))
        self.owner, self.same_as = self._links("owner"), self._links("same_as")
        self.speaker = np.maximum.accumulate(np.where(self.is_turn, np.arange(len(self)), -1))  # the latest turn
        self.next_speaker = np.r_[self.settled[self.is_turn], -1][np.cumsum(self.is_turn, dtype=int)]
        # In "(looks at him)" it is the speaker who looks.
        by_speaker = (self.values("aside") & self.values("agentless")).astype(bool)
        # In "Turns. Looks at him." it is the latest subject.
        leads = self.has_role("subject") & ~self.is_turn & (self.values("subordinate") == 0)
        self.topic = np.r_[-1, np.maximum.accumulate(np.where(leads, np.arange(len(self)), -1))][:-1]
        # In "As he leaves, Ben waves" no main subject has come yet.
        self.is_fronted = ((self.topic < 0) | (self.sentence[self.topic] != self.sentence)) & ~leads
        self.agent = np.where(by_speaker, self.speaker, self._links("agent"))

    def __len__(self) -> int:
        return len(self.traits)

    def values(self, trait: str) -> NDArray[np.int_]:
        return np.array([getattr(traits, trait) for traits in self.traits], dtype=int)

    def columns(self, names: list[str | None]) -> NDArray[np.int_]:
        return np.array([self.cast.columns.get(name or "", -1) for name in names], dtype=int)

    def has_form(self, *forms: Form) -> NDArray[np.bool_]:
        return np.array([form in forms for form in FORMS])[self.form]

    def has_role(self, *roles: Role) -> NDArray[np.bool_]:
        return np.isin(self.role, [ROLES.index(role) for role in roles])

    @cached_property
    def is_pronoun(self) -> NDArray[np.bool_]:
        return self.has_form("subjective", "objective", "possessive", "reflexive")

    @cached_property
    def firsts(self) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
        """Where each name first stands in the script, and in each scene."""
        firsts = np.zeros((2, len(self)), dtype=bool)
        for row, keys in zip(firsts, (self.settled, self.scene * (self.null + 2) + self.settled), strict=True):
            row[np.unique(keys, return_index=True)[1]] = True
        firsts &= self.settled >= 0
        return firsts[0], firsts[1]

    def one_hot(self, columns: NDArray[np.int_]) -> NDArray[np.float64]:
        """Rows over the cast and NULL; -1 gives a row of zeros."""
        return (columns[:, None] == np.arange(self.null + 1)).astype(float)

    def allowed(self, nodes: NDArray[np.int_]) -> NDArray[np.bool_]:
        """The names that do not contradict each node's gender. NULL never does."""
        return self.gender[nodes, None] * self.cast_gender >= 0

    def _links(self, trait: str) -> NDArray[np.int_]:
        links = (getattr(traits, trait) for traits in self.traits)
        return np.array([-1 if link is None else self.of_mention[link] for link in links], dtype=int)


def _as_mention(turn: Turn) -> Traits:
    head = turn.name.lower()
    return Traits(
        form="proper",
        role="subject",
        head=head,
        scene=turn.scene,
        sentence=-1,
        clause=-1,
        label=turn.name,
        setting=turn.setting,
    )
