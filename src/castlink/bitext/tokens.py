"""Running text cut into tokens, by Unicode's word boundaries and, where there are no spaces, by ICU's dictionaries."""

import re
from functools import lru_cache

from icu4py.breakers import WordBreaker

from castlink.bitext.corpus import Side

UNCUT = 1.6  # tokens in each token, on average. Punctuation alone makes about 1.15, and Chinese 5 or more.
SAMPLE_TOKENS = 1000
_DOTS = re.compile(r"(\.{2,})")
_ELISION = re.compile(r"(\w+)['’](\w+)")
_SPACES = re.compile(r"[\s\u200b]+")


def tokenise(text: str) -> list[str]:
    """Words and punctuation apart, in any language.

    >>> tokenise("Ada's here... l'épave!")
    ['Ada', "'s", 'here', '...', "l'", 'épave', '!']
    """
    return [token for run in _SPACES.split(text) for token in _cut(run)]


def is_uncut(side: Side) -> bool:
    """Whether its tokens are mostly several words each, as in a language that is written without spaces."""
    sample = side.tokens[:: len(side.tokens) // SAMPLE_TOKENS + 1]
    words = [side.words[token] for token in sample]
    return sum(1 if word.isascii() else len(tokenise(word)) for word in words) > UNCUT * len(words)


@lru_cache(maxsize=1 << 17)
def _cut(run: str) -> tuple[str, ...]:
    tokens: list[str] = []
    for number, part in enumerate(_DOTS.split(run)):
        for word in [part] if number % 2 else WordBreaker(part, "en"):
            tokens += _apart(*elided.groups()) if (elided := _ELISION.fullmatch(word)) else [word]
    return tuple(tokens)


def _apart(before: str, after: str) -> list[str]:
    """The apostrophe between them stays with the shorter."""
    return [before + "'", after] if len(before) < len(after) or before.lower() == "qu" else [before, "'" + after]
