"""Words and sentences, cut and spelled alike in scripts and subtitles."""

import re
import unicodedata
from functools import lru_cache

STEM_LENGTH = 6  # letters compared, so that most endings and many misspellings make no difference

# Thai, Lao, Burmese, Khmer, Japanese and Chinese put no spaces between words, so each of their letters is one.
_UNSPACED = "\u0e01-\u0eff\u1000-\u109f\u1780-\u17ff\u3041-\u30fa\u3400-\u9fff"
MARKS = "\u0300-\u036f\u0591-\u05c7\u064b-\u065f\u0900-\u0963\u0981-\u0dff"  # accents and vowel signs, which \w lacks
WORD = re.compile(rf"(?:[^\W_{_UNSPACED}]+|[{MARKS}]|(?<=\w)['’`´](?=\w))++|[^\W_]")

_STOP = re.compile(r"[.!?…。！？؟।♪]|--|—")
_INNER_STOP = re.compile(rf"(?:{_STOP.pattern})\W{{0,40}}\w")
ABBREVIATION = re.compile(r"mrs?|ms|dr|st|lt|sgt|prof|mme|mlle|sra?|[a-hj-z]", re.IGNORECASE)

_NUMBERS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "
    "seventeen eighteen nineteen twenty"
)
_TENS = "thirty forty fifty sixty seventy eighty ninety"
_SPELLINGS = (
    {"ok": "okay", "gonna": "going", "wanna": "want", "gotta": "got", "kinda": "kind", "cause": "because"}
    | {"cos": "because", "cuz": "because", "em": "them", "ya": "you", "dr": "doctor", "mr": "mister", "l": "i"}
    | {str(number): word for number, word in enumerate(_NUMBERS.split())}
    | {str(10 * number): word for number, word in enumerate(_TENS.split(), 3)}
)
_SCANNED_I = re.compile(r"^l(?=['’]|[tfsn]\b)")  # OCR reads a capital I as a small l
_STRETCHED = re.compile(r"(\D)\1+")


@lru_cache(maxsize=1 << 16)
def fold(word: str) -> str:
    """The form in which a word is compared."""
    letters = unicodedata.normalize("NFKD", _SCANNED_I.sub("i", word).casefold())
    bare = unicodedata.normalize("NFC", "".join(letter for letter in letters if letter.isalnum())) or word
    return _STRETCHED.sub(r"\1", _SPELLINGS.get(bare, bare))[:STEM_LENGTH]


def split_sentences(text: str) -> list[str]:
    """The sentences that have a word. Joined, they give the text again."""
    if not _INNER_STOP.search(text):
        return [text] if WORD.search(text) else []
    cuts = [0]
    before = None
    for word in WORD.finditer(text):
        if before and ends_sentence(before[0], text[before.end() : word.start()]):
            cuts.append(after_last_space(text, before.end(), word.start()))
        before = word
    return [text[begin:end] for begin, end in zip(cuts, [*cuts[1:], len(text)], strict=True)] if before else []


def ends_sentence(word: str, gap: str) -> bool:
    """Whether the characters after a word close a sentence, as those of "3.5" and "Dr. Byron" do not."""
    if gap == " " or gap == "." or not _STOP.search(gap):
        return False
    return not (gap.strip() == "." and ABBREVIATION.fullmatch(word))


def asks(sentence: str) -> bool:
    return any(mark in sentence[-4:] for mark in "?？؟")


def after_last_space(text: str, begin: int, end: int) -> int:
    """Where to cut between two words, so that an opening quote stays with the second."""
    return max(text.rfind(" ", begin, end), text.rfind("\n", begin, end)) + 1 or end
