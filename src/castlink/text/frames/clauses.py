"""Each verb's subject and object, and whether the sentence says that it happens."""

from dataclasses import dataclass, field

from castlink.text.frames import vocabulary as v
from castlink.text.frames.phrases import Phrase, find_phrases
from castlink.text.frames.tokens import Token, Tokens

_AUXILIARIES = frozenset({"be", "have", "modal"})
_JOINS = frozenset({"comma", "conjunction", "break"})
_SUPPOSING = v.words("if unless whether though like")
_PATHS = v.words("through along across past behind by about inside outside around round over in on")
_TAKE_ON = v.words("put turn switch flip pull try slip throw click snap flick strap")
_TAKE_IN = v.words("take breathe plug bring suck drink pull toss throw")
_TAKE_OVER = v.words("knock hand turn flip take tip pull push kick")
_PATH_OBJECTS = v.words(
    "street road hall hallway corridor stairs steps staircase hill aisle path alley ramp window door"
)


@dataclass(slots=True)
class Clause:
    """A verb with its auxiliaries. Indices count tokens."""

    first: int
    verb: int
    subjects: list[Phrase] = field(default_factory=list)  # none where the sentence leaves the subject out
    object: Phrase | None = None
    particle: str | None = None
    preposition: str | None = None  # if the object is this word's
    end: int = 0  # just after its last word
    happens: bool = True
    passive: bool = False
    agents: list[Phrase] = field(default_factory=list)  # of a passive
    finite: bool = False
    subordinate: bool = False
    supposed: bool = False  # "as if he falls"


def find_clauses(tokens: Tokens) -> list[Clause]:
    return _Reader(tokens).read()


