"""Features of a mention and a person. Each is a vector over the cast and NULL."""

from collections import defaultdict

import numpy as np
from numpy.typing import NDArray

from castlink.cast import Cast
from castlink.mentions import Kin
from castlink.naming.coreference.discourse import Discourse

Vector = NDArray[np.float64]

# What speaks for or against a person, whichever antecedent leads to them. Nothing that is true of a person all
# through a scene belongs here, since it would count again at each link of a chain.
FIT_FEATURES = (
    "same gender",
    "other gender",
    "spelt",
    "spelt, generic",
    "spelt, and speaks",
    "shares head",
    "other name",
    "called so before",
    "called so by anybody",
    "is owner",
    "shares owner's surname",
    "same age",
    "other age",
    "same kin",
    "other kin",
    "is agent",
    "is agent, inward",
    "is agent, outward",
    "is agent, after a patient",
    "is unwritten agent",
    "is unwritten agent, inward",
    "named later in sentence",
    "named later in clause",
    "subject of next sentence",
)
# Who is likely to be meant by a mention that has no antecedent.
PRIOR_FEATURES = (
    "null",
    "null, though spelt",
    "null, generic",
    "spelt",
    "spelt, silent",
    "same gender",
    "speaks in scene",
    "named in scene",
    "log share of scene",
    "log share of script",
    "silent",
    "takes over in script",
    "takes over in scene",
    "takes over the role",
)
_LOOK_AHEAD = 5
_HANDOVER = 12  # nodes between the last of a role and the first of the name that replaces it
_ANY_OWNER = -2
_AGE_SIGNS = {"adult": 1, "child": -1, None: 0}
_CONVERSE: dict[Kin, Kin] = {"parent": "child", "child": "parent", "sibling": "sibling", "spouse": "spouse"}
_ANYBODY = frozenset({"one", "someone", "somebody", "figure", "person", "silhouette"})


def _shared_surnames(cast: Cast) -> NDArray[np.float64]:
    """(cast + 1, cast + 1): one where two people's names end alike, or one is called after the other."""
    bearers = defaultdict(set)
    for column, person in enumerate(cast):
        for words in (name.casefold().split() for name in (person.name, *person.aliases)):
            if words and words[-1].isalpha():
                bearers[words[0].removesuffix("'s") if words[0].endswith("'s") else words[-1]].add(column)
    shared = np.zeros((len(cast) + 1, len(cast) + 1))
    for columns in bearers.values():
        shared[np.ix_(list(columns), list(columns))] = 1
    np.fill_diagonal(shared, 0)
    return shared


