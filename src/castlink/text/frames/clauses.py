"""A sentence's verbs with their auxiliaries, and whether the sentence says that each happens."""

from itertools import pairwise

from castlink.text.frames import vocabulary as v
from castlink.text.frames.complements import complete, share_object
from castlink.text.frames.participles import attach_participle
from castlink.text.frames.reading import Clause, Reading
from castlink.text.frames.subjects import attach_finite
from castlink.text.frames.tokens import Token, Tokens

_AUXILIARIES = frozenset({"be", "have", "modal"})


def find_clauses(tokens: Tokens) -> list[Clause]:
    reading = Reading(tokens)
    for clause in _verb_groups(reading):
        _attach(reading, clause)
        reading.clauses.append(clause)
    for clause, following in zip(reading.clauses, [*reading.clauses[1:], None], strict=False):
        if not clause.subjects and not clause.finite:  # "Smiling, she leaves."
            main = (other for other in reading.clauses if other.finite and not other.subordinate)
            clause.subjects = next((other.subjects for other in main if other.verb > clause.verb), [])
        complete(reading, clause, following)
    for clause, following in pairwise(reading.clauses):
        share_object(reading, clause, following)
    return reading.clauses


def _verb_groups(reading: Reading) -> list[Clause]:
    tokens, groups, index = reading.tokens, [], 0
    while index < len(tokens):
        if tokens[index].kind == "verb" or tokens[index].kind in _AUXILIARIES:
            first = index
            while _helps(tokens[index], tokens.at(following := _next_in_group(reading, index))):
                index = following
            groups.append(Clause(first, index))
        index += 1
    return groups


def _next_in_group(reading: Reading, index: int) -> int:
    index = reading.tokens.after(index)
    return reading.tokens.after(index) if reading.tokens.at(index).word in ("all", "both") else index


def _helps(token: Token, following: Token) -> bool:
    if token.kind in _AUXILIARIES:
        return following.kind in ("verb", "be", "have")
    return token.lemma == "get" and following.kind == "verb" and following.inflection == "ed"


def _attach(reading: Reading, clause: Clause) -> None:
    tokens = reading.tokens
    opener, place = tokens[clause.first], tokens.before(clause.first)
    before, last = tokens.at(place), reading.clauses[-1] if reading.clauses else None
    is_past = opener.inflection == "ed" and _is_past_tense(reading, clause, before)
    clause.finite = (opener.finite or is_past) and before.word != "to"
    if before.word == "to" and opener.inflection != "ing":
        _attach_governed(reading, clause, last, tokens.before(place))
    elif last and last.verb == place and not opener.finite:
        _attach_governed(reading, clause, last, place)
    elif clause.finite:
        attach_finite(reading, clause, place)
    else:
        attach_participle(reading, clause, place)
    _judge(reading, clause, is_past)
    if last and not last.happens and not last.finite and opener.inflection == "base" and before.word != "to":
        # "Tries to stop her, push her away" and "to help him walk" go on with what is only intended.
        clause.happens &= before.kind != "comma" and tokens[last.verb].lemma not in v.ENABLING - {"see", "watch"}


def _is_past_tense(reading: Reading, clause: Clause, before: Token) -> bool:
    takes_object = reading.tokens.at(clause.verb + 1).kind in ("determiner", "pronoun")
    return before.word in ("he", "she", "they", "who") or (before.kind == "name" and takes_object)


def _attach_governed(reading: Reading, clause: Clause, governor: Clause | None, place: int) -> None:
    """ "Begins to run" runs, "tries to run" does not, and "turns to see" sees."""
    clause.happens = False
    if governor is None:
        return
    above, verb = reading.tokens[governor.verb], reading.tokens[clause.verb]
    clause.subjects = governor.subjects
    asserted = governor.happens
    if above.lemma in v.ASPECTUAL and governor.verb == place:
        clause.happens, governor.happens, clause.finite = asserted, False, False
    elif verb.inflection == "ing":
        clause.happens = asserted and above.lemma not in v.CEASING | v.MENTAL
    elif above.word == "going" and governor.verb == place:
        governor.happens = False
    elif verb.lemma in ("see", "find", "face", "look") and above.lemma in v.GOING | {
        "turn",
        "spin",
        "whirl",
        "open",
    }:
        is_near = verb.lemma != "look" or clause.verb - governor.verb <= 4
        clause.happens = asserted and is_near and reading.tokens.at(clause.verb + 1).kind != "subordinator"


def _judge(reading: Reading, clause: Clause, is_past: bool) -> None:
    tokens = reading.tokens
    group = tokens[tokens.before(clause.first) + 1 : clause.verb]
    verb, kinds = tokens[clause.verb], {token.kind for token in group}
    if "modal" in kinds or any(token.word in v.NEGATIONS for token in group):
        clause.happens = False
    for subject in clause.subjects:
        if subject.word in v.NOBODY or tokens[subject.first].word in ("no", "neither"):
            clause.happens = False
    if (
        is_past
        and clause.subordinate
        and any(other.finite and tokens[other.first].inflection != "ed" for other in reading.clauses)
    ):
        clause.happens = False  # "takes the key that he hid"
    is_participle = bool(kinds - {"adverb"}) or verb.inflection == "ed"
    if verb.kind == "verb" and verb.inflection != "ing" and is_participle and not is_past:
        clause.passive = "modal" not in kinds
        if "have" in kinds or any(token.word == "been" for token in group):
            clause.happens = False  # It happened earlier.