class _Reader:
    def __init__(self, tokens: Tokens) -> None:
        self.tokens = tokens
        self.phrases = find_phrases(tokens)
        self.starting = {phrase.first: phrase for phrase in self.phrases}
        self.ending = {phrase.last: phrase for phrase in self.phrases}
        self.clauses: list[Clause] = []

    def read(self) -> list[Clause]:
        for clause in self._verb_groups():
            self._attach(clause)
            self.clauses.append(clause)
        for clause, following in zip(self.clauses, [*self.clauses[1:], None], strict=False):
            if not clause.subjects and not clause.finite:  # "Smiling, she leaves."
                clause.subjects = next((c.subjects for c in self.clauses if c.finite and c.verb > clause.verb), [])
            self._complete(clause, following)
        return self.clauses

    def _verb_groups(self) -> list[Clause]:
        tokens, groups, index = self.tokens, [], 0
        while index < len(tokens):
            if tokens[index].kind == "verb" or tokens[index].kind in _AUXILIARIES:
                first = index
                while self._helps(tokens[index], tokens.at(following := self._next_in_group(index))):
                    index = following
                groups.append(Clause(first, index))
            index += 1
        return groups

    def _next_in_group(self, index: int) -> int:
        index = self.tokens.after(index)
        return self.tokens.after(index) if self.tokens.at(index).word in ("all", "both") else index

    @staticmethod
    def _helps(token: Token, following: Token) -> bool:
        if token.kind in _AUXILIARIES:
            return following.kind in ("verb", "be", "have")
        return token.lemma == "get" and following.kind == "verb" and following.inflection == "ed"

    def _attach(self, clause: Clause) -> None:
        tokens = self.tokens
        opener, place = tokens[clause.first], tokens.before(clause.first)
        before, last = tokens.at(place), self.clauses[-1] if self.clauses else None
        is_past = opener.inflection == "ed" and self._is_past_tense(clause, before)
        clause.finite = (opener.finite or is_past) and before.word != "to"
        if before.word == "to" and opener.inflection != "ing":
            self._attach_governed(clause, last, tokens.before(place))
        elif last and last.verb == place and not opener.finite:
            self._attach_governed(clause, last, place)
        elif clause.finite:
            self._attach_finite(clause, place)
        else:
            self._attach_participle(clause, place)
        self._judge(clause, is_past)

    def _is_past_tense(self, clause: Clause, before: Token) -> bool:
        takes_object = self.tokens.at(clause.verb + 1).kind in ("determiner", "pronoun")
        return before.word in ("he", "she", "they", "who") or (before.kind == "name" and takes_object)

    def _attach_governed(self, clause: Clause, governor: Clause | None, place: int) -> None:
        """ "Begins to run" runs, "tries to run" does not, and "turns to see" sees."""
        clause.happens = False
        if governor is None:
            return
        above, verb = self.tokens[governor.verb], self.tokens[clause.verb]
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
            clause.happens = asserted and self.tokens.at(clause.verb + 1).kind != "subordinator"

    def _attach_finite(self, clause: Clause, place: int) -> None:
        tokens = self.tokens
        before = tokens.at(place)
        if before.kind == "relative":
            earlier = [phrase for phrase in self.phrases if phrase.last < place]
            clause.subjects = earlier[-1:]
            clause.subordinate = True
            return
        if inverted := self._inverted_subject(clause, place):
            clause.subjects = [inverted, *self._following_partners(inverted, len(tokens))]
            return
        subject = None if before.kind == "conjunction" else self._subject(clause, place)
        if subject:
            clause.subjects = self._with_partners(subject, clause)
            opener = tokens.before(clause.subjects[0].first)
            last = self.clauses[-1] if self.clauses else None
            word = tokens.at(opener)
            clause.subordinate = word.kind in ("subordinator", "relative", "noun") or word.word in v.CONNECTIVES
            is_thought = last and last.verb >= opener - 1 and word.kind != "comma" and word.kind != "conjunction"
            if word.word in _SUPPOSING or (last and is_thought and tokens[last.verb].lemma in v.MENTAL):
                clause.supposed = word.word != "though" or tokens.at(opener - 1).word == "as"
                clause.happens = not clause.supposed
        elif partner := self._partner(clause, before):
            clause.subjects, clause.subordinate = partner.subjects, partner.subordinate
            if tokens[clause.first].inflection == "base" and before.word != "but":
                clause.happens = partner.happens or (partner.finite and partner.first == partner.verb)
                clause.finite = partner.finite

    def _inverted_subject(self, clause: Clause, place: int) -> Phrase | None:
        """The "Ben" of "At the bar sits Ben"."""
        tokens = self.tokens
        if tokens[clause.verb].lemma not in ("sit", "stand", "lie", "hang", "come", "walk", "step", "rise", "loom"):
            return None
        is_fronted = not self.clauses and not any(self._is_free(p) for p in self.phrases if p.last <= place)
        is_fronted &= place >= 0 and tokens[0].kind in ("preposition", "particle", "adverb")
        if is_fronted or tokens.at(clause.first - 1).word in ("there", "here"):
            return self.starting.get(clause.verb + 1)
        return None

    def _subject(self, clause: Clause, place: int) -> Phrase | None:
        """The phrase just before the verb, or else the one that opens its clause and has no verb yet."""
        tokens, nearest = self.tokens, self.ending.get(place)
        if nearest and nearest.word in ("he", "she", "they", "we"):
            return nearest
        if nearest and not self._is_free(nearest) and self.clauses and tokens[clause.first - 1].word == "then":
            return None
        if nearest and self._is_free(nearest) and not self._is_listed(nearest, clause):
            return nearest
        taken = {phrase for other in self.clauses if other.finite for phrase in other.subjects}
        floor = max((other.verb for other in self.clauses if other.finite and not other.subordinate), default=-1)
        waiting = [
            phrase
            for phrase in self.phrases
            if floor < phrase.first and phrase.last <= place and self._is_free(phrase)
            if phrase not in taken or self._has_relative(phrase)
        ]
        if floor >= 0:  # After a verb, only a phrase that follows a joining word can open a new clause.
            waiting = [phrase for phrase in waiting if self._opens_clause(phrase)]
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

    def _has_relative(self, phrase: Phrase) -> bool:
        own = [other for other in self.clauses if phrase in other.subjects and other.finite]
        return all(self.tokens.at(self.tokens.before(other.first)).kind == "relative" for other in own)

    def _is_listed(self, phrase: Phrase, clause: Clause) -> bool:
        """The "tie" of "A man in a suit and tie enters"."""
        joined = self.tokens.at(phrase.first - 1).kind == "conjunction" and phrase.first - 2 in self.ending
        return joined and not self.clauses and self.tokens[clause.first].inflection == "s"

    def _is_free(self, phrase: Phrase) -> bool:
        before = self.tokens.at(phrase.first - 1)
        if phrase.word in v.OBJECT_PRONOUNS and self.tokens[phrase.first].kind == "pronoun":
            return False
        if before.word in ("as", "like") and self.tokens.at(phrase.first - 2).word == "such":
            return False
        if before.kind == "verb":
            return before.lemma in v.ENABLING | v.MENTAL | {"realize", "say", "sense"}
        return before.kind not in ("preposition", "particle", "be", "have") or before.word in v.CONNECTIVES

    def _opens_clause(self, phrase: Phrase) -> bool:
        before = self.tokens.at(self.tokens.before(phrase.first))
        return before.kind in _JOINS | {"subordinator", "verb"} or before.word in v.CONNECTIVES

    def _with_partners(self, subject: Phrase, clause: Clause | None = None) -> list[Phrase]:
        """ "Ada, Ben and the guard", from its last or its first phrase."""
        tokens, found = self.tokens, [subject]
        if clause and (tokens[clause.first].inflection == "s" or tokens[clause.first].word in ("is", "was", "has")):
            return found
        joined = False
        while True:
            place = found[0].first - 1
            is_and = tokens.at(place).word in ("and", "&")
            if not (is_and or (joined and tokens.at(place).kind == "comma")):
                break
            partner = self.ending.get(place - 1 - (is_and and tokens.at(place - 1).kind == "comma"))
            if not partner or partner.word in v.ADVERBIAL_NOUNS or subject.word in v.PLURAL_SUBJECTS:
                break
            if not self._is_free(partner) and (subject.word != found[0].word or self._is_object(partner, clause)):
                break
            found.insert(0, partner)
            joined = True
        return found + self._following_partners(subject, clause.first if clause else 0)

    def _is_object(self, phrase: Phrase, clause: Clause | None) -> bool:
        earlier = (self.tokens[other.verb] for other in self.clauses if other.verb < phrase.first)
        return clause is not None and any(verb.lemma not in v.FILMING for verb in earlier)

    def _following_partners(self, phrase: Phrase, limit: int) -> list[Phrase]:
        found = []
        while self.tokens.at(phrase.last + 1).word in ("and", "&") and phrase.last + 2 < limit:
            if not (partner := self.starting.get(phrase.last + 2)):
                break
            found.append(phrase := partner)
        return found

    def _partner(self, clause: Clause, before: Token) -> Clause | None:
        """The earlier verb with which this one shares its subject."""
        tokens = self.tokens
        inflection = tokens[clause.first].inflection
        if inflection == "base":
            alike = [other for other in self.clauses if tokens[other.verb].inflection == "base"]
            if alike and (alike[-1].finite or before.kind == "conjunction"):
                return alike[-1]
        finite = [other for other in self.clauses if other.finite]
        if inflection == "s":
            finite = [other for other in finite if tokens[other.first].inflection != "base"] or finite
        main = [other for other in finite if not other.subordinate]
        closed = finite and any(token.kind == "comma" for token in tokens[finite[-1].verb : clause.first])
        return (main if main and closed else finite or self.clauses or [None])[-1]

    def _attach_participle(self, clause: Clause, place: int) -> None:
        tokens = self.tokens
        before, nearest = tokens.at(place), self.ending.get(place)
        last = self.clauses[-1] if self.clauses else None
        if nearest and self._takes_participle(nearest, last):
            clause.subjects = self._with_partners(nearest)
            if last and last.verb + 1 == nearest.first and tokens[last.verb].lemma in v.MENTAL:
                clause.happens = False
        elif last and before.kind in _JOINS and not last.finite and tokens[last.verb].inflection == "ing":
            clause.subjects = last.subjects
            clause.happens = last.happens or tokens[last.verb].lemma in v.MENTAL | v.STATES or before.kind == "comma"
        else:
            clause.subjects = self._topic(clause)
            clause.happens = not (last and last.supposed and before.kind != "comma")
        if before.word in ("without", "from", "of", "for", "like", "if", "though", "about", "than"):
            clause.happens = False

    def _takes_participle(self, phrase: Phrase, last: Clause | None) -> bool:
        """Tell "sees Ben running" from "leaves the room running"."""
        tokens = self.tokens
        opener = tokens.at(phrase.first - 1)
        is_person = tokens[phrase.last].kind == "name" or phrase.word in v.OBJECT_PRONOUNS
        if phrase.word in v.ADVERBIAL_NOUNS:
            return False
        if opener.kind not in ("preposition", "particle", "verb") or opener.word in ("with", "of"):
            return True
        if last is None or tokens[last.verb].lemma in v.FILMING:
            return is_person or not self._topic_before(phrase.first)
        if tokens[last.verb].lemma in v.PERCEIVING | v.MENTAL and last.verb + 1 == phrase.first:
            return tokens[last.verb].lemma != "leave" or is_person
        is_new = tokens[phrase.first].word in ("a", "an", "some", "two", "several") or tokens[phrase.last].plural
        is_place = tokens[last.verb].lemma in ("sit", "stand", "lie", "lean", "kneel") or opener.word in ("in", "into")
        is_place |= tokens[last.verb].kind == "be"
        return is_new and opener.kind != "verb" and not phrase.owner and not is_place

    def _topic_before(self, limit: int) -> list[Phrase]:
        """What a sentence with no verb so far is about."""
        earlier = [phrase for phrase in self.phrases if phrase.last < limit and phrase.word not in v.FILMERS]
        names = [phrase for phrase in earlier if self.tokens[phrase.last].kind == "name"]
        free = [phrase for phrase in earlier if self._is_free(phrase) and phrase.word not in v.FILMING]
        if not (free or names):
            return []
        return [(free or names)[0], *self._following_partners((free or names)[0], limit)]

    def _topic(self, clause: Clause) -> list[Phrase]:
        tokens = self.tokens
        last = next((other for other in reversed(self.clauses) if other.subjects), None)
        if last is None:
            return self._topic_before(clause.first)
        if last.subjects[0].word in v.FILMERS:  # "We see Ada, running."
            shown = [phrase for phrase in self.phrases if last.verb < phrase.first < clause.first]
            return shown[:1]
        opened = [p for p in self.phrases if last.verb < p.first < clause.first and self._opens_clause(p)]
        opened = [p for p in opened if tokens.at(p.first - 1).kind != "verb" and tokens[p.last].kind == "name"]
        if opened and tokens.at(opened[-1].first - 1).word != "and":
            return opened[-1:]
        finite = [other for other in self.clauses if other.finite and other.subjects]
        is_loose = not last.finite and tokens.at(tokens.before(clause.first)).kind == "comma"
        if finite and is_loose and tokens[finite[-1].verb].lemma not in v.PERCEIVING:
            return finite[-1].subjects
        return last.subjects

    def _judge(self, clause: Clause, is_past: bool) -> None:
        tokens = self.tokens
        group = tokens[tokens.before(clause.first) + 1 : clause.verb]
        verb, kinds = tokens[clause.verb], {token.kind for token in group}
        if "modal" in kinds or any(token.word in v.NEGATIONS for token in group):
            clause.happens = False
        for subject in clause.subjects:
            if subject.word in v.NOBODY or tokens[subject.first].word in ("no", "neither"):
                clause.happens = False
        is_participle = bool(kinds - {"adverb"}) or verb.inflection == "ed"
        if verb.kind == "verb" and verb.inflection != "ing" and is_participle and not is_past:
            clause.passive = "modal" not in kinds
            if "have" in kinds or any(token.word == "been" for token in group):
                clause.happens = False  # It happened earlier.

    def _complete(self, clause: Clause, following: Clause | None) -> None:
        """Find the particle and the object, and where the clause ends."""
        tokens, lemma = self.tokens, self.tokens[clause.verb].lemma
        clause.end = self._end(clause, following)
        place = tokens.after(clause.verb)
        if clause.passive:
            self._complete_passive(clause, place)
            return
        if self._is_particle(place, lemma):
            clause.particle, place = tokens[place].word, place + 1
        elif tokens.at(place).word in ("open", "shut") and place + 1 in self.starting:
            place += 1
        phrase = self.starting.get(place)
        if phrase and phrase not in clause.subjects and self._is_direct_object(phrase, lemma, following):
            second = self.starting.get(phrase.last + 1)
            if second and lemma in v.TWO_OBJECTS and self._is_direct_object(second, lemma, following):
                phrase = second
            clause.object = phrase
            if not clause.particle and self._is_late_particle(phrase.last + 1):
                clause.particle = tokens[phrase.last + 1].word
            return
        while tokens.at(place).kind in ("adverb", "particle") and place + 1 not in self.starting:
            place += 1
        target = self.starting.get(place + 1)
        if target and tokens.at(place).kind in ("preposition", "particle") and tokens[place].word not in v.CONNECTIVES:
            clause.object, clause.preposition = target, tokens[place].word

    def _complete_passive(self, clause: Clause, place: int) -> None:
        tokens = self.tokens
        if tokens.at(place).kind == "particle" and tokens[place].word != "by" and place + 1 not in self.starting:
            clause.particle = tokens[place].word
        by = next((index for index in range(place, clause.end) if tokens[index].word == "by"), None)
        if by is not None and (agent := self.starting.get(by + 1)):
            clause.agents = [agent, *self._following_partners(agent, len(tokens))]
        is_state = tokens[clause.verb].lemma in v.STATE_PARTICIPLES and tokens[clause.verb - 1].word != "being"
        is_bare = clause.first == clause.verb
        if is_state or (is_bare and not clause.agents):
            clause.happens = False

    def _is_particle(self, place: int, lemma: str) -> bool:
        token = self.tokens.at(place)
        if token.kind != "particle" or self.tokens.at(place + 1).word in ("top", "front"):
            return False
        phrase = self.starting.get(place + 1)
        if not phrase or phrase.word in v.ADVERBIAL_NOUNS:
            return True
        if token.word in _PATHS:
            return lemma in {"on": _TAKE_ON, "in": _TAKE_IN, "over": _TAKE_OVER}.get(token.word, ())
        if self.tokens[phrase.first].kind == "pronoun" and phrase.word in v.OBJECT_PRONOUNS | {"it"}:
            return False
        is_path = lemma in v.GOING or (lemma in v.MOVING and (phrase.word in _PATH_OBJECTS or lemma != "turn"))
        return not is_path

    def _is_late_particle(self, place: int) -> bool:
        token, after = self.tokens.at(place), self.tokens.at(place + 1)
        return token.kind == "particle" and place + 1 not in self.starting and after.word != "of"

    def _is_direct_object(self, phrase: Phrase, lemma: str, following: Clause | None) -> bool:
        is_measure = phrase.word in v.ADVERBIAL_NOUNS and self.tokens[phrase.first].word not in ("the", "his", "her")
        is_distance = lemma in v.GOING and self.tokens.at(phrase.last + 1).word in ("away", "behind", "ahead")
        if lemma in v.NO_OBJECT or is_measure or (is_distance and self.tokens[phrase.last].kind == "noun"):
            return False
        if phrase.word == "way" and self.tokens[phrase.first].word not in ("his", "her", "their", "its"):
            return False
        if following and phrase in following.subjects and following.finite and not following.subordinate:
            return self.tokens[following.first].inflection == "base" and lemma in v.ENABLING
        return True

    def _end(self, clause: Clause, following: Clause | None) -> int:
        limit = following.first if following else len(self.tokens)
        for index in range(clause.verb + 1, limit):
            token = self.tokens[index]
            starts_next = following and following.finite and following.subjects and following.subjects[0].first == index
            if token.kind in ("break", "subordinator", "relative") or token.word == "as":
                return index
            if starts_next and index > clause.verb + 1 and following and not following.subordinate:
                return index
        return limit
