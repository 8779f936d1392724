"""What follows a verb: its particle, its object, and the agent of a passive."""

from castlink.text.frames import vocabulary as v
from castlink.text.frames.inflection import IRREGULAR
from castlink.text.frames.phrases import Phrase
from castlink.text.frames.reading import Clause, Reading

_PATHS = v.words("through along across past behind by about inside outside around round over in on")
_DIRECTIONS = v.words("to into onto toward towards from against")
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
    if lemma == "let" and tokens.at(place).word == "go":
        clause.particle, place = "go", place + 1
    elif tokens.at(place).word in ("open", "shut") or _is_particle(reading, place, lemma):
        clause.particle, place = tokens[place].word, place + 1
    phrase = reading.starting.get(place)
    if clause.particle == "open" and not phrase:  # In "throws open Ada's door", it has passed for an adjective.
        phrase = reading.starting.get(place - 1)
    if phrase and phrase not in clause.subjects and _is_direct_object(reading, phrase, lemma, following):
        second = reading.starting.get(phrase.last + 1)
        is_given = (
            second and lemma in v.TWO_OBJECTS and not (following and following.finite and second in following.subjects)
        )
        if second and is_given and _is_direct_object(reading, second, lemma, following):
            phrase = second
        clause.object = phrase
        if not clause.particle and _is_late_particle(reading, phrase.last + 1):
            clause.particle = tokens[phrase.last + 1].word
        return
    if gap := _fronted_object(reading, clause):
        clause.object = gap
        return
    while tokens.at(place).kind in ("adverb", "particle") and place + 1 not in reading.starting:
        place += 1
    target = reading.starting.get(place + 1)
    if target and tokens.at(place).kind in ("preposition", "particle") and tokens[place].word not in v.CONNECTIVES:
        clause.object, clause.preposition = target, tokens[place].word


def share_object(reading: Reading, clause: Clause, following: Clause) -> None:
    """ "Slams and locks it" slams it."""
    tokens = reading.tokens
    is_paired = following.first == clause.verb + 2 and tokens[clause.verb + 1].word == "and"
    if is_paired and tokens[clause.verb].lemma in v.TRANSITIVE and not (clause.passive or following.preposition):
        clause.object = following.object


def _fronted_object(reading: Reading, clause: Clause) -> Phrase | None:
    """The "cup" of "the cup she is holding"."""
    tokens = reading.tokens
    if not (clause.finite and clause.subjects) or tokens[clause.verb].lemma in v.GOING | v.MOVING:
        return None
    subject = clause.subjects[0]
    place = subject.first - 1 - (tokens.at(subject.first - 1).word in ("that", "which", "whom"))
    thing = reading.ending.get(place)
    is_stranded = tokens.at(clause.end - 1).kind in ("preposition", "particle") and clause.end - 1 > clause.verb
    is_inner = any(other.verb < place for other in reading.clauses) and tokens.before(clause.first) == subject.last
    is_thing = thing and tokens[thing.last].kind == "noun" and thing.word not in v.ADVERBIAL_NOUNS | {"way", "place"}
    return thing if is_inner and is_thing and not is_stranded and tokens[subject.last].kind != "noun" else None


def _complete_passive(reading: Reading, clause: Clause, place: int) -> None:
    tokens = reading.tokens
    if tokens.at(place).kind == "particle" and tokens[place].word != "by" and place + 1 not in reading.starting:
        clause.particle = tokens[place].word
    by = next((index for index in range(place, clause.end) if tokens[index].word == "by"), None)
    if by is not None and (agent := reading.starting.get(by + 1)):
        clause.agents = [agent, *reading.following_partners(agent, len(tokens))]
    is_filled = tokens.at(place).word == "with" and tokens[clause.verb].lemma not in ("hit", "strike", "shoot")
    is_state = tokens[clause.verb].lemma in v.STATE_PARTICIPLES or is_filled
    # "Is tired" says how someone is, where "is thrown out" and "gets tired" tell what happens.
    is_moved = tokens.at(place).kind == "particle" or tokens.at(place).word in _DIRECTIONS
    is_vigorous = tokens[clause.verb].lemma in v.SCRIPT_VERBS or tokens[clause.verb].lemma in IRREGULAR
    is_state |= not (is_moved or is_vigorous or clause.agents or tokens[clause.first].lemma == "get")
    is_state |= tokens[clause.first].word == "'s" and not clause.agents  # It may stand for "has".
    is_state &= tokens[clause.verb - 1].word != "being"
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
    is_path |= token.word in ("up", "down") and phrase.word in _PATH_OBJECTS - {"window", "door"}
    return not is_path


def _is_late_particle(reading: Reading, place: int) -> bool:
    token, after = reading.tokens.at(place), reading.tokens.at(place + 1)
    is_pair = after.word == "and" and reading.tokens.at(place + 2).kind == "particle"  # "up and down"
    return (
        token.kind == "particle"
        and place + 1 not in reading.starting
        and after.word not in ("of", "such")
        and not is_pair
    )


def _is_direct_object(reading: Reading, phrase: Phrase, lemma: str, following: Clause | None) -> bool:
    is_measure = phrase.word in v.ADVERBIAL_NOUNS and reading.tokens[phrase.first].word not in ("the", "his", "her")
    is_distance = lemma in v.GOING and reading.tokens.at(phrase.last + 1).word in ("away", "behind", "ahead")
    if (
        (lemma in v.NO_OBJECT and phrase.word not in v.OBJECT_PRONOUNS)
        or is_measure
        or (is_distance and reading.tokens[phrase.last].kind == "noun")
    ):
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
