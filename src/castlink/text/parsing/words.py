"""Cutting English into sentences and words, and undoing a screenplay's capitals."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.metadata import distribution
from itertools import pairwise
from pathlib import Path

_WORD = re.compile(
    r"""
      (?:Mrs?|Ms|Dr|Prof|Sgt|Lt|Col|Capt|Gen|Det|St|Jr|Sr|Int|Ext)\.
    | (?:[^\W\d_]\.){2,}                        # initials
    | \d0['’]s\b                                # an age
    | [^\W_]+?(?=n['’]t\b) | n['’]t\b
    | (?<=[\w\u0300-\u036f])['’](?:s|re|ll|ve|d|m)\b
    | (?<=s)['’](?=\s)                          # the possessive of a name in -s
    | [^\W_]+(?:['’](?!(?:s|re|ll|ve|d|m)\b)[^\W_]+|-(?!(?:s?he|his|her|and|as)\b)[^\W_]+
               |[\u0300-\u036f]+[^\W_]*)*       # accents that are stored apart from their letters
    | \.{2,} | -{2,} | [^\w\s*]
    """,
    re.VERBOSE | re.IGNORECASE,
)
_SPELLINGS = str.maketrans({"’": "'", "‘": "'", "“": '"', "”": '"', "—": "--", "–": "--", "…": "..."})
_STOPS = frozenset(".!?")
_PAUSES = frozenset({"...", "..", "--", "-", ":", '"', "(", ")", "[", "]"})
_JARGON = frozenset(
    """int int. ext ext. pov p.o.v. cu c.u. ecu os o.s. vo v.o. oc o.c. bg b.g. fg f.g. sfx vfx fx cgi cont contd
    intercut closeup offscreen onscreen tv t.v. ok""".split()
)
# No sentence is this long; text that has lost its full stops is cut, which keeps the work linear.
_LONGEST_SENTENCE = 120


@dataclass(slots=True)
class Word:
    """A word or a mark. Tags are the Penn Treebank's, and relations are those of spaCy's English models."""

    text: str  # as written, but with plain quotes and dashes
    span: tuple[int, int]
    form: str = ""  # as ordinary prose would write it in mid-sentence: only names have a capital
    tag: str = ""
    relation: str = "dep"
    head: int = 0  # index into the sentence; the root is its own head


Sentence = list[Word]


def split_passages(
    text: str, spans: Iterable[tuple[int, int]], names: Collection[tuple[str, ...]]
) -> list[list[Sentence]]:
    """The sentences of each span of `text`. `names`, as words in lower case, are what no tagger can guess."""
    passages = [_split_sentences(text, span) for span in spans]
    _restore_case([sentence for passage in passages for sentence in passage], names)
    return passages


def _split_sentences(text: str, span: tuple[int, int]) -> list[Sentence]:
    sentences: list[Sentence] = [[]]
    for match in _WORD.finditer(text, *span):
        word = Word(unicodedata.normalize("NFC", match[0]).translate(_SPELLINGS), match.span())
        current = sentences[-1]
        if current and (_ends_before(current[-1], word) or len(current) >= _LONGEST_SENTENCE):
            sentences.append([])
        sentences[-1].append(word)
    return [sentence for sentence in sentences if sentence]


def _ends_before(last: Word, word: Word) -> bool:
    if last.text in _STOPS:
        return word.text not in _STOPS
    return last.text in ("...", "--") and word.text in ("He", "She", "They", "It", "The", "We", "Then")


@cache
def lexicon() -> dict[str, str]:
    """The commonest tag of each word, from Brill's lexicon as TextBlob ships it.

    Read as a file, since importing TextBlob loads all of NLTK, which takes longer than tagging a screenplay.
    """
    path = Path(str(distribution("textblob").locate_file("textblob/en/en-lexicon.txt")))
    lines = path.read_text(encoding="utf-8").splitlines()
    return {word: tag for word, _, tag in (line.partition(" ") for line in lines)}


@lru_cache(maxsize=1 << 14)
def is_common(word: str) -> bool:
    """Whether this is an ordinary word of English, whatever else it may be."""
    tags, word = lexicon(), word.lower().rpartition("-")[2]
    if word in _JARGON:
        return True
    if word not in tags and tags.get(word.capitalize()) == "NNP":
        return False
    stems = (word.removesuffix(ending) for ending in ("", "s", "es", "ed", "d", "ing", "ly"))
    return any(len(stem) > 2 and stem in tags for stem in stems) or word in tags


def _restore_case(sentences: Collection[Sentence], names: Collection[tuple[str, ...]]) -> None:
    """Fill in each word's `form`. `names`, as words in lower case, are names wherever they have capitals."""
    proper = {name[0] for name in names if len(name) == 1} | _capitalised_by_habit(sentences)
    longer = defaultdict(list)
    for name in names:
        if len(name) > 1:
            longer[name[0]].append(name)
    for sentence in sentences:
        keys = tuple(word.text.lower().rstrip(".") for word in sentence)
        name_end = 0
        for index, word in enumerate(sentence):
            lower = word.text.lower()
            if word.text[0].isupper():
                lengths = (len(name) for name in longer.get(keys[index], ()) if keys[index : index + len(name)] == name)
                name_end = max(name_end, index + max(lengths, default=0))
                is_name = index < name_end or keys[index] in proper or not is_common(lower)
            else:
                is_name = lower in proper and not is_common(lower)
            word.form = lower.capitalize() if is_name else lower
        for before, word in pairwise(sentence):
            if before.form.istitle() and word.text.isupper() and before.text.isupper() and _is_surname(word.text):
                word.form = word.text.capitalize()
            if word.form.istitle() and before.text.endswith(".") and before.text[0].isupper():
                before.form = before.text.capitalize()


def _is_surname(word: str) -> bool:
    """Tell "ADA STONE" from "ADA STANDS"."""
    tags = lexicon()
    return tags.get(word.capitalize()) == "NNP" and tags.get(word.lower()) in ("NN", "JJ")


def _capitalised_by_habit(sentences: Iterable[Sentence]) -> set[str]:
    """Words that mostly have a first capital even in mid-sentence, as a dog called Biscuit has."""
    votes: Counter[str] = Counter()
    for sentence in sentences:
        for before, word in pairwise(sentence):
            if word.text.islower():
                votes[word.text] -= 1
            elif word.text.istitle() and len(word.text) > 1 and before.text not in _PAUSES:
                votes[word.text.lower()] += 1
    tags = lexicon()
    return {
        word
        for word, vote in votes.items()
        if vote > 0 and word not in _JARGON and tags.get(word, "NN").startswith(("NN", "JJ", "MD"))
    }
