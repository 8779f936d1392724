"""Cast entries for the people who never speak: those with a name, and those with only a role."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise

from castlink.cast import Person
from castlink.text.cast import gender_of_name, natural_case, split_title
from castlink.text.mentions import nouns
from castlink.text.mentions.names import Usage
from castlink.text.mentions.phrases import Phrase

# What acts this often is a character, even with no pronoun to show it.
_OFTEN = 3
# A person is the subject of many of their mentions; a place or a named sword, of few.
_LEAST_ACTIVE = 0.35
# In characters from the end of a sentence: far enough to reach the subject of the next.
_NEXT_SENTENCE = 25
# In characters: about two pages, after which "the girl" may be another.
_STRETCH = 4000


def silent_names(phrases: Sequence[Phrase], usage: Usage) -> list[Person]:
    """Names that are nobody in the cast, yet act as people do. Places, brands and sounds have capitals too."""
    uses: dict[tuple[str, ...], list[Phrase]] = defaultdict(list)
    for phrase in phrases:
        if phrase.kind == "name" and not phrase.people and len(phrase.words) <= 3:
            uses[phrase.words].append(phrase)
    holders = defaultdict(list)
    for words in uses:
        for word in words if len(words) > 1 else ():
            holders[word].append(words)
    for word, longer in holders.items():
        if len(longer) == 1 and (word,) in uses:
            uses[longer[0]] += uses.pop((word,))
    taken_up = _taken_up_by_pronoun(phrases)
    # Capitals bring a person in, but also a sword that "flies past her head": only a "she" tells them apart.
    followed = {phrase for phrase, following in pairwise(phrases) if following.form == "subjective"}
    people = []
    for found in uses.values():
        name = natural_case(" ".join(word.text for word in found[0].sentence[found[0].first : found[0].head + 1]))
        acts = [phrase for phrase in found if _acts(phrase)]
        looks_personal = gender_of_name(name) or all(split_title(name))
        pronouns = sum(1 + (phrase.capitals and phrase in followed) for phrase in acts if phrase in taken_up)
        is_active = (
            len(acts) >= max(_OFTEN, _LEAST_ACTIVE * sum(p.role != "possessor" for p in found))
            and sum(map(_is_shouted, acts)) < len(acts) / 2
        )
        articles, occurrences = usage.articles(found[0].words[-1:])
        is_somebody = (
            (looks_personal and (pronouns or len(acts) > 1 or (acts and found[0].capitals)))
            or pronouns >= max(2, len(acts) / 4)
            or is_active
        )
        if any(phrase.years for phrase in found) or (is_somebody and articles <= occurrences / 4):
            people.append(Person(name, (), gender_of_name(name)))
    return people


def doubtful_nouns(phrases: Sequence[Phrase]) -> set[str]:
    """Nouns for animals and the rarer ones for people, where nothing in the script treats them as somebody."""
    taken_up, explained = _taken_up_by_pronoun(phrases), _explained(phrases)
    nominals = [phrase for phrase in phrases if phrase.kind == "nominal"]
    shown = {phrase.noun for phrase in nominals if phrase.people or phrase in taken_up or phrase in explained}
    is_fable = sum(map(nouns.is_animal, shown)) >= _OFTEN
    shown |= {phrase.noun for phrase in nominals if _acts(phrase) and not nouns.is_animal(phrase.noun)}
    rest = {phrase.noun for phrase in nominals} - shown - nouns.PETS
    return {noun for noun in rest if not nouns.is_plainly_person(noun) and not (is_fable and nouns.is_animal(noun))}


def silent_roles(phrases: Sequence[Phrase]) -> list[Person]:
    """Give an entry to each "driver" who acts and is nobody in the cast, and label the phrases that spell it."""
    taken_up, explained = _taken_up_by_pronoun(phrases), _explained(phrases)
    uses: dict[str, list[Phrase]] = defaultdict(list)
    for phrase in phrases:
        is_own = phrase.kind == "nominal" and not phrase.label and phrase.form != "possessed"
        if is_own and phrase not in explained and phrase.noun not in nouns.VAGUE:
            uses[phrase.noun].append(phrase)
    known = {p.noun for p in phrases if p.kind == "nominal" and (p.revealed or p in explained)}
    people = []
    for noun, found in uses.items():
        acts = [phrase for phrase in found if _acts(phrase)]
        recurs = any(phrase.form == "definite" for phrase in found[1:]) or any(phrase in taken_up for phrase in acts)
        if noun in nouns.GENERIC or noun in known or found[0].people:
            # "The man" is most often somebody whom we know.
            is_somebody = recurs and any(phrase.form == "indefinite" for phrase in found)
        elif noun in nouns.KIN:
            is_somebody = len(acts) >= _OFTEN
        else:
            is_somebody = nouns.is_plainly_person(noun) or len(acts) >= _OFTEN or not taken_up.isdisjoint(acts)
        if acts and is_somebody:
            name = _role_name(noun, found)
            people.append(Person(name, (), found[0].gender))
            for phrase in _introduced(found) if noun in nouns.GENERIC else found:
                phrase.label, phrase.people = name, (*phrase.people, name)
    return people


def _introduced(phrases: list[Phrase]) -> Iterator[Phrase]:
    """Each "a girl", and each "the girl" that carries on from one."""
    end = -_STRETCH
    for phrase in phrases:
        if phrase.form == "indefinite" or phrase.span[0] - end < _STRETCH:
            end = phrase.span[1]
            yield phrase


def _role_name(noun: str, phrases: list[Phrase]) -> str:
    """The noun, after the word that mostly comes with it, if that is a noun or has capitals: "Bus Driver"."""
    before = [phrase.sentence[phrase.head - 1] for phrase in phrases if len(phrase.words) > 1]
    if before and (word := before[0]).text.isalpha() and word.tag != "CD":
        is_usual = sum(other.form == word.form for other in before) >= len(phrases) / 2
        if is_usual and (word.relation == "compound" or word.text[0].isupper()):
            return f"{word.text} {noun}".title()
    return noun.title()


def _acts(phrase: Phrase) -> bool:
    return phrase.role == "subject"


def _is_shouted(phrase: Phrase) -> bool:
    return phrase.sentence[phrase.head].text.isupper()


def _explained(phrases: Sequence[Phrase]) -> set[Phrase]:
    """Nominals that stand beside a name for the same person: "Ada, a pilot"."""
    explained: set[Phrase] = set()
    for pair in pairwise(phrases):
        if pair[0].sentence is pair[1].sentence and pair[1].same_as == pair[0].head:
            explained.update(pair if {pair[0].kind, pair[1].kind} == {"name", "nominal"} else ())
    return explained


def _taken_up_by_pronoun(phrases: Sequence[Phrase]) -> set[Phrase]:
    """Subjects whose very next mention is a "he" or a "his"."""
    return {
        phrase
        for phrase, following in pairwise(phrases)
        if _acts(phrase)
        and following.form in ("subjective", "possessive", "reflexive")
        and following.span[0] - phrase.sentence[-1].span[1] < _NEXT_SENTENCE
        and (following.form == "subjective" or following.sentence is phrase.sentence)
    }
