"""The phrases of one sentence that stand for a person, each with its grammar."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property

from castlink.cast import Gender
from castlink.mentions import Age, Form, Role
from castlink.script import MentionKind
from castlink.text.mentions import nouns
from castlink.text.mentions.names import Name, Names
from castlink.text.parsing import Sentence, children, subject_of

_ROLES: dict[str, Role] = {
    "nsubj": "subject",
    "nsubjpass": "subject",
    "dobj": "object",
    "dative": "object",
    "pobj": "oblique",
    "poss": "possessor",
}
_INDEFINITE = frozenset({"a", "an", "another", "one", "some"})
_NOBODY = frozenset({"no", "any", "each", "every"})
_SUBORDINATE = frozenset({"advcl", "relcl", "ccomp", "acl"})
_YEARS = re.compile(r"[,(\-:] (?:(?:early|mid|late)[ -])?(\d\d?)(?:'?s)? [,).\-]")
_GROWN = 18  # years
_CLAUSES = frozenset({"nsubj", "nsubjpass"})


@dataclass(eq=False)
class Phrase:
    sentence: Sentence
    first: int
    head: int  # also its last word
    kind: MentionKind
    form: Form
    gender: Gender | None = None
    people: tuple[str, ...] = ()  # those in the cast whom its words may mean
    label: str | None = None  # the one whom they spell
    revealed: bool = False  # the script says outright who this is
    words: tuple[str, ...] = field(init=False)

    def __post_init__(self) -> None:
        words = self.sentence[self.first : self.head + 1]
        self.words = tuple(word.text.lower() for word in words if word.tag != "DT" or word is words[-1])

    @property
    def noun(self) -> str:
        return self.words[-1]

    @property
    def span(self) -> tuple[int, int]:
        return self.sentence[self.first].span[0], self.sentence[self.head].span[1]

    @property
    def capitals(self) -> bool:
        """Written in capitals, where the whole sentence is not."""
        return self.sentence[self.head].text.isupper() and any(word.text.islower() for word in self.sentence)

    @property
    def years(self) -> int | None:
        """As a person is brought in: "ADA (30s)"."""
        following = (word.text for word in self.sentence[self.head + 1 : self.head + 7])
        found = self.capitals and _YEARS.match(" ".join(following))
        return int(found[1]) if found else None

    @property
    def age(self) -> Age | None:
        if years := self.years:
            return "adult" if years >= _GROWN else "child"
        return nouns.AGES.get(self.noun) if self.kind == "nominal" else None

    @cached_property
    def role(self) -> Role:
        index = self.head
        for _ in self.sentence:  # "Ben" of "Ada and Ben" has Ada's role
            if self.sentence[index].relation not in ("conj", "appos"):
                break
            index = self.sentence[index].head
        acts = any(self.sentence[verb].tag == "VBG" for verb in children(self.sentence, index, "acl"))
        if acts and not any(word.relation in _CLAUSES for word in self.sentence):  # "Shot of Ada running"
            return "subject"
        return _ROLES.get(self.sentence[index].relation, "other")

    @property
    def owns_subject(self) -> bool:
        word = self.sentence[self.head]
        return word.relation == "poss" and self.sentence[word.head].relation in _CLAUSES | {"ROOT"}

    @property
    def plural(self) -> bool:
        joined = self.sentence[self.head].relation == "conj"
        return self.role == "subject" and (joined or any(True for _ in children(self.sentence, self.head, "conj")))

    @property
    def preposition(self) -> str:
        word = self.sentence[self.head]
        return self.sentence[word.head].form if word.relation == "pobj" else ""

    @cached_property
    def agent(self) -> int | None:
        """The word for who does the action that this phrase is part of: its own head, if it is the subject.

        For the "his" of "Ben and his wife" it is Ben, whoever acts.
        """
        owned = self.sentence[self.sentence[self.head].head]
        if self.form == "possessive" and owned.relation == "conj" and owned.head == self.head - 2:
            partner = self.sentence[owned.head]
            if partner.tag == "NNP" or nouns.is_person(partner.form):
                return owned.head
        return subject_of(self.sentence, self.sentence[self.head].head)

    @property
    def subordinate(self) -> bool:
        agent = self.sentence[self.head if self.agent is None else self.agent]
        return agent.relation in _CLAUSES and self.sentence[agent.head].relation in _SUBORDINATE

    @property
    def owner(self) -> int | None:
        return next(children(self.sentence, self.head, "poss"), None)

    @property
    def same_as(self) -> int | None:
        word = self.sentence[self.head]
        if word.relation == "attr":
            return self.agent
        return word.head if word.relation == "appos" else None


def find_phrases(sentence: Sentence, names: Names) -> list[Phrase]:
    """In order of their heads. A name that is nobody in the cast has no `people`."""
    phrases = list(_pronouns(sentence))
    taken: set[int] = set()
    for name in names.find(sentence):
        if phrase := _named(sentence, name, names):
            phrases.append(phrase)
            taken.update(range(name.first, name.last + 1))
    for head in range(len(sentence)):
        if head not in taken and (phrase := _nominal(sentence, head, names, taken) or _one_of(sentence, head)):
            phrases.append(phrase)
    return sorted(phrases, key=lambda phrase: phrase.head)


def _pronouns(sentence: Sentence) -> Iterator[Phrase]:
    for index, word in enumerate(sentence):
        if known := nouns.PRONOUNS.get(word.text.lower()):
            gender, form = known
            yield Phrase(sentence, index, index, "pronoun", "possessive" if word.tag == "PRP$" else form, gender)


def _named(sentence: Sentence, name: Name, names: Names) -> Phrase | None:
    head = sentence[name.last].text.lower()
    article = any(sentence[child].tag == "DT" for child in children(sentence, name.last, "det"))
    words = tuple(word.text.lower() for word in sentence[name.first : name.last + 1])
    is_role = any(role == words[-len(role) :] for role, _ in names.roles.get(head, ()) if len(role) > 1)
    if (is_role and article) or (not name.people and (article or head in names.roles or nouns.is_plainly_person(head))):
        return None
    # "a ROCKET" is a thing even where a Rocket is in the cast; "a weary Rocket" is not.
    if name.first and sentence[name.first - 1].form in ("a", "an") and name.first == name.last:
        return None
    if article and name.first < name.last and not names.knows(head):
        return None  # "the Byron Building"
    label = name.people[0] if name.people else None
    return Phrase(sentence, name.first, name.last, "name", "proper", name.gender, name.people, label)


def _nominal(sentence: Sentence, head: int, names: Names, taken: set[int]) -> Phrase | None:
    word = sentence[head]
    noun = word.text.lower()
    roles = names.roles.get(noun, [])
    if not (roles or nouns.is_person(noun) or nouns.is_animal(noun)) or word.relation in ("compound", "amod"):
        return None
    if noun == "one" and not roles:
        return None
    if not word.tag.startswith("NN") and not (roles and word.tag in ("CD", "JJ", "PRP")):
        return None
    first = head
    while first and first - 1 not in taken and _modifies(sentence, first - 1, head):
        first -= 1
    opening = sentence[first].form
    if opening in _NOBODY or (first and sentence[first - 1].form in ("like", "than")):
        return None
    phrase = Phrase(sentence, first, head, "nominal", "definite", nouns.gender_of_noun(noun))
    if phrase.owner is not None:
        phrase.form = "possessed"
    elif opening in _INDEFINITE or noun in ("someone", "somebody"):
        phrase.form = "indefinite"
    elif sentence[first].tag != "DT" and not (roles or nouns.is_plainly_person(noun) or word.text[0].isupper()):
        return None  # a bare "criminal" is an adjective
    phrase.people = tuple(dict.fromkeys(name for _, name in roles))
    phrase.label = _label(phrase, roles)
    return phrase if phrase.label or nouns.is_person(noun) or nouns.is_animal(noun) else None


def _one_of(sentence: Sentence, head: int) -> Phrase | None:
    """The "one" of "one of the guards"."""
    if sentence[head].form != "one" or [word.form for word in sentence[head + 1 : head + 2]] != ["of"]:
        return None
    plurals = [word.form for word in sentence[head + 2 : head + 6] if word.tag == "NNS"]
    if plurals and nouns.is_person(singular := re.sub(r"s$", "", plurals[0]).replace("men", "man")):
        return Phrase(sentence, head, head, "nominal", "indefinite", nouns.gender_of_noun(singular))
    return None


def _modifies(sentence: Sentence, index: int, head: int) -> bool:
    word = sentence[index]
    if word.relation == "punct":
        return index > 0 and sentence[index - 1].relation == "amod"
    return index < word.head <= head and word.relation in ("det", "amod", "compound", "nummod", "advmod")


def _label(phrase: Phrase, roles: list[tuple[tuple[str, ...], str]]) -> str | None:
    """The role with most words, of those whose words are all in the phrase; "Guard 2" needs its number."""
    following = [word.text for word in phrase.sentence[phrase.head + 1 : phrase.head + 3] if word.text != "#"]
    number = following[0] if following and following[0].isdigit() else ""
    spelt = [
        (len(words), name)
        for words, name in roles
        if set(words) <= set(phrase.words) and name[len(name.rstrip("0123456789")) :] == number
    ]
    return max(spelt)[1] if spelt else None
