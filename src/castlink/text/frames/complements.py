"""What follows a verb: its particle, its object, and the agent of a passive."""

from castlink.text.frames import vocabulary as v
from castlink.text.frames.phrases import Phrase
from castlink.text.frames.reading import Clause, Reading

_PATHS = v.words("through along across past behind by about inside outside around round over in on")
_TAKE_ON = v.words("put turn switch flip pull try slip throw click snap flick strap")
_TAKE_IN = v.words("take breathe plug bring suck drink pull toss throw")
_TAKE_OVER = v.words("knock hand turn flip take tip pull push kick")
_PATH_OBJECTS = v.words(
    "street road hall hallway corridor stairs steps staircase hill aisle path alley ramp window door"
)


def complete(reading: Reading, clause: Clause, following: Clause | None) -> None:
    """Find the particle and the object, and where the clause ends."""
    tokens, lemma = reading.tokens, reading.tokens[clause.verb].lemma
    clause.end = _end(reading, clause, following)
    place = tokens.after(clause.verb)
    if clause.passive:
        _complete_passive(reading, clause, place)
        return
    if _is_particle(reading, place, lemma):
        clause.particle, place = tokens[place].word, place + 1
    elif tokens.at(place).word in ("open", "shut") and place + 1 in reading.starting:
        place += 1
    phrase = reading.starting.get(place)
    if phrase and phrase not in clause.subjects and _is_direct_object(reading, phrase, lemma, following):
        second = reading.starting.get(phrase.last + 1)
        if second and lemma in v.TWO_OBJECTS and _is_direct_object(reading, second, lemma, following):
            phrase = second
        clause.object = phrase
        if not clause.particle and _is_late_particle(reading, phrase.last + 1):
            clause.particle = tokens[phrase.last + 1].word
        return
    while tokens.at(place).kind in ("adverb", "particle") and place + 1 not in reading.starting:
        place += 1
    target = reading.starting.get(place + 1)
    if target and tokens.at(place).kind in ("preposition", "particle") and tokens[place].word not in v.CONNECTIVES:
        clause.object, clause.preposition = target, tokens[place].word


def _complete_passive(reading: Reading, clause: Clause, place: int) -> None:
    tokens = reading.tokens
    if tokens.at(place).kind == "particle" and tokens[place].word != "by" and place + 1 not in reading.starting:
        clause.particle = tokens[place].word
    by = next((index for index in range(place, clause.end) if tokens[index].word == "by"), None)
    if by is not None and (agent := reading.starting.get(by + 1)):
        clause.agents = [agent, *reading.following_partners(agent, len(tokens))]
    is_state = tokens[clause.verb].lemma in v.STATE_PARTICIPLES and tokens[clause.verb - 1].word != "being"
    is_bare = clause.first == clause.verb
    if is_state or (is_bare and not clause.agents):
        clause.happens = False


def _is_particle(reading: Reading, place: int, lemma: str) -> bool:
    token = reading.tokens.at(place)
    if token.kind != "particle" or reading.tokens.at(place + 1).word in ("top", "front"):
        return False
    phrase = reading.starting.get(place + 1)
    if not phrase or phrase.word in v.ADVERBIAL_NOUNS:
        return True
    if token.word in _PATHS:
        return lemma in {"on": _TAKE_ON, "in": _TAKE_IN, "over": _TAKE_OVER}.get(token.word, ())
    if reading.tokens[phrase.first].kind == "pronoun" and phrase.word in v.OBJECT_PRONOUNS | {"it"}:
        return False
    is_path = lemma in v.GOING or (lemma in v.MOVING and (phrase.word in _PATH_OBJECTS or lemma != "turn"))
    return not is_path


def _is_late_particle(reading: Reading, place: int) -> bool:
    token, after = reading.tokens.at(place), reading.tokens.at(place + 1)
    return token.kind == "particle" and place + 1 not in reading.starting and after.word != "of"


def _is_direct_object(reading: Reading, phrase: Phrase, lemma: str, following: Clause | None) -> bool:
    is_measure = phrase.word in v.ADVERBIAL_NOUNS and reading.tokens[phrase.first].word not in ("the", "his", "her")
    is_distance = lemma in v.GOING and reading.tokens.at(phrase.last + 1).word in ("away", "behind", "ahead")
    if lemma in v.NO_OBJECT or is_measure or (is_distance and reading.tokens[phrase.last].kind == "noun"):
        return False
    if phrase.word == "way" and reading.tokens[phrase.first].word not in ("his", "her", "their", "its"):
        return False
    if following and phrase in following.subjects and following.finite and not following.subordinate:
        return reading.tokens[following.first].inflection == "base" and lemma in v.ENABLING
    return True


def _end(reading: Reading, clause: Clause, following: Clause | None) -> int:
    limit = following.first if following else len(reading.tokens)
    for index in range(clause.verb + 1, limit):
        token = reading.tokens[index]
        starts_next = following and following.finite and following.subjects and following.subjects[0].first == index
        if token.kind in ("break", "subordinator", "relative") or token.word == "as":
            return index
        if starts_next and index > clause.verb + 1 and following and not following.subordinate:
            return index
    return limit
