"""The noun phrases of a sentence whose verbs are marked."""

from dataclasses import dataclass

from castlink.text.frames import vocabulary as v
from castlink.text.frames.tokens import Tokens

_MODIFIERS = frozenset({"noun", "name", "adjective", "quantifier"})


@dataclass(frozen=True, slots=True)
class Phrase:
    """A noun phrase. Spans count in the script's text."""

    word: str  # its main word, in lower case
    head: tuple[int, int]
    span: tuple[int, int]
    owner: tuple[int, int] | None  # the "her" of "her eyes", or the "Ada" of "Ada's eyes"
    first: int  # these two count tokens
    last: int


def find_phrases(tokens: Tokens) -> list[Phrase]:
    phrases: list[Phrase] = []
    index = 0
    while index < len(tokens):
        if (phrase := _phrase_from(tokens, index)) is None:
            index += 1
            continue
        index = phrase.last + 1
        if phrases and phrases[-1].word in v.AMOUNTS - {"none"} and tokens[phrases[-1].last + 1].word == "of":
            amount = phrases[-1]
            if amount.last + 2 == phrase.first:
                phrases.pop()
                span = amount.span[0], phrase.span[1]
                phrase = Phrase(phrase.word, phrase.head, span, phrase.owner, amount.first, phrase.last)
        phrases.append(phrase)
    return phrases


def _phrase_from(tokens: Tokens, first: int) -> Phrase | None:
    opener = tokens[first]
    if opener.kind == "pronoun" and tokens.at(first + 1).kind != "possessive":
        last = first + (tokens.at(first + 1).word in ("both", "all", "each"))
        return Phrase(opener.word, opener.span, opener.span, None, first, last)
    if opener.kind not in _MODIFIERS | {"determiner", "pronoun"}:
        return None
    owner = opener.span if opener.word in ("his", "her") else None
    index, head = first, None
    while index == first or _continues(tokens, index, head):
        token = tokens[index]
        if token.kind == "possessive":
            owner, head = tokens[index - 1].span, None
        elif token.kind in ("noun", "name", "quantifier") and not (head is not None and _trails(tokens, index, head)):
            head = index
        index += 1
    if head is None:
        is_bare_adjective = tokens[index - 1].kind == "adjective" and (opener.kind == "determiner" or owner)
        if not is_bare_adjective:
            return None
        head = index - 1
    return Phrase(tokens[head].word, tokens[head].span, (opener.span[0], tokens[head].span[1]), owner, first, head)


def _continues(tokens: Tokens, index: int, head: int | None) -> bool:
    token, before, after = tokens.at(index), tokens[index - 1], tokens.at(index + 1)
    if token.kind == "possessive":
        return True
    if head is None or before.kind == "quantifier":
        if token.kind in ("comma", "conjunction"):
            return before.kind == "adjective" and after.kind in ("adjective", "noun") and head is None
        if token.kind == "determiner":
            return before.word in ("all", "both") or token.word in ("few", "many")
        return token.kind in _MODIFIERS or (token.kind == "adverb" and head is None and after.kind in _MODIFIERS)
    if token.kind == "name":
        # "On the pier Ada waits" has two phrases, and "the old guard Ben" one.
        is_fronted = tokens.at(index - 2).kind == "determiner" and tokens.at(index - 3).kind != "verb"
        return before.kind != "noun" or after.kind == "noun" or not (is_fronted and after.finite)
    return token.kind == "noun" or (token.kind == "adjective" and not before.plural)


def _trails(tokens: Tokens, index: int, head: int) -> bool:
    """The "shut" of "slams the door shut"."""
    token = tokens[index]
    return tokens[head].kind != "quantifier" and token.word in v.RESULTS
