"""A word's letters: its prefixes, and a signature by which it is likened to the other language's words."""

import re
from unicodedata import east_asian_width

import numpy as np
from anyascii import anyascii

from castlink.bitext.corpus import Integers

SIGNATURE_BITS = 256
MAX_SPELLED = 24  # letters; more would fill the signature

_PUNCTUATION = "".join(map(chr, [*range(0x2010, 0x2028), *range(0x3001, 0x3003), *range(0x3008, 0x3012)]))
_PUNCTUATION += "!\"'()*,-.:;?[]_{}¡«»¿،؛؟۔।！（），：；？"
# One sound, as different languages spell it in Latin letters.
_SOUNDS = {"ph": "f", "th": "t", "x": "cs", "qu": "c", "ts": "c", "ch": "c", "kh": "c", "sh": "s", "zh": "s"}
_LETTERS = str.maketrans("kqywzj", "ccivsi", "'`")
_DOUBLED = re.compile(r"([a-z])\1")


def bare(word: str) -> str:
    """Without the punctuation that untokenised text leaves on it."""
    return word.strip(_PUNCTUATION) or word


def prefix(word: str, length: int) -> str:
    """A character of Chinese, Japanese or Korean says as much as two or three letters."""
    return word[: length // 2 if word and east_asian_width(word[0]) == "W" else length]


def in_latin(word: str) -> str:
    return word if word.isascii() else anyascii(word).lower()


def signatures(words: list[str]) -> Integers:
    """A bit for each pair of letters that stand side by side or one apart, the start of the word counting as a letter.

    Words are first spelled by their sound in Latin letters, so that names and loan words match across scripts.
    """
    text = "".join("\n" + in_latin(bare(word))[:MAX_SPELLED].replace("\n", "") for word in words)
    for spelled, sound in _SOUNDS.items():
        text = text.replace(spelled, sound)
    letters = np.frombuffer(_DOUBLED.sub(r"\1", text.translate(_LETTERS)).encode(), np.uint8).astype(np.uint32)
    owners = (letters == ord("\n")).cumsum() - 1
    bits = np.zeros((len(words), SIGNATURE_BITS), bool)
    for gap in (1, 2):
        # Knuth's multiplicative hash: the top byte of the product mixes both letters.
        hashes = (letters[:-gap] * 251 + letters[gap:]) * np.uint32(2654435761) >> 24
        inside = owners[:-gap] == owners[gap:]
        bits[owners[gap:][inside], hashes[inside]] = True
    return np.packbits(bits, axis=1).view(np.uint64)
