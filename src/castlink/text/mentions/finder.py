"""From a script to its mentions."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import chain

from castlink.cast import Cast
from castlink.mentions import Mentions, Traits, Turn
from castlink.script import Element, Mention, Script
from castlink.text.cast import vocabulary
from castlink.text.mentions import nouns
from castlink.text.mentions.extras import doubtful_nouns, silent_names, silent_roles
from castlink.text.mentions.genders import infer_genders
from castlink.text.mentions.handovers import hand_over, join_ages
from castlink.text.mentions.names import Names, spelling_of
from castlink.text.mentions.phrases import Phrase, find_phrases
from castlink.text.mentions.reach import reach_of
from castlink.text.mentions.reveals import apply_reveals
from castlink.text.mentions.setting import setting_of, setting_of_turn
from castlink.text.parsing import Sentence, parse

_DESCRIPTIVE = ("description", "heading", "parenthetical")


def find_mentions(script: Script, *, scenes: Collection[int] | None = None, ages_apart: bool = False) -> Mentions:
    """Every name, pronoun and nominal that stands for one person, in all of the script or in `scenes`.

    Young Ada is Ada, unless `ages_apart`: in a video she has a face of her own.
    """
    elements = {i: element for i, element in enumerate(script.elements) if scenes is None or element.scene in scenes}
    prose = {index: element for index, element in elements.items() if element.type in _DESCRIPTIVE}
    names = Names(script.cast, " ".join(element.text for element in prose.values()))
    passages = parse(script.text, [element.span for element in prose.values()], names.spellings)
    sentences = [sentence for passage in passages for sentence in passage]
    homes = [index for index, passage in zip(prose, passages, strict=True) for _ in passage]
    found, cast = _find_people(sentences, [prose[home] for home in homes], names, script.cast)

    turns = tuple(
        Turn(index, element.scene, name, element.off_screen, setting_of_turn(script.elements, index))
        for index, element in elements.items()
        if element.type == "speaker"
        for name in element.speakers
    )
    speakers: dict[int, set[str]] = defaultdict(set)
    for turn in turns:
        speakers[turn.scene].add(turn.name)
    items: list[Mention] = []
    traits: list[Traits] = []
    for number, (phrases, home) in enumerate(zip(found, homes, strict=True)):
        _prefer_namesakes(phrases, speakers[prose[home].scene])
        traits += _traits(phrases, prose[home], number, len(items))
        items += (_mention(phrase, home, script.text) for phrase in phrases)
    mentions = Mentions(cast, tuple(items), tuple(traits), turns, {"parser": "rules on TextBlob's lexicon"})
    mentions = mentions if ages_apart else join_ages(mentions)
    return hand_over(replace(mentions, cast=infer_genders(mentions)), script.cast)


def _find_people(
    sentences: Sequence[Sentence], elements: Sequence[Element], names: Names, speakers: Cast
) -> tuple[list[list[Phrase]], Cast]:
    """The mentions of each sentence, and the cast with those who never speak."""
    names.learn_full_names(sentences)
    people = {person.name: person for person in speakers}
    for person in silent_names([p for sentence in sentences for p in find_phrases(sentence, names)], names.usage):
        people.setdefault(person.name, person)
        names.add(spelling_of(person.name), person.name)
    found = [
        [phrase for phrase in find_phrases(sentence, names) if _is_mention(phrase, element)]
        for sentence, element in zip(sentences, elements, strict=True)
    ]
    doubtful = doubtful_nouns(list(chain.from_iterable(found)))
    found = [[p for p in phrases if p.kind != "nominal" or p.noun not in doubtful] for phrases in found]
    kept = list(chain.from_iterable(found))
    apply_reveals(kept, Cast(tuple(people.values())))
    for person in silent_roles(kept):
        people.setdefault(person.name, person)
    return found, Cast(tuple(people.values()))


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
    # The one who acts in "Ben's eyes follow him" is Ben.
    actors = {phrase.sentence[phrase.head].head: at[phrase.head] for phrase in phrases if phrase.owns_subject} | at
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
            age=phrase.age,
            kin=nouns.RELATIONS.get(head) if phrase.form == "possessed" else None,
            plural=phrase.plural,
            animal=phrase.kind == "nominal" and nouns.is_animal(head),
            generic=head in nouns.GENERIC,
            subordinate=phrase.subordinate,
            aside=element.type == "parenthetical",
            owns_subject=phrase.owns_subject,
            reach=reach_of(phrase),
            setting=setting_of(phrase, element),
            agent=None if agent == phrase.same_as or actors.get(agent) == at[phrase.head] else actors.get(agent),
            agentless=agent is None,
            owner=at.get(phrase.owner),
            same_as=at.get(phrase.same_as),
            label=phrase.label,
            fits=phrase.people,
        )
