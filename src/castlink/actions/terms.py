"""Words as the index holds them and as a query asks for them."""

import re
import unicodedata
from typing import NamedTuple

_WORD = re.compile(r"[^\W_]+")
_POSSESSIVE = re.compile(r"['’]s\b")


class Terms(NamedTuple):
    """The words by which an action is found. Verbs and nouns are there in all forms, so queries need no stemmer."""

    subject: str
    verb: str
    object: str
    detail: str
    location: str
    spoken: str


def words_of(text: str) -> list[str]:
    """In lower case, without accents, marks or possessive endings."""
    if not text.isascii():
        text = "".join(c for c in unicodedata.normalize("NFKD", text) if not unicodedata.category(c).startswith("M"))
    return _WORD.findall(_POSSESSIVE.sub("", text.lower()))
