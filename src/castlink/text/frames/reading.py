"""A sentence as it is being read: its phrases, and the clauses found so far."""

from dataclasses import dataclass, field

from castlink.text.frames import vocabulary as v
from castlink.text.frames.phrases import Phrase, find_phrases
from castlink.text.frames.tokens import JOINS, Tokens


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


class Reading:
    def __init__(self, tokens: Tokens) -> None:
        self.tokens = tokens
        self.phrases = find_phrases(tokens)
        self.starting = {phrase.first: phrase for phrase in self.phrases}
        self.ending = {phrase.last: phrase for phrase in self.phrases}
        self.clauses: list[Clause] = []

    def named(self, phrase: Phrase) -> Phrase:
        """The name that stands beside it between commas, if one does: "A pilot, Ada, waits"."""
        tokens = self.tokens
        if tokens[phrase.last].kind != "noun":
            return phrase
        after, before = self.starting.get(phrase.last + 2), self.ending.get(phrase.first - 2)
        if after and tokens[after.first].kind == tokens[after.last].kind == "name" and not tokens[phrase.last].plural:
            is_set_off = tokens[phrase.last + 1].kind == tokens.at(after.last + 1).kind == "comma"
            return after if is_set_off and tokens.at(after.last + 2).finite else phrase
        is_apposed = tokens.at(phrase.first - 1).kind == tokens.at(phrase.last + 1).kind == "comma"
        return before if before and is_apposed and tokens[before.last].kind == "name" and not phrase.owner else phrase

    def is_free(self, phrase: Phrase) -> bool:
        before = self.tokens.at(phrase.first - 1)
        if phrase.word in v.OBJECT_PRONOUNS and self.tokens[phrase.first].kind == "pronoun":
            return False
        if before.word in ("as", "like") and self.tokens.at(phrase.first - 2).word == "such":
            return False
        if before.kind == "verb":
            return before.lemma in v.ENABLING | v.MENTAL | {"realize", "say", "sense"}
        return before.kind not in ("preposition", "particle", "be", "have") or before.word in v.CONNECTIVES

    def opens_clause(self, phrase: Phrase) -> bool:
        before = self.tokens.at(self.tokens.before(phrase.first))
        return before.kind in JOINS | {"subordinator", "verb"} or before.word in v.CONNECTIVES

    def with_partners(self, subject: Phrase, clause: Clause | None = None) -> list[Phrase]:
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
            if not self.is_free(partner) and (subject.word != found[0].word or self._is_object(partner, clause)):
                break
            if (
                not (clause or self.is_free(partner))
                and partner.last < place - 1
                and tokens[partner.last].kind != "name"
            ):
                break  # "into the yard, and a man carrying a lamp"
            found.insert(0, partner)
            joined = True
        return found + self.following_partners(subject, clause.first if clause else 0)

    def _is_object(self, phrase: Phrase, clause: Clause | None) -> bool:
        earlier = (self.tokens[other.verb] for other in self.clauses if other.verb < phrase.first)
        return clause is not None and any(verb.lemma not in v.FILMING for verb in earlier)

    def following_partners(self, phrase: Phrase, limit: int) -> list[Phrase]:
        found = []
        while self.tokens.at(phrase.last + 1).word in ("and", "&") and phrase.last + 2 < limit:
            if not (partner := self.starting.get(phrase.last + 2)):
                break
            found.append(phrase := partner)
        return found