class People:
    def __init__(self, text: Discourse) -> None:
        self._text = text
        self._columns = np.arange(text.null + 1)
        self._null = (self._columns == text.null).astype(float)
        self._nobody = np.zeros(text.null + 1)
        spoken, named = text.one_hot(np.where(text.is_turn, text.settled, -1)), text.one_hot(text.spelt)
        self._silent = (spoken.sum(axis=0) == 0) * (1 - self._null)
        self._share = self._log_share(named)
        scenes, starts = np.unique(text.scene, return_index=True)
        parts = zip(scenes, np.split(spoken, starts)[1:], np.split(named, starts)[1:], strict=True)
        self._scenes = {scene: (said.any(axis=0), met.any(axis=0), self._log_share(met)) for scene, said, met in parts}
        self._kin = _shared_surnames(text.cast)
        self._last_of_head = {key: node for node, key in enumerate(zip(text.scene, text.head, strict=True))}
        self._last_of_label = {label: node for node, label in enumerate(text.label)}
        self._called: dict[tuple[int, int], Vector] = {}
        self.forget()

    def forget(self) -> None:
        """Start again from the nominals that the script itself explains."""
        text = self._text
        self._called = defaultdict(self._nobody.copy)
        self._relatives: dict[tuple[int, Kin], Vector] = defaultdict(self._nobody.copy)
        # Above zero for adults. At first it holds what the words alone say: "ADA (9)", a speaker called Mother.
        aged = np.flatnonzero((text.spelt >= 0) & ~text.is_turn & (text.values("generic") == 0))
        signs = [_AGE_SIGNS[text.traits[node].age] for node in aged]
        self._ages = np.bincount(text.spelt[aged], signs, text.null + 1).astype(float)
        settled = text.one_hot(text.settled)
        for node in np.flatnonzero((text.settled >= 0) & ~text.has_form("proper")).tolist():
            self.remember(node, settled)

    def remember(self, node: int, names: NDArray[np.float64]) -> None:
        """Whoever was "the fox" or "Ada's son" once is likely to be so again."""
        if not self._text.is_pronoun[node] and self._text.traits[node].head not in _ANYBODY:
            for wording in (self._wording(node, names), (self._text.head[node], _ANY_OWNER)):
                self._called[wording] += names[node]
        traits, person = self._text.traits[node], self._person(node, names)
        self._ages += _AGE_SIGNS[traits.age] * person
        if traits.kin and (owner := self._person(self._text.owner[node], names)).any():
            self._relatives[int(owner.argmax()), traits.kin] += owner.max() * person
            self._relatives[int(person.argmax()), _CONVERSE[traits.kin]] += person.max() * owner

    def prior(self, node: int) -> NDArray[np.float64]:
        """(PRIOR_FEATURES, cast + 1)"""
        text, traits, null = self._text, self._text.traits[node], self._null
        spelt = self._columns == text.label[node]
        wording = [null, null * bool(traits.fits), null * traits.generic, spelt, spelt * self._silent]
        gender = text.gender[node] * text.cast_gender > 0
        return np.array(
            [*wording, gender, *self._scenes[traits.scene], self._share, self._silent, *self._successors(node)]
        )

    def fit(self, node: int, names: NDArray[np.float64]) -> NDArray[np.float64]:
        """(FIT_FEATURES, cast + 1), given the `names` of the nodes so far."""
        text, traits = self._text, self._text.traits[node]
        spelt = self._columns == text.label[node]
        shares = self._nobody.copy()
        shares[[text.cast.columns[name] for name in traits.fits]] = 1
        called = self._called.get(self._wording(node, names), self._nobody)
        called_by_others = self._called.get((text.head[node], _ANY_OWNER), self._nobody)
        owner = self._person(text.owner[node], names)
        agent = self._person(text.agent[node], names)
        if text.is_pronoun[node] and text.agent[node] >= 0:
            agent = names[text.agent[node]]
        unwritten = self._person(text.topic[node] if traits.agentless and text.agent[node] < 0 else -1, names)
        agreement = text.gender[node] * text.cast_gender
        inward, outward = traits.reach == "inward", traits.reach == "outward"
        return np.array(
            [
                agreement > 0,
                agreement < 0,
                spelt,
                spelt * traits.generic,
                spelt * self._scenes[traits.scene][0],
                shares,
                (1 - shares) * (traits.form == "proper"),
                called * (1 - self._null) / (called.sum() + 1),
                called_by_others * (1 - self._null) / (called_by_others.sum() + 1),
                owner,
                owner @ self._kin,
                *self._family(node, owner),
                agent,
                agent * inward,
                agent * outward,
                agent * self._follows_patient(node),
                unwritten,
                unwritten * inward,
                *self._named_later(node),
            ]
        )

    def _family(self, node: int, owner: Vector) -> list[Vector]:
        """A girl is nobody's mother; and if Eve was "Ada's daughter", then "Eve's mother" is Ada."""
        traits = self._text.traits[node]
        age = np.tanh(_AGE_SIGNS[traits.age] * self._ages)
        same, other = self._nobody, self._nobody
        if traits.kin and owner.any():
            known = {kin: self._relatives[int(owner.argmax()), kin] for kin in _CONVERSE}
            same, other = known.pop(traits.kin), np.sum(list(known.values()), axis=0)
        total = same + other + 1
        return [age.clip(min=0), (-age).clip(min=0), same / total, other / total]

    def _person(self, node: int, names: NDArray[np.float64]) -> Vector:
        """NULL is left out: two people outside the cast need not be the same one."""
        return names[node] * (1 - self._null) if node >= 0 else self._nobody

    def _wording(self, node: int, names: NDArray[np.float64]) -> tuple[int, int]:
        owner = self._text.owner[node]
        return self._text.head[node], int(names[owner].argmax()) if owner >= 0 else -1

    def _successors(self, node: int) -> NDArray[np.float64]:
        """Those who are first named, in the script or in the scene, just as a "woman" is last heard of."""
        text = self._text
        successors = np.zeros((3, text.null + 1))
        if not text.is_pronoun[node]:
            last = self._last_of_head[text.scene[node], text.head[node]]
            for other in range(last + 1, min(last + 1 + _LOOK_AHEAD, len(text))):
                if text.settled[other] >= 0 and text.scene[other] == text.scene[node]:
                    successors[:2, text.settled[other]] += [firsts[other] for firsts in text.firsts]
        if text.label[node] >= 0 and text.traits[node].form != "proper":
            last = self._last_of_label[text.label[node]]
            later = slice(last + 1, last + 1 + _HANDOVER)
            successors[2, text.settled[later][text.firsts[0][later] & text.has_form("proper")[later]]] = 1
        return successors

    def _follows_patient(self, node: int) -> bool:
        """As in "Ada helps Eve to her feet"."""
        this, before = self._text.traits[node], self._text.traits[node - 1]
        in_clause = node > 0 and (before.sentence, before.clause) == (this.sentence, this.clause)
        return in_clause and before.role in ("object", "oblique")

    def _named_later(self, node: int) -> NDArray[np.float64]:
        """In "he watches Ben go", he is not Ben."""
        text = self._text
        later = np.zeros((3, text.null + 1))
        for other in range(node + 1, min(node + 1 + _LOOK_AHEAD, len(text))):
            column, gap = text.settled[other], text.sentence[other] - text.sentence[node]
            if column < 0 or other == text.agent[node] or text.is_turn[other] or text.same_as[other] == node:
                continue
            if gap == 0 and not text.is_fronted[node]:
                later[:2, column] = 1, text.traits[other].clause == text.traits[node].clause
            elif gap == 1 and text.traits[other].role == "subject":
                later[2, column] = 1
        return later

    def _log_share(self, named: NDArray[np.float64]) -> Vector:
        """Halved, which brings it near the range of the other features. The absent share one count between them."""
        counts = named.sum(axis=0) + 1 / len(self._columns)
        return np.log(counts / counts.sum()) * (1 - self._null) / 2
