"""From a script to its mentions."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace

from castlink.cast import Cast
from castlink.mentions import Mentions, Traits, Turn
from castlink.models import Models
from castlink.script import Element, Mention, Script
from castlink.text.cast import vocabulary
from castlink.text.mentions import nouns
from castlink.text.mentions.extras import doubtful_nouns, silent_names, silent_roles
from castlink.text.mentions.genders import infer_genders
from castlink.text.mentions.names import Names, spelling_of
from castlink.text.mentions.phrases import Phrase, find_phrases
from castlink.text.mentions.reach import reach_of
from castlink.text.mentions.reveals import apply_reveals
from castlink.text.parsing import Parser

_DESCRIPTIVE = ("description", "heading", "parenthetical")


def find_mentions(script: Script, models: Models, *, scenes: Collection[int] | None = None) -> Mentions:
    """Every name, pronoun and nominal that stands for one person, in all of the script or in `scenes`."""
    return mentions_by(Parser(), script, scenes)


def mentions_by(parser: Parser, script: Script, scenes: Collection[int] | None = None) -> Mentions:
    elements = {i: element for i, element in enumerate(script.elements) if scenes is None or element.scene in scenes}
    prose = {index: element for index, element in elements.items() if element.type in _DESCRIPTIVE}
    names = Names(script.cast, " ".join(element.text for element in prose.values()))
    passages = parser.parse(script.text, [element.span for element in prose.values()], names.spellings)
    sentences = [sentence for passage in passages for sentence in passage]
    homes = [index for index, passage in zip(prose, passages, strict=True) for _ in passage]

    names.learn_full_names(sentences)
    strangers = silent_names(
        [phrase for sentence in sentences for phrase in find_phrases(sentence, names)], names.usage
    )
    for person in strangers:
        names.add(spelling_of(person.name), person.name)
    found = [
        [phrase for phrase in find_phrases(sentence, names) if _is_mention(phrase, prose[home])]
        for sentence, home in zip(sentences, homes, strict=True)
    ]
    doubtful = doubtful_nouns([phrase for phrases in found for phrase in phrases])
    found = [[p for p in phrases if p.kind != "nominal" or p.noun not in doubtful] for phrases in found]
    kept = [phrase for phrases in found for phrase in phrases]
    people = {person.name: person for person in script.cast}
    people |= {person.name: person for person in strangers if person.name not in people}
    apply_reveals(kept, Cast(tuple(people.values())))
    people |= {person.name: person for person in silent_roles(kept) if person.name not in people}

    speakers: dict[int, set[str]] = defaultdict(set)
    for element in elements.values():
        speakers[element.scene].update(element.speakers)
    for phrases, home in zip(found, homes, strict=True):
        _prefer_namesakes(phrases, speakers[prose[home].scene])

    items: list[Mention] = []
    traits: list[Traits] = []
    for number, (phrases, home) in enumerate(zip(found, homes, strict=True)):
        traits += _traits(phrases, prose[home], number, len(items))
        items += (_mention(phrase, home, script.text) for phrase in phrases)
    turns = (
        Turn(index, element.scene, name, element.off_screen)
        for index, element in elements.items()
        if element.type == "speaker"
        for name in element.speakers
    )
    mentions = Mentions(
        Cast(tuple(people.values())), tuple(items), tuple(traits), tuple(turns), {"parser": parser.name}
    )
    return replace(mentions, cast=infer_genders(mentions))


def _is_mention(phrase: Phrase, element: Element) -> bool:
    if phrase.kind == "name":
        # "The Byron estate" is not Byron.
        word = phrase.sentence[phrase.head]
        has_article = any(before.tag == "DT" for before in phrase.sentence[max(0, phrase.first - 1) : phrase.first])
        return bool(phrase.people) and not (word.relation == "compound" and (has_article or element.type == "heading"))
    # The guard of "INT. GUARD'S HUT" need not be there.
    return element.type != "heading" or not element.text.isupper() or phrase.label is not None


def _is_settled(phrase: Phrase) -> bool:
    """Whether the words alone say who this is. "The judge" does where there is one judge; "the man" never does."""
    if phrase.kind == "name" or phrase.revealed:
        return len(phrase.people) == 1
    is_specific = phrase.noun not in nouns.GENERIC | nouns.KIN and phrase.form == "definite"
    return is_specific and phrase.same_as is None and (len(phrase.people) == 1 or len(phrase.words) > 1)


def _prefer_namesakes(found: Sequence[Phrase], speakers: Collection[str]) -> None:
    """Where Young Ada speaks and Ada does not, "Ada" is Young Ada."""
    for phrase in found:
        if phrase.kind == "name" and phrase.label not in speakers:
            namesakes = [name for name in speakers if spelling_of(name)[1:] == phrase.words]
            if len(namesakes) == 1 and spelling_of(namesakes[0])[0] in vocabulary.QUALIFIERS:
                phrase.label, phrase.people = namesakes[0], (namesakes[0],)


def _mention(phrase: Phrase, element: int, text: str) -> Mention:
    begin, end = phrase.span
    name = phrase.label if _is_settled(phrase) else None
    return Mention((begin, end), text[begin:end], phrase.kind, element, phrase.role == "subject", name)


def _traits(phrases: Sequence[Phrase], element: Element, sentence: int, offset: int) -> Iterator[Traits]:
    """`offset` is the index of the sentence's first mention."""
    at: dict[int | None, int] = {phrase.head: offset + index for index, phrase in enumerate(phrases)}
    for phrase in phrases:
        head, agent = phrase.words[-1], phrase.agent
        yield Traits(
            form=phrase.form,
            role=phrase.role,
            head=head,
            modifiers=phrase.words[:-1],
            scene=element.scene,
            sentence=sentence,
            clause=-1 if agent is None else agent,
            gender=phrase.gender,
            plural=phrase.plural,
            animal=phrase.kind == "nominal" and nouns.is_animal(head),
            generic=head in nouns.GENERIC,
            capitals=phrase.capitals,
            subordinate=phrase.subordinate,
            aside=element.type == "parenthetical",
            owns_subject=phrase.owns_subject,
            preposition=phrase.preposition,
            reach=reach_of(phrase),
            agent=None if agent == phrase.head else at.get(agent),
            agentless=agent is None,
            owner=at.get(phrase.owner),
            same_as=at.get(phrase.same_as),
            label=phrase.label,
            fits=phrase.people,
        )
