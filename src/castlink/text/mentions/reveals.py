"""Where the script itself says who a nominal is: "A WOMAN runs in. This is ADA"."""

from collections.abc import Iterator, Sequence

from castlink.cast import Cast
from castlink.text.mentions import nouns
from castlink.text.mentions.phrases import Phrase

# How many mentions may stand between a nominal and the sentence that names it.
_REACH = 8
_NEARBY = 400  # characters
# And how many may pass before somebody is named: some twenty pages.
_LONGEST_NAMELESS = 500
_CARRIED = 40  # mentions after it for which the noun still means that person
_UNMASKING = 50  # characters from "her" to the name
_DISGUISES = frozenset({"mask", "beard", "hood", "helmet", "disguise", "wig", "veil"})
_POINTERS = frozenset({"this", "it", "that", "he", "she"})
_JOINS = frozenset({",", "-", "--", "...", ":", "(", '"'})


def apply_reveals(phrases: Sequence[Phrase], cast: Cast) -> None:
    """Name the revealed nominal, and its earlier uses back to the one that brought the person in."""
    met: set[str | None] = set()
    for index, phrase in enumerate(phrases):
        is_new = phrase.label not in met
        met.add(phrase.label)
        person = cast.find(phrase.label or "") if phrase.kind == "name" else None
        if person is None:
            continue
        _settle(_unmasked(phrases, index), person.name)
        if phrase.same_as is not None and phrase.role != "possessor":  # "She is ADA"
            pronouns = [p for p in phrases[max(0, index - 1) : index] if p.form == "subjective"]
            _settle([p for p in pronouns if p.sentence is phrase.sentence and p.head == phrase.same_as], person.name)
        if (found := _revealed(phrases, index)) is None:
            continue
        nominal = phrases[found]
        if nominal.gender and person.gender and nominal.gender != person.gender:
            continue
        _settle(_same_person(phrases, found, was_nameless=is_new and bool(nominal.gender)), person.name)
        for later in _carrying_on(phrases, found):
            later.label, later.people = person.name, (person.name,)


def _settle(phrases: Sequence[Phrase], name: str) -> None:
    for phrase in phrases:
        phrase.label, phrase.people, phrase.revealed = name, (name,), True


def _revealed(phrases: Sequence[Phrase], index: int) -> int | None:
    name, before = phrases[index], phrases[index - 1]
    sentence = name.sentence
    for after in phrases[index + 1 : index + 2]:  # "Ada, a pilot"
        is_listed = any(word.tag == "CC" for word in sentence[after.head + 1 : after.head + 3])
        is_beside = after.sentence is sentence and after.same_as == name.head
        if is_beside and (after.form == "indefinite" or (after.form == "definite" and not is_listed)):
            return index + 1
    if index and before.kind == "nominal" and before.sentence is sentence and name.role != "possessor":
        joined = all(word.form in _JOINS for word in sentence[before.head + 1 : name.first])
        # In "Ben pays the driver, Ada waits" the comma parts two clauses.
        is_apart = (
            name.role == "subject"
            and (before.form != "possessed" or before.role != "other")
            and before.head + 1 < name.first
            and not any(word.form == "," for word in sentence[name.head + 1 : name.head + 2])
        )
        in_list = any(word.tag == "CC" for word in sentence[name.head + 1 : name.head + 3]) and not name.capitals
        if joined and not is_apart and not in_list and before.noun != "one":
            return index - 1
    if sentence[name.head].relation == "attr":  # "The woman is ADA"
        for at in range(max(0, index - _REACH), index):
            if phrases[at].sentence is sentence and phrases[at].head == name.same_as and phrases[at].kind == "nominal":
                return at
    if name.same_as is not None and sentence[name.same_as].form in _POINTERS:
        recent = [
            at
            for at in range(max(0, index - _REACH), index)
            if phrases[at].kind == "nominal"
            and (phrases[at].form != "possessed" or at == index - 1)
            and name.span[0] - phrases[at].span[1] < _NEARBY
        ]
        if recent:
            if recent[-1] == index - 1 and before.noun in nouns.KIN:
                return index - 1
            likeliest = max(
                recent, key=lambda at: (phrases[at].form == "indefinite", phrases[at].role == "subject", at)
            )
            return max(at for at in recent if phrases[at].noun == phrases[likeliest].noun)
    return None


def _unmasked(phrases: Sequence[Phrase], index: int) -> list[Phrase]:
    """In "Shadow lifts her veil, revealing ADA", the mentions of Shadow up to there."""
    if index < 2 or phrases[index].span[0] - phrases[index - 1].span[1] > _UNMASKING:
        return []
    wearer, pronoun = phrases[index - 2 : index]
    following = {word.form.lower() for word in pronoun.sentence[pronoun.head + 1 :]}
    if wearer.kind == "pronoun" or wearer.sentence is not pronoun.sentence or pronoun.form != "possessive":
        return []
    if not (following & _DISGUISES and following & {"reveal", "reveals", "revealing"}):
        return []
    return [phrase for phrase in phrases[max(0, index - _CARRIED) : index] if phrase.words == wearer.words]


def _carrying_on(phrases: Sequence[Phrase], index: int) -> Iterator[Phrase]:
    """After "Ada, a pilot", each "the pilot" until another comes in."""
    noun = phrases[index].noun
    for phrase in phrases[index + 1 : index + _CARRIED] if noun not in nouns.GENERIC | nouns.KIN else ():
        if phrase.noun == noun and phrase.form == "indefinite":
            return
        if phrase.noun == noun and phrase.form == "definite" and not phrase.label:
            yield phrase


def _same_person(phrases: Sequence[Phrase], index: int, *, was_nameless: bool) -> list[Phrase]:
    """Without an "a woman" to go back to, other uses of the noun may be of anybody."""
    last, reach = phrases[index], _LONGEST_NAMELESS if was_nameless else _REACH
    if last.noun in nouns.KIN and was_nameless:  # A story has one "the mother" at a time.
        earlier = phrases[max(0, index - reach) : index]
        return [last, *(p for p in earlier if p.noun == last.noun and p.form != "possessed" and not p.revealed)]
    if last.form == "possessed":
        return [last]
    uses = []
    for at in range(index, max(-1, index - reach), -1):
        phrase = phrases[at]
        if phrase.noun == last.noun and phrase.form != "possessed":
            # "The bearded man", if the cast has one, is not just any "man".
            if phrase.revealed or (phrase.label and len(phrase.words) > 1 and phrase.label != last.label):
                break
            uses.append(phrase)
            if phrase.form == "indefinite":
                return uses
    return [last]
