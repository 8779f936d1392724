"""Each person's gender, from the pronouns that follow them."""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace

from castlink.cast import GENDER_SIGNS, Cast, Gender, Person
from castlink.mentions import Mentions
from castlink.text.cast import split_title
from castlink.text.mentions import nouns

# How likely a pronoun is to mean the latest subject, somebody else close by, or somebody out of sight.
_SUBJECT, _BYSTANDER, _ELSEWHERE = 1.0, 0.25, 0.1
# Log odds: what a first name is worth, what a title or the user's word is, and what it takes to state a gender.
_GUESS, _GIVEN, _SURE = 3.5, 8.0, 1.5
_ROUNDS = 3


def infer_genders(mentions: Mentions) -> Cast:
    """Mean-field inference, in which a woman close by explains a "her" away. Only guesses are revised."""
    contexts = defaultdict(list)
    for gender, people in _contexts(mentions):
        for name in people:
            contexts[name].append((GENDER_SIGNS[gender], people))
    open_to_doubt = [person.name for person in mentions.cast if _is_guess(person)]
    priors = {p.name: (_GUESS if _is_guess(p) else _GIVEN) * GENDER_SIGNS[p.gender] for p in mentions.cast}
    odds = dict(priors)
    for _ in range(_ROUNDS):
        for name in open_to_doubt:
            odds[name] = priors[name]
            for sign, people in contexts[name]:
                others = sum(
                    w * (1 + math.tanh(sign * odds[other] / 2)) / 2 for other, w in people.items() if other != name
                )
                odds[name] += sign * math.log1p(people[name] / (others + _ELSEWHERE))
    return Cast(tuple(replace(person, gender=_decide(odds[person.name], person.gender)) for person in mentions.cast))


def _is_guess(person: Person) -> bool:
    name = split_title(person.name)
    return person.gender is None or (person.gender == name.gender and not name.title_gender)


def _decide(odds: float, guess: Gender | None) -> Gender | None:
    if odds * GENDER_SIGNS[guess] > 0:
        return guess
    return None if abs(odds) < _SURE else "female" if odds > 0 else "male"


def _contexts(mentions: Mentions) -> Iterator[tuple[Gender | None, dict[str, float]]]:
    """For each pronoun, the people of its sentence and the one before, weighted."""
    speakers = iter(mentions.turns)
    sentences = {(traits.sentence, traits.gender) for traits in mentions.traits if traits.head in nouns.PRONOUNS}
    upcoming, speaker, partner = next(speakers, None), None, None
    for index, (item, traits) in enumerate(zip(mentions.items, mentions.traits, strict=True)):
        while upcoming and upcoming.element <= item.element:
            partner = partner if speaker and speaker.name == upcoming.name else speaker
            speaker, upcoming = upcoming, next(speakers, None)
        if item.kind != "pronoun":
            continue
        people: dict[str, float] = {}
        is_outward = traits.reach == "outward" or traits.form == "objective"
        has_subject = is_outward
        is_settled = False
        for earlier in reversed(range(max(0, index - 10), index)):
            other = mentions.traits[earlier]
            if other.sentence < traits.sentence - 1 or (speaker and mentions.items[earlier].element < speaker.element):
                break
            if other.gender == traits.gender and not other.label:
                people, is_settled = {}, True  # it may merely carry on from this one
                break
            if other.label and not (is_outward and earlier == traits.agent):
                is_latest = other.role == "subject" and not has_subject
                people.setdefault(other.label, _SUBJECT if is_latest else _BYSTANDER)
            has_subject |= other.role == "subject"
        if speaker and speaker.scene == traits.scene and item.element - speaker.element <= 2 and not has_subject:
            # In "(she takes his hand)" the speaker may be either.
            is_mixed = {(traits.sentence, "female"), (traits.sentence, "male")} <= sentences
            people.setdefault(speaker.name, _SUBJECT if traits.aside and not is_mixed else _BYSTANDER)
        agent = mentions.traits[traits.agent].label if traits.agent is not None else speaker and speaker.name
        for turn in (speaker, partner):  # Those who are talking are close by.
            if turn and turn.scene == traits.scene and not is_settled and not (is_outward and turn.name == agent):
                people.setdefault(turn.name, _BYSTANDER)
        yield traits.gender, people
