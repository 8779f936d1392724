"""Cast entries for the people who never speak: those with a name, and those with only a role."""

import re
from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from castlink.cast import Person
from castlink.text.cast import gender_of_name, natural_case, split_title
from castlink.text.mentions import nouns
from castlink.text.mentions.phrases import Phrase

# What acts this often is a character, even with no pronoun to show it.
_OFTEN = 3
# In characters from the end of a sentence: far enough to reach the subject of the next.
_NEXT_SENTENCE = 25
_AGE = re.compile(r"[,(\-:] (?:early |mid |late |mid-)?\d\d?(?:s| 's)? [,).\-]")


def silent_names(phrases: Sequence[Phrase]) -> list[Person]:
    """Names that are nobody in the cast, yet act as people do. Places, brands and sounds have capitals too."""
    uses: dict[tuple[str, ...], list[Phrase]] = defaultdict(list)
    for phrase in phrases:
        if phrase.kind == "name" and not phrase.people and len(phrase.words) <= 3:
            uses[phrase.words].append(phrase)
    for words in [words for words in uses if len(words) == 1]:
        if len(longer := [other for other in uses if len(other) > 1 and words[0] in other]) == 1:
            uses[longer[0]] += uses.pop(words)
    taken_up = _taken_up_by_pronoun(phrases)
    people = []
    for found in uses.values():
        name = natural_case(" ".join(word.text for word in found[0].sentence[found[0].first : found[0].head + 1]))
        acts = sum(_acts(phrase) for phrase in found)
        signs = sum(
            (
                bool(gender_of_name(name) or all(split_title(name))),
                any(phrase in taken_up for phrase in found),
                any(_has_age(phrase) for phrase in found),
                acts >= _OFTEN and any(not phrase.sentence[phrase.head].text.isupper() for phrase in found),
            )
        )
        if signs >= (1 if acts else 2):
            people.append(Person(name, (), gender_of_name(name)))
    return people


def silent_roles(phrases: Sequence[Phrase]) -> list[Person]:
    """Give an entry to each "driver" who acts and is nobody in the cast, and label the phrases that spell it."""
    explained = {(id(phrase.sentence), phrase.same_as) for phrase in phrases}
    named = {(id(phrase.sentence), phrase.head) for phrase in phrases if phrase.kind != "nominal"}
    uses: dict[str, list[Phrase]] = defaultdict(list)
    for phrase in phrases:
        place = id(phrase.sentence)
        if phrase.kind == "nominal" and not phrase.label and (place, phrase.same_as) not in named:
            if (place, phrase.head) not in explained and phrase.words[-1] not in nouns.VAGUE:
                uses[phrase.words[-1]].append(phrase)
    taken_up = _taken_up_by_pronoun(phrases)
    people = []
    for noun, found in uses.items():
        own = [phrase for phrase in found if phrase.form != "possessed"]
        if noun in nouns.GENERIC or found[0].people:
            own = [phrase for phrase in own if phrase.form == "indefinite"]
        recurs = any(phrase.form == "definite" for phrase in found[1:]) or any(phrase in taken_up for phrase in own)
        is_plain_person = nouns.is_person(noun) and noun not in nouns.GENERIC | nouns.KIN and not found[0].people
        if any(map(_acts, own)) and (recurs or is_plain_person):
            name = _role_name(noun, own)
            people.append(Person(name, (), found[0].gender))
            for phrase in found:
                phrase.label, phrase.people = name, (*phrase.people, name)
    return people


def _role_name(noun: str, phrases: list[Phrase]) -> str:
    """The noun, after the word that always comes with it or that its introduction puts in capitals: "Bus Driver"."""
    before = [phrase.sentence[phrase.head - 1] if len(phrase.words) > 1 else None for phrase in phrases]
    word = before[0]
    if word and word.text.isalpha():
        always = word.relation == "compound" and all(other and other.form == word.form for other in before)
        if always or (word.text.isupper() and phrases[0].capitals and len(phrases) <= _OFTEN):
            return f"{word.text} {noun}".title()
    return noun.title()


def _acts(phrase: Phrase) -> bool:
    word = phrase.sentence[phrase.head]
    return phrase.role == "subject" and (word.relation != "ROOT" or phrase.kind == "nominal")


def _has_age(phrase: Phrase) -> bool:
    return bool(_AGE.match(" ".join(word.text for word in phrase.sentence[phrase.head + 1 : phrase.head + 7])))


def _taken_up_by_pronoun(phrases: Sequence[Phrase]) -> set[Phrase]:
    """Subjects whose very next mention is a "he" or a "her own"."""
    return {
        phrase
        for phrase, following in pairwise(phrases)
        if _acts(phrase)
        and following.form in ("subjective", "possessive", "reflexive")
        and following.span[0] - phrase.sentence[-1].span[1] < _NEXT_SENTENCE
    }
