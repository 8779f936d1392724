"""The subject of a finite verb."""

from castlink.text.frames import vocabulary as v
from castlink.text.frames.phrases import Phrase
from castlink.text.frames.reading import Clause, Reading
from castlink.text.frames.tokens import JOINS, Token

_SUPPOSING = v.words("if unless whether though like")


def attach_finite(reading: Reading, clause: Clause, place: int) -> None:
    tokens = reading.tokens
    before = tokens.at(place)
    if before.kind == "relative":
        earlier = [phrase for phrase in reading.phrases if phrase.last < place]
        clause.subjects = [reading.named(phrase) for phrase in earlier[-1:]]
        clause.subordinate = True
        return
    if inverted := _inverted_subject(reading, clause, place):
        clause.subjects = [inverted, *reading.following_partners(inverted, len(tokens))]
        return
    subject = None if before.kind == "conjunction" else _subject(reading, clause, place)
    if subject:
        clause.subjects = [reading.named(phrase) for phrase in reading.with_partners(subject, clause)]
        opener = tokens.before(clause.subjects[0].first)
        last = reading.clauses[-1] if reading.clauses else None
        word = tokens.at(opener)
        clause.subordinate = word.kind in ("subordinator", "relative", "noun") or word.word in v.CONNECTIVES
        is_thought = last and last.verb >= opener - 1 and word.kind != "comma" and word.kind != "conjunction"
        if word.word in _SUPPOSING or (last and is_thought and tokens[last.verb].lemma in v.MENTAL):
            clause.supposed = word.word != "though" or tokens.at(opener - 1).word == "as"
            clause.happens = not clause.supposed
    elif partner := _partner(reading, clause, before):
        clause.subjects, clause.subordinate = partner.subjects, partner.subordinate
        if tokens[clause.first].inflection == "base" and before.word != "but":
            clause.happens = partner.happens or (partner.finite and partner.first == partner.verb)
            clause.finite = partner.finite


def _inverted_subject(reading: Reading, clause: Clause, place: int) -> Phrase | None:
    """The "Ben" of "At the bar sits Ben"."""
    tokens = reading.tokens
    if tokens[clause.verb].lemma not in ("sit", "stand", "lie", "hang", "come", "walk", "step", "rise", "loom"):
        return None
    is_fronted = not reading.clauses and not any(reading.is_free(p) for p in reading.phrases if p.last <= place)
    is_fronted &= place >= 0 and tokens[0].kind in ("preposition", "particle", "adverb")
    if is_fronted or tokens.at(clause.first - 1).word in ("there", "here"):
        return reading.starting.get(clause.verb + 1)
    return None


def _subject(reading: Reading, clause: Clause, place: int) -> Phrase | None:
    """The phrase just before the verb, or else the one that opens its clause and has no verb yet."""
    tokens, nearest = reading.tokens, reading.ending.get(place)
    if nearest and nearest.word in ("he", "she", "they", "we"):
        return nearest
    if nearest and not reading.is_free(nearest) and reading.clauses and tokens[clause.first - 1].word == "then":
        return None
    if nearest and nearest.word in v.ADVERBIAL_NOUNS and any(other.finite for other in reading.clauses):
        return nearest if tokens.at(nearest.first - 1).kind in JOINS | {"subordinator"} else None
    if nearest and reading.is_free(nearest) and not _is_listed(reading, nearest, clause):
        return nearest
    taken = {phrase for other in reading.clauses if other.finite for phrase in other.subjects}
    floor = max((other.verb for other in reading.clauses if other.finite and not other.subordinate), default=-1)
    waiting = [
        phrase
        for phrase in reading.phrases
        if floor < phrase.first and phrase.last <= place and reading.is_free(phrase)
        if phrase not in taken or _has_relative(reading, phrase)
    ]
    if floor >= 0:  # After a verb, only a phrase that follows a joining word can open a new clause.
        waiting = [phrase for phrase in waiting if reading.opens_clause(phrase)]
        if not nearest:
            waiting = [phrase for phrase in waiting if tokens.at(phrase.first - 1).kind != "comma"]
            waiting = [phrase for phrase in waiting if tokens.at(phrase.last + 1).kind == "comma"][-1:]
            waiting = [phrase for phrase in waiting if tokens[phrase.last].kind == "name"]
    if tokens.at(place).kind == "break" and floor >= 0:
        return None
    breaks = [index for index in range(place) if tokens[index].kind in ("break", "subordinator")]
    recent = [phrase for phrase in waiting if phrase.first > max(breaks, default=-1)]
    candidates = recent if recent and nearest else waiting
    candidates = [phrase for phrase in candidates if phrase.word not in v.ADVERBIAL_NOUNS]
    if nearest:
        since_comma = [p for p in candidates if all(t.kind != "comma" for t in tokens[p.last : place])]
        return (since_comma or candidates or [nearest])[0]
    return candidates[0] if candidates else None


def _has_relative(reading: Reading, phrase: Phrase) -> bool:
    own = [other for other in reading.clauses if phrase in other.subjects and other.finite]
    return all(reading.tokens.at(reading.tokens.before(other.first)).kind == "relative" for other in own)


def _is_listed(reading: Reading, phrase: Phrase, clause: Clause) -> bool:
    """The "tie" of "A man in a suit and tie enters"."""
    joined = reading.tokens.at(phrase.first - 1).kind == "conjunction" and phrase.first - 2 in reading.ending
    is_person = reading.tokens[phrase.last].kind == "name" and reading.tokens.at(phrase.first - 2).kind == "noun"
    is_person &= joined and reading.is_free(reading.ending[phrase.first - 2])
    return joined and not is_person and not reading.clauses and reading.tokens[clause.first].inflection == "s"


def _partner(reading: Reading, clause: Clause, before: Token) -> Clause | None:
    """The earlier verb with which this one shares its subject."""
    tokens = reading.tokens
    inflection = tokens[clause.first].inflection
    if inflection == "base":
        alike = [other for other in reading.clauses if tokens[other.verb].inflection == "base"]
        if alike and (alike[-1].finite or before.kind == "conjunction"):
            return alike[-1]
    finite = [other for other in reading.clauses if other.finite]
    if inflection == "s":
        finite = [other for other in finite if tokens[other.first].inflection not in ("base", "ed")] or finite
    main = [other for other in finite if not other.subordinate]
    closed = finite and any(token.kind == "comma" for token in tokens[finite[-1].verb : clause.first])
    return next(reversed(main if main and closed else finite or reading.clauses), None)
