"""Who does what a participle tells: "sees Ben running", "leaves, smiling"."""

from castlink.text.frames import vocabulary as v
from castlink.text.frames.phrases import Phrase
from castlink.text.frames.reading import Clause, Reading
from castlink.text.frames.tokens import JOINS


def attach_participle(reading: Reading, clause: Clause, place: int) -> None:
    tokens = reading.tokens
    before, nearest = tokens.at(place), reading.ending.get(place)
    last = reading.clauses[-1] if reading.clauses else None
    only_places = tokens[clause.verb].lemma in v.PLACING and tokens.at(clause.verb + 1).kind not in ("name", "pronoun")
    if nearest and ((only_places and before.kind == "noun") or tokens.at(nearest.first - 1).word == "like"):
        clause.subjects, clause.happens = [nearest], False
    elif nearest and _takes_participle(reading, nearest, last):
        clause.subjects = reading.with_partners(nearest)
        if last and last.verb + 1 == nearest.first and tokens[last.verb].lemma in v.MENTAL:
            clause.happens = False
    elif last and before.kind in JOINS and not last.finite and tokens[last.verb].inflection == "ing":
        clause.subjects = last.subjects
        clause.happens = last.happens or tokens[last.verb].lemma in v.MENTAL | v.STATES or before.kind == "comma"
    else:
        clause.subjects = _topic(reading, clause)
        clause.happens = not (last and last.supposed and before.kind != "comma")
    if before.word in ("without", "from", "of", "for", "like", "if", "though", "about", "than"):
        clause.happens = False


def _takes_participle(reading: Reading, phrase: Phrase, last: Clause | None) -> bool:
    """Tell "sees Ben running" from "leaves the room running"."""
    tokens = reading.tokens
    opener = tokens.at(phrase.first - 1)
    is_person = tokens[phrase.last].kind == "name" or phrase.word in v.OBJECT_PRONOUNS
    if phrase.word in v.ADVERBIAL_NOUNS:
        return False
    if last and last.verb + 1 == phrase.first and tokens[last.verb].lemma == "keep":
        return True
    if opener.kind not in ("preposition", "particle", "verb") or opener.word in ("with", "of"):
        return True
    if last is None or tokens[last.verb].lemma in v.FILMING:
        return is_person or not _topic_before(reading, phrase.first)
    if tokens[last.verb].lemma in v.PERCEIVING | v.MENTAL and last.verb + 1 == phrase.first:
        return tokens[last.verb].lemma != "leave" or is_person
    is_bare_plural = tokens[phrase.last].plural and tokens[phrase.first].word != "the"
    is_new = tokens[phrase.first].word in ("a", "an", "some", "two", "several") or is_bare_plural
    is_place = tokens[last.verb].lemma in ("sit", "stand", "lie", "lean", "kneel") or opener.word in ("in", "into")
    is_place |= tokens[last.verb].kind == "be"
    return is_new and opener.kind != "verb" and not phrase.owner and not is_place


def _topic_before(reading: Reading, limit: int) -> list[Phrase]:
    """What a sentence with no verb so far is about."""
    earlier = [phrase for phrase in reading.phrases if phrase.last < limit and phrase.word not in v.FILMERS]
    names = [phrase for phrase in earlier if reading.tokens[phrase.last].kind == "name"]
    free = [phrase for phrase in earlier if reading.is_free(phrase) and phrase.word not in v.FILMING]
    if not (free or names):
        return []
    return [(free or names)[0], *reading.following_partners((free or names)[0], limit)]


def _topic(reading: Reading, clause: Clause) -> list[Phrase]:
    tokens = reading.tokens
    last = next((other for other in reversed(reading.clauses) if other.subjects and not other.supposed), None)
    if last is None:
        told = [other for other in reading.clauses if other.finite and tokens[other.verb].lemma not in v.FILMING]
        return [] if told else _topic_before(reading, clause.first)
    if last.subjects[0].word in v.FILMERS:  # "We see Ada, running."
        shown = [phrase for phrase in reading.phrases if last.verb < phrase.first < clause.first]
        return shown[:1]
    opened = [p for p in reading.phrases if last.verb < p.first < clause.first and reading.opens_clause(p)]
    opened = [p for p in opened if tokens.at(p.first - 1).kind != "verb" and tokens[p.last].kind == "name"]
    if opened and tokens.at(opened[-1].first - 1).word not in ("and", "after", "before", "like"):
        return opened[-1:]
    finite = [other for other in reading.clauses if other.finite and other.subjects and not other.supposed]
    is_loose = not last.finite and tokens.at(tokens.before(clause.first)).kind == "comma"
    if finite and is_loose and tokens[finite[-1].verb].lemma not in v.PERCEIVING:
        return finite[-1].subjects
    return last.subjects
