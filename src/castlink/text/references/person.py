"""The grammatical person of a spoken name, by logistic regression on the small words and marks around it.

Letter case plays no part, so subtitles all in capitals or all in lower case are read alike.
"""

import json
import re
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from castlink.text.parsing import usual_tag

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
PERSONS = ("first", "second", "third")
NAME = "<name>"

_TOKEN = re.compile(r"[^\W_]+(?:-[^\W_]+)*|'(?:s|m|re|ll|ve|d|t)\b|\.{2,}|-{2,}|[.,!?:]", re.IGNORECASE)
_TITLE_STOP = re.compile(r"\b(mrs?|ms|dr|prof|sgt|lt|col|capt|st) ?\.", re.IGNORECASE)
_PLAIN = str.maketrans({"’": "'", "…": "...", "—": "--", "–": "--"})
_SPELT_OUT = {"am": "'m"}
_INTRODUCTION = re.compile(r"\b(?:i 'm|my name is|name 's|call me|'s me ,)$")
_VERBS = frozenset("""didn doesn isn wasn hasn won can couldn wouldn shouldn 'll 'd""".split())
_PAUSES = {",": ",", ":": ",", "--": "pause", "...": "pause", "..": "pause", ".": "stop", "!": "stop", "?": "stop"}
GREETINGS = frozenset(
    """hey hi hello oh yeah yes no okay ok well thanks please look listen sorry bye goodbye morning night uh
    uhh um ah god""".split()
)
_BEFORE_CALL = frozenset({",", "stop", "pause", "greeting"})
_AFTER_CALL = frozenset({",", "stop", "pause", "greeting", "i", "you", "what"})
_AFTER_SUBJECT = frozenset({"verb", "is", "was", "'s", "and"})
# Any other word is known only by its part of speech.
_SMALL_WORDS = frozenset(
    """i me my you your he him his she her it this that is am are was 's 'm and or name call meet where who
    what about to with for of the a not here on""".split()
)


def tokens(text: str) -> list[str]:
    """Words, clitics and marks, in their own letter case."""
    return _TOKEN.findall(_TITLE_STOP.sub(r"\1", text.translate(_PLAIN)))


def features(words: list[str], begin: int, end: int) -> list[str]:
    """What is known of the name `words[begin:end]`."""
    padded = ["."] * 3 + [_SPELT_OUT.get(word.lower(), word.lower()) for word in words] + ["."] * 2
    third_last, second_last, last = map(_kind, padded[begin : begin + 3])
    following, later = map(_kind, padded[end + 3 : end + 5])
    rest = padded[end + 3 :]
    # A name that is called out stands outside the clause: nothing governs it, and it governs nothing.
    set_off = last in _BEFORE_CALL, following in _AFTER_CALL
    introduced = bool(_INTRODUCTION.search(" ".join(padded[begin : begin + 3]))) and following != "'s"
    found = [
        "always",
        f"after {last}",
        f"after {second_last} {last}",
        f"after {third_last} {second_last} {last}",
        f"before {following}",
        f"before {following} {later}",
        f"between {last} {following}",
        f"set off {set_off}",
        f"set off before {set_off[0]}",
        f"set off after {set_off[1]}",
        f"marked {rest[0] if rest[0] in _PAUSES else ''} {set_off[0]}",
        f"free {all(set_off)}",
        f"introduced {introduced}",
        f"in a clause {following in _AFTER_SUBJECT}",
        f"ends in {next((word for word in rest if word in '.!?'), '.')} {set_off}",
    ]
    return found + [f"with {word} {set_off}" for word in ("you", "he", "she") if word in padded]


def person_probabilities(words: list[str], begin: int, end: int) -> NDArray[np.float64]:
    """For the first, second and third person."""
    weights = _weights()
    odds = np.exp(np.sum([weights[feature] for feature in features(words, begin, end) if feature in weights], axis=0))
    return odds / odds.sum()


def _kind(word: str) -> str:
    if word in _SMALL_WORDS or word == NAME:
        return word
    if word in _PAUSES or word in GREETINGS:
        return _PAUSES.get(word, "greeting")
    tag = usual_tag(word)
    return "verb" if word in _VERBS or tag in ("VBZ", "VBD", "VBN", "MD", "NNS") else tag[:2]


@cache
def _weights() -> dict[str, list[float]]:
    """From `python -m training.references`."""
    return json.loads(WEIGHTS_FILE.read_bytes())
