"""Which words of a sentence are its verbs. Scripts are in the present tense, where most verbs look like nouns."""

from castlink.text.frames import vocabulary as v
from castlink.text.frames.tokens import JOINS, NOMINAL, Token, Tokens
from castlink.text.parsing.words import lexicon

_OPENS_OBJECT = frozenset({"determiner", "pronoun", "name"})
_FOLLOWS_VERB = _OPENS_OBJECT | {"particle", "preposition", "adverb"}
_BEFORE_COMPOUND = frozenset({"determiner", "preposition", "quantifier", "adjective"})
_BEFORE_GERUND = v.words("after before by from while when without between as upon on like")


def mark_verbs(tokens: Tokens, *, aside: bool) -> None:
    """`aside` says that the sentence is in parentheses, where it need have no subject."""
    _Marker(tokens, aside).run()


class _Marker:
    def __init__(self, tokens: Tokens, aside: bool) -> None:
        self.tokens, self.aside = tokens, aside
        self.has_verb = False  # whether the clause has its finite verb yet
        self.verbs: list[Token] = []

    def run(self) -> None:
        for index, token in enumerate(self.tokens):
            if token.lemma and self._is_verb(index):
                token.kind = "verb"
            if token.kind in ("verb", "be", "have", "modal"):
                self.verbs.append(token)
                self.has_verb |= token.finite
            elif token.kind in ("subordinator", "relative", "break") or self._opens_clause(index):
                self.has_verb = False

    def _opens_clause(self, index: int) -> bool:
        token, after = self.tokens[index], self.tokens.at(self.tokens.after(index))
        if token.word in v.CONNECTIVES - {"like"} or (token.word in ("then", "but") and after.kind != "noun"):
            return True
        later = self.tokens.at(self.tokens.after(index) + 1)
        is_subject = after.kind in _OPENS_OBJECT or after.kind == "quantifier"
        is_subject |= after.plural and after.lean < 1 and later.inflection == "base" and later.lean > 0
        sees = token.word in ("see", "sees", "hear")
        return (token.kind in ("comma", "conjunction") or sees) and is_subject

    def _is_verb(self, index: int) -> bool:
        tokens = self.tokens
        token, before = tokens[index], tokens.at(tokens.before(index))
        if before.kind in ("determiner", "possessive"):
            return False
        if token.inflection == "ing":
            return self._is_participle(index, before)
        if token.inflection == "ed":
            return self._is_past(index, before)
        after = tokens.at(index + 1)
        if token.inflection == "s":
            return self._is_singular(index, before, after)
        return self._is_base(index, before, after)

    def _is_singular(self, index: int, before: Token, after: Token) -> bool:
        token = self.tokens[index]
        later = self.tokens.at(index + 2)
        takes_object = after.kind in _OPENS_OBJECT and not (after.kind != "determiner" and later.inflection == "s")
        if before.word in v.SINGULAR_SUBJECTS - {"it"} or before.kind == "relative":
            return True
        if after.kind == "possessive" or after.word in ("are", "were", "have"):
            return False
        if after.word == "of" and token.lean < 2:
            return False
        if before.kind in ("preposition", "subordinator", "be", "have", "verb", "modal"):
            return token.lean == 2 and (before.kind == "subordinator" or (before.kind == "verb" and not self.has_verb))
        if before.kind in JOINS:
            return self._is_joined(index, before, after, takes_object)
        if before.kind == "quantifier":
            is_single = before.word in ("this", "that", "one", "other", "each", "neither")
            may_modify = before.word == "other" or self.tokens.at(index - 2).kind in ("preposition", "particle")
            return is_single and token.lean > (0 if may_modify else -2)
        if before.word == "little" or (before.inflection == "ed" and self.tokens.at(index - 2).kind == "verb"):
            return False
        if before.kind == "adjective":
            stands_alone = self.tokens.at(index - 2).kind == "determiner" and not self.has_verb and token.lean > 0
            return token.lean == 2 or stands_alone or (takes_object and token.lean > -2)
        if self.has_verb or before.kind == "particle":
            if before.kind in ("name", "pronoun"):
                return token.lean > 0 or (token.lean > -2 and after.kind in _FOLLOWS_VERB - {"preposition"})
            adverb_between = self.tokens[index - 1].kind == "adverb" and token.lean > 0
            return token.lean == 2 or adverb_between or (takes_object and token.lean > -2)
        if before.kind in ("name", "pronoun"):
            is_compound = self.tokens.at(index - 2).kind in _BEFORE_COMPOUND and token.lean < 0
            return takes_object or not (is_compound or (token.lean < 0 and self._verb_follows(index)))
        if takes_object or token.lean == 2:
            return True
        if self._verb_follows(index) or (before.plural and token.lean < 1 and not self._is_governed(index)):
            return False
        if self._is_governed(index):
            return token.lean > 0 or (token.lean == 0 and after.kind == "particle")
        if before.inflection in ("ing", "ed") and before.lean == 2:
            return False  # "flashing lights"
        is_specified = self._is_determined(index) or self.tokens.at(index - 2).kind == "possessive"
        return token.lean > 0 or (token.lean > -2 and (after.kind in _FOLLOWS_VERB or is_specified))

    def _is_joined(self, index: int, before: Token, after: Token, takes_object: bool) -> bool:
        """A word in -s after "and", a comma or nothing."""
        token, place = self.tokens[index], self.tokens.before(index)
        if self.tokens.at(index - 1).word == "then" and self.verbs and after.kind in _FOLLOWS_VERB:
            return True
        if takes_object or token.lean == 2 or (after.word.endswith("ly") and after.kind == "adverb"):
            return True
        if self.aside and index == 1 and token.lean > 0 and self.tokens.at(index + 2).kind == "break":
            return True  # "(checks watch)"
        if self.aside and index == 1 and after.kind in ("break", "particle") and token.word not in v.ADVERBIAL_NOUNS:
            return token.lean >= 0 or after.kind == "particle" or token.word not in lexicon()
        if token.lean == -2 or (after.inflection == "base" and after.lean > 0 and after.kind != "adjective"):
            return False
        partner = self.tokens.at(place - 1)
        has_adverb = after.kind in ("particle", "adverb") or place < index - 1
        if any(verb.inflection == "s" or verb.word in ("is", "'s", "has") for verb in self.verbs):
            in_list = partner.kind == "noun" and partner.plural
            if token.lean < 0:
                return not in_list and (after.word in ("up", "down", "out", "off", "over", "for", "to", "toward"))
            return token.lean > 0 or has_adverb or not in_list
        if before.kind == "break":
            return (self.aside and token.lean >= 0) or (token.lean > 0 and after.kind in _FOLLOWS_VERB | {"comma"})
        if before.kind == "conjunction" and not self.verbs:
            return token.lean > 0 and partner.kind != "noun"
        return token.lean > 0 or (after.kind in _FOLLOWS_VERB and before.kind == "comma" and token.lean == 0)

    def _is_base(self, index: int, before: Token, after: Token) -> bool:
        token, last = self.tokens[index], self.verbs[-1] if self.verbs else None
        takes_object = after.kind in _OPENS_OBJECT
        if before.word in v.PLURAL_SUBJECTS or before.kind == "modal":
            return True
        if token.word == "go" and before.lemma == "let":
            return False
        if before.kind in NOMINAL | JOINS and token.lemma in v.ASPECTUAL and after.inflection == "ing":
            return True
        if before.word in ("both", "all", "each") and self.tokens.at(index - 2).kind in NOMINAL:
            return not self.has_verb
        if before.word == "to":
            governor = self.tokens.at(self.tokens.before(self.tokens.before(index)))
            return token.lean > 0 or takes_object or governor.lemma in v.ASPECTUAL | v.MENTAL
        if before.kind in ("be", "have"):
            return token.word in ("hit", "cut", "put", "thrust", "come", "run")
        if after.word == "of" or after.kind == "possessive" or (after.finite and token.lean < 2):
            return False
        if before.kind in JOINS:
            if last and any(verb.inflection == "base" or verb.word == "are" for verb in self.verbs):
                modifies = after.kind == "noun" and after.inflection != "ing"
                return takes_object or (token.lean > 0 and not modifies) or after.kind == "particle"
            if (
                before.kind == "comma"
                and not any(verb.finite for verb in self.verbs)
                and self._has_plural_subject(index)
            ):
                return token.lean > 0 and token.kind == "noun" and after.kind in _FOLLOWS_VERB
            is_open = self.aside and before.kind == "break"
            return is_open and token.lean > 0 and after.kind in _OPENS_OBJECT | {"particle"} and token.kind == "noun"
        if before.kind == "relative":
            return token.lean >= 0
        if before.kind not in NOMINAL:
            return False
        if last and last.lemma in v.ENABLING and token.lean > 0 and before.kind != "quantifier":
            return before.kind != "noun" or (token.kind == "noun" and after.kind in _FOLLOWS_VERB)
        if self.has_verb:
            return before.plural and token.lean == 2 and token.kind == "noun" and after.kind in _FOLLOWS_VERB
        if before.kind == "quantifier":
            return before.plural and (takes_object or (token.lean > 0 and after.kind != "noun"))
        if before.plural or self._is_last_of_several(index):
            is_last = after.kind in _FOLLOWS_VERB | JOINS and token.kind == "noun" and token.lean >= 0
            is_placed = after.kind in _FOLLOWS_VERB or (is_last and not self._is_governed(index))
            return token.lean > 0 or takes_object or (is_placed and not self._verb_follows(index))
        if self._is_governed(index) and any(word.plural for word in self.tokens[:index]):
            is_likely = token.lean > 0 or (token.lean == 0 and after.kind in _FOLLOWS_VERB)
            is_likely &= after.kind != "break" or self.tokens.at(self._phrase_start(index)).word not in ("a", "an")
            return is_likely and after.kind != "noun" and not self._verb_follows(index)
        is_bare_name = before.kind != "noun" and self.tokens.at(index - 2).kind in JOINS
        return is_bare_name and token.lean > 0 and after.kind in _FOLLOWS_VERB and not self._verb_follows(index)

    def _is_participle(self, index: int, before: Token) -> bool:
        token, after = self.tokens[index], self.tokens.at(index + 1)
        takes_object = after.kind in _OPENS_OBJECT
        modifies = after.kind in ("noun", "adjective")
        if before.kind == "be":
            return token.lean > -2
        if before.kind == "verb":
            return before.lemma in v.ASPECTUAL | v.CEASING | v.GOING | {"try"} or takes_object
        if before.kind in ("preposition", "have"):
            return takes_object or (before.word in _BEFORE_GERUND and not modifies)
        if (
            after.finite
            or after.word == "of"
            or (token.word in v.OFTEN_NOUNS and before.kind == "name" and after.kind in JOINS)
        ):
            return False
        if before.kind == "adjective" and self.tokens.at(index - 2).kind == "determiner":
            return takes_object
        if before.kind in ("adjective", "quantifier") and self.tokens.at(index - 2).kind != "verb":
            return (
                takes_object or after.kind == "particle" or (before.word in ("both", "all", "other") and not modifies)
            )
        if before.kind in JOINS and modifies:
            # "a long, flowing cloak" and "Blinding light", against "..., drinking tea"
            listed = self.tokens.at(index - 2)
            if listed.kind == "adjective" and self.tokens.at(index - 3).kind in ("determiner", "preposition"):
                return False
            if index == 0 and after.word in v.RESULTS and self.tokens.at(2).kind == "comma":
                return True  # "Crouching low, ..."
            is_likely = token.lean > 0 or (after.plural and self.has_verb and listed.kind != "noun")
            return self.aside or (before.kind != "break" and is_likely) or token.lemma == "look"
        if before.kind == "name" and after.kind == "noun" and self.tokens.at(index - 2).word in ("a", "an"):
            return False  # "a Swiss hunting knife"
        if before.kind == "noun" and token.lean <= 0:
            return after.kind in _FOLLOWS_VERB
        if before.kind == "particle" and modifies:
            return token.lemma in ("look", "wear", "hold", "carry")
        return token.lean > -2

    def _is_past(self, index: int, before: Token) -> bool:
        token, after = self.tokens[index], self.tokens.at(index + 1)
        if before.kind in ("be", "have") or before.lemma == "get" or before.word in ("he", "she", "they", "who"):
            return True
        if self.tokens.at(index - 1).kind == "verb" and after.inflection == "s":
            return False  # "exchange puzzled looks"
        if token.word in ("left", "bit", "shot", "rose", "saw", "thought", "drunk", "dove") and before.kind != "name":
            return False
        if before.kind == "name" and after.kind in _OPENS_OBJECT:
            return True
        return after.kind not in ("noun", "adjective", "name") and token.lean > -2

    def _has_plural_subject(self, index: int) -> bool:
        """Whether the sentence opens with several, and then breaks off: "The guards, alarmed, run"."""
        commas = [place for place in range(index) if self.tokens[place].kind == "comma"]
        return len(commas) > 1 and any(token.plural or token.word == "and" for token in self.tokens[: commas[0]])

    def _verb_follows(self, index: int) -> bool:
        """Whether the rest of the clause has a surer verb."""
        for later in range(index + 1, len(self.tokens)):
            token, before = self.tokens[later], self.tokens.at(self.tokens.before(later))
            if token.kind in JOINS | {"subordinator", "relative"} or token.word in v.CONNECTIVES | {"to", "then"}:
                break
            if token.finite:
                return True
            fits = token.inflection == "s" or (token.inflection == "base" and before.plural and token.kind == "noun")
            if fits and token.lean > 0 and before.kind in ("noun", "name"):
                return True
        return False

    def _phrase_start(self, index: int) -> int:
        """The word before the noun phrase that runs up to this word."""
        index = self.tokens.before(index)
        while self.tokens.at(index).kind in ("noun", "name", "adjective", "possessive", "quantifier", "pronoun"):
            index -= 1
        return index

    def _is_determined(self, index: int) -> bool:
        return self.tokens.at(self._phrase_start(index)).kind == "determiner"

    def _opener(self, index: int) -> int:
        return self._phrase_start(index) - self._is_determined(index)

    def _is_governed(self, index: int) -> bool:
        opener = self.tokens.at(self._opener(index))
        return opener.kind in ("preposition", "particle", "verb") and opener.word not in v.CONNECTIVES

    def _is_last_of_several(self, index: int) -> bool:
        opener = self._opener(index)
        partner = self.tokens.at(opener - 1 - (self.tokens.at(opener - 1).kind == "comma"))
        return self.tokens.at(opener).word in ("and", "&") and partner.kind in NOMINAL
