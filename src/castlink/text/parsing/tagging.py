"""Parts of speech from a lexicon, corrected by context for the present tense in which scripts are written."""

from functools import lru_cache

from castlink.text.parsing.words import Sentence, Word, lexicon

FINITE = frozenset({"VBZ", "VBP", "VBD", "MD"})
NOUNS = frozenset({"NN", "NNS", "NNP"})
ADJECTIVES = frozenset({"JJ", "JJR", "JJS", "CD"})
PARTICIPLES = frozenset({"VBG", "VBN"})
SUBORDINATORS = frozenset(
    {"as", "while", "when", "before", "after", "until", "because", "if", "that", "where", "since", "though", "so"}
)

_SINGULAR_SUBJECTS = frozenset({"he", "she", "it", "who", "which", "everyone", "someone", "somebody", "nobody"})
_PLURAL_SUBJECTS = frozenset({"we", "they", "you", "i"})
_BEFORE_NOUN = frozenset({"DT", "PRP$", "POS"})
_AFTER_VERB = frozenset({"DT", "PRP", "PRP$", "NNP", "IN", "TO", "RB", "RP"})
_BY_ENDING = (("ing", "VBG"), ("ed", "VBN"), ("ly", "RB"), ("ss", "NN"), ("s", "NNS"), ("y", "JJ"), ("ish", "JJ"))
_EDGE = Word("", (0, 0), tag=".")


def tag(sentence: Sentence) -> None:
    """Fill in each word's `tag`."""
    for word in sentence:
        word.tag = usual_tag(word.form)
    padded = [*sentence, _EDGE, _EDGE]
    before, has_verb = _EDGE, False
    for index, word in enumerate(sentence):
        word.tag = _in_context(word, before, padded[index + 1], padded[index + 2], has_verb)
        has_verb = word.tag in FINITE or (has_verb and word.form not in SUBORDINATORS and word.tag not in ",:CC")
        has_verb |= word.tag == "VB"
        if word.tag != "RB":
            before = word


@lru_cache(maxsize=1 << 14)
def usual_tag(form: str) -> str:
    if form[0].isupper():
        return "NNP"
    if form[0].isdigit():
        return "CD"
    if form in ("'s", "'"):
        return "POS"
    if not any(map(str.isalpha, form)):
        return {",": ",", "&": "CC", ".": ".", "!": ".", "?": ".", '"': "''", "#": "''"}.get(form, ":")
    if known := lexicon().get(form):
        return {"NNP": "NN", "NNPS": "NNS"}.get(known, known.partition("|")[0])
    return next((tag for ending, tag in _BY_ENDING if form.endswith(ending)), "NN")


def _in_context(word: Word, before: Word, after: Word, later: Word, has_verb: bool) -> str:
    tag = word.tag
    if word.form == "her":
        return "PRP$" if _opens_noun_phrase(after, later) else "PRP"
    if word.form == "'s":
        is_verb = before.tag not in NOUNS or after.tag in ("DT", "IN") or after.form in ("not", "been", "got")
        return "VBZ" if is_verb or (after.tag == "VBG" and later.tag not in NOUNS) else "POS"
    if before.tag in _BEFORE_NOUN | {"JJ"} and before.form not in ("this", "that", "all", "both", "another"):
        if tag in ("VB", "VBP") or (tag == "JJ" and after.tag in FINITE):
            return "NN"
        return "NNS" if tag == "VBZ" and word.form not in ("is", "has") and before.tag != "JJ" else tag
    if tag == "NNS" and word.form.endswith("s") and _is_verb_in_s(before, after, has_verb):
        return "VBZ"
    if tag in ("NN", "VB", "VBP"):
        if before.form in _PLURAL_SUBJECTS or (before.tag in ("NNS", "NNP") and tag != "NN" and not has_verb):
            return "VBP"
        if before.tag == "MD" or before.form == "n't" or (before.tag == "TO" and after.tag in ("DT", "PRP", "PRP$")):
            return "VB"
        if tag == "NN" and before.tag == "NNP" and not has_verb and after.tag in _AFTER_VERB:
            return "VBP"
    if tag in ("VBD", "VBN"):
        return "VBD" if before.form in _SINGULAR_SUBJECTS or word.form in ("was", "were", "had", "did") else "VBN"
    return tag


def _opens_noun_phrase(word: Word, after: Word) -> bool:
    if word.tag in PARTICIPLES | {"JJ"}:
        return after.tag in NOUNS | ADJECTIVES | {"VB", "VBZ"} or (after.tag == "," and word.tag == "JJ")
    return word.tag in NOUNS | ADJECTIVES | {"VB", "VBP", "VBZ"} or word.form == "back"


def _is_verb_in_s(before: Word, after: Word, has_verb: bool) -> bool:
    """Tell "the guard steps back" from "the stone steps"."""
    if before.form in _SINGULAR_SUBJECTS or before.tag == "NNP":
        return True
    if after.tag in ("VBP", "VB", "POS") or after.form == "of":
        return False
    if before.tag == "NNS":
        return not has_verb
    if before.tag == "NN":
        return not has_verb or after.tag in ("DT", "PRP$")
    return before.tag in (",", ":", "CC", ".") and (after.tag in _AFTER_VERB or before.tag != ".")
