"""The words of a sentence, each with its class and what it would be as a verb."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from castlink.text.frames import vocabulary as v
from castlink.text.frames.inflection import Inflection, as_verb, is_plural
from castlink.text.parsing import Sentence, usual_tag
from castlink.text.parsing.words import lexicon

Kind = Literal[
    "determiner",
    "quantifier",
    "pronoun",
    "name",
    "noun",
    "adjective",
    "adverb",
    "verb",
    "be",
    "have",
    "modal",
    "particle",
    "preposition",
    "conjunction",
    "subordinator",
    "relative",
    "possessive",
    "comma",
    "break",
]

_CLOSED: tuple[tuple[frozenset[str], Kind], ...] = (
    (v.DETERMINERS, "determiner"),
    (v.QUANTIFIERS, "quantifier"),
    (v.SINGULAR_SUBJECTS | v.PLURAL_SUBJECTS | v.OBJECT_PRONOUNS, "pronoun"),
    (v.RELATIVES, "relative"),
    (v.SUBORDINATORS, "subordinator"),
    (v.CONJUNCTIONS, "conjunction"),
    (v.PARTICLES, "particle"),
    (v.PREPOSITIONS | v.CONNECTIVES, "preposition"),
    (v.ADVERBS, "adverb"),
    (v.BE, "be"),
    (v.HAVE, "have"),
    (v.MODALS, "modal"),
    (frozenset({"'s", "'"}), "possessive"),
    (frozenset({","}), "comma"),
)
_KINDS: dict[str, Kind] = {word: kind for group, kind in _CLOSED for word in group}
_AFTER_DETERMINER = v.words("back kind sort can will inside outside past round behind first")
_PLURAL_NOUNS = v.words("people police others both all two three four five these those crew couple gang")
_ADVERB_OPENERS = (("no", "longer"), ("next", "to"))
JOINS = frozenset({"comma", "conjunction", "break"})
NOMINAL = frozenset({"noun", "name", "pronoun", "quantifier"})


@dataclass(slots=True)
class Token:
    word: str  # in lower case
    span: tuple[int, int]
    kind: Kind
    lemma: str = ""  # empty if it cannot be a verb
    inflection: Inflection | None = None
    lean: int = 0  # from -2, hardly ever a verb, to 2, hardly ever anything else
    quoted: bool = False

    @property
    def plural(self) -> bool:
        if self.kind == "name":
            return is_plural(self.word) and lexicon().get(self.word.capitalize()) != "NNP"
        return self.word in v.PLURAL_SUBJECTS | _PLURAL_NOUNS or (self.kind == "noun" and is_plural(self.word))

    @property
    def finite(self) -> bool:
        if self.kind == "verb":
            return self.inflection in ("s", "base")
        return self.kind in ("be", "have", "modal") and self.word not in ("be", "been", "being", "having")


EDGE = Token("", (0, 0), "break")


class Tokens(list[Token]):
    """A sentence, beyond whose ends lie breaks."""

    def at(self, index: int) -> Token:
        return self[index] if 0 <= index < len(self) else EDGE

    def before(self, index: int) -> int:
        """The word before this one, adverbs aside."""
        index -= 1
        while self.at(index).kind == "adverb":
            index -= 1
        return index

    def after(self, index: int) -> int:
        index += 1
        while self.at(index).kind == "adverb":
            index += 1
        return index


def classify(sentence: Sentence, is_name: Sequence[bool]) -> Tokens:
    """Open-class words come out as nouns or adjectives; `mark_verbs` then picks the verbs from among them."""
    tokens, quoted = Tokens(), False
    for word, named in zip(sentence, is_name, strict=True):
        if word.text == '"':
            quoted = not quoted
            continue
        lower = word.text.lower()
        verb = as_verb(lower) if lower.replace("-", "").isalpha() and lower not in v.NOT_VERBS else None
        shouted_verb = word.text.isupper() and verb is not None and verb[2]
        is_finite = verb is not None and verb[1] == "s" and usual_tag(lower) == "VBZ"
        if lower not in _KINDS or (named and _KINDS[lower] in ("modal", "quantifier") and word.text[0].isupper()):
            is_title = word.text.istitle() and bool(tokens) and tokens[-1].kind != "break" and not is_finite
            proper = named or is_title or (word.form[0].isupper() and not shouted_verb)
            token = Token(lower, word.span, "name") if proper else _open_word(lower, word.span, verb)
        else:
            token = Token(lower, word.span, _KINDS[lower])
        token.quoted = quoted
        tokens.append(token)
    for index in range(len(tokens)):
        _settle(tokens, index)
    return tokens


def _open_word(word: str, span: tuple[int, int], verb: tuple[str, Inflection, bool] | None) -> Token:
    if not any(map(str.isalnum, word)):
        return Token(word, span, "break")
    tag = usual_tag(word)
    is_adverb = tag.startswith("RB") or (word.endswith("ly") and usual_tag(word[:-2] or word) == "JJ" and tag != "JJ")
    if is_adverb and word not in v.NOT_ADVERBS and not (verb and verb[2]):
        return Token(word, span, "adverb")
    token = Token(word, span, "adjective" if tag in ("JJ", "JJR", "JJS", "CD", "RB") else "noun")
    if verb:
        token.lemma, token.inflection, known = verb
        if tag.startswith("VB") and known:
            token.lean = 0 if token.lemma in v.SCRIPT_NOUNS and token.inflection in ("s", "base") else 2
        elif token.lemma in v.SCRIPT_NOUNS:
            token.lean = -1
        else:
            token.lean = 1 if token.lemma in v.SCRIPT_VERBS else 0 if known or tag.startswith("VB") else -2
        if word in v.OFTEN_NOUNS:
            token.lean = 0
    return token


def _settle(tokens: Tokens, index: int) -> None:
    """The closed-class words that belong to two classes."""
    token, before, after = tokens[index], tokens.at(index - 1), tokens.at(index + 1)
    opens_phrase = after.kind in ("noun", "adjective", "name") or after.word in ("other", "two", "very")
    opens_predicate = after.finite or after.word == "'s" or after.inflection == "s" or after.lean > 0
    is_hedge = before.kind == "adverb" and before.word in ("sort", "kind")
    if token.word == "her":
        is_participle = after.inflection in ("ing", "ed") and tokens.at(index + 2).kind not in ("noun", "adjective")
        is_result = after.kind == "adjective" and tokens.at(index + 2).kind not in ("noun", "adjective", "comma")
        is_back = after.word == "back" and (
            before.kind != "noun" or before.lemma in ("turn", "arch", "rub", "press", "scratch", "pat")
        )
        is_result |= before.lemma in v.ENABLING and after.inflection == "base" and after.lean == 2
        if (opens_phrase and not is_participle and not is_result) or is_back:
            token.kind = "determiner"
    elif token.word == "'s":
        later = tokens.at(tokens.after(index))
        is_progressive = later.inflection == "ing" and tokens.at(tokens.after(index) + 1).kind != "noun"
        can_own = before.kind in ("noun", "name", "adjective") or before.word.endswith(("body", "one", "other"))
        if not can_own or is_progressive or later.kind == "determiner" or later.word in ("been", "in", "at", "on"):
            token.kind = "be"
    elif token.word in _AFTER_DETERMINER and before.kind in ("determiner", "possessive"):
        token.kind = "adjective" if token.word == "first" else "noun"
    elif token.word == "can" and after.word == "of":
        token.kind = "noun"
    elif token.word == "whose" and before.kind in ("comma", "noun", "name"):
        token.kind = "subordinator"
    elif token.word in ("sort", "kind") and after.word != "of":
        token.kind = "noun"
    elif (token.word, after.word) in _ADVERB_OPENERS or (token.word == "of" and is_hedge):
        token.kind = "adverb"
    elif token.word in v.DO and after.word in ("not", "n't"):
        token.kind, token.lemma = "modal", ""
    elif token.word == "that" and before.kind in ("noun", "name") and opens_predicate:
        token.kind = "relative"
    elif token.word == "that" and after.kind in ("determiner", "pronoun", "name"):
        token.kind = "subordinator"
    elif token.word == "back" and before.word in ("they", "we"):
        token.kind, token.lemma, token.inflection = "noun", "back", "base"
