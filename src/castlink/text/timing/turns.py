"""What in a cue is speech, and where the cue itself says that the speaker changes."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from castlink.cast import Cast
from castlink.dialogue import Cue
from castlink.text.cast import find_person, gender_of_word
from castlink.text.timing.adverts import without_adverts
from castlink.text.timing.words import WORD

LONGEST_LABEL = 4  # words
FEWEST_USES = 2  # of a label in ordinary case that is not in the cast: once, "Remember:" is only a word
HABIT = 3  # such labels, after which the file is known to write its labels so

_ASIDE = re.compile(r"\[[^\[\]]*\]|\([^()]*\)|（[^（）]*）|【[^【】]*】|<[\\/]?[A-Za-z ]+>|^\*[^*\n]+\*$", re.M)
_DASH = r"(?:[-‐‑–—](?!-)|>>+)"
_TURN = re.compile(rf"^ *{_DASH} *|(?<=[.!?…。！？\])]) +{_DASH}(?= ?[^\W\d]| ?[\[(¿¡\"]) *| >>+ *", re.M)
_NAME = r"[^\W\d_][\w.'’#&\- ]{0,40}"
_COLON_LABEL = re.compile(rf"^({_NAME}(?:[(\[][^()\[\]\n]*[)\]])?) ?(?::(?![\d/])|：)", re.M)
_BRACKET_LABEL = re.compile(rf"[\[(（]({_NAME})(?:,[^()\[\]\n]*)?[\])）]:?")


@dataclass(frozen=True, slots=True)
class Turn:
    cue: int
    text: str
    label: str | None  # as the subtitles write it
    is_marked: bool  # a dash, chevrons or a second label say that the speaker changes here


def split_turns(cues: Sequence[Cue], cast: Cast) -> list[Turn]:
    """The spoken parts of the cues, without adverts, sounds, dashes or labels."""
    texts = without_adverts([cue.text for cue in cues])
    parts = [_TURN.split(text) for text in texts]
    every_part = [part for of_cue in parts for part in of_cue]
    labels = _colon_labels(every_part, cast), _bracket_labels(every_part, cast)
    turns: list[Turn] = []
    for number, cue in enumerate(cues):
        label, opening = cue.speaker, len(turns)
        for part in parts[number]:
            for named, text in _split_at_labels(part, *labels):
                label = named or label  # A label may stand above its dash, or before a sound.
                text = "\n".join(filter(None, (" ".join(row.split()) for row in _ASIDE.sub(" ", text).split("\n"))))
                if WORD.search(text):
                    is_marked = len(turns) > opening or cue.text.startswith(">>")
                    turns.append(Turn(number, text.lstrip(": "), label, is_marked))
                    label = None
    return turns


def _colon_labels(parts: list[str], cast: Cast) -> set[str]:
    """Which of the phrases that stand before a colon are speakers."""
    uses = Counter(label for part in parts for label in _COLON_LABEL.findall(part))
    names = {label: name for label in uses if len((name := _ASIDE.sub("", label).strip()).split()) <= LONGEST_LABEL}
    all_capitals = 2 * sum(map(str.isupper, parts)) > sum(map(bool, parts))
    recurring = {label for label, name in names.items() if _looks_like_name(name) and uses[label] >= FEWEST_USES}

    def is_label(name: str) -> bool:
        if sum(map(str.isupper, name)) > max(1, sum(map(str.islower, name))):  # as in "McKAY"
            return not all_capitals or len(name.split()) <= 2
        return _looks_like_name(name) and (len(recurring) >= HABIT or bool(find_person(name, cast)))

    return recurring | {label for label, name in names.items() if is_label(name) or cast.find(name)}


def _bracket_labels(parts: list[str], cast: Cast) -> set[str]:
    """Which asides before speech are "[Ada]" and not "[sighs]". Only the cast can tell "(ADA)" from "(SIGHS)"."""
    asides = [
        (found[1], bool(WORD.search(part, found.end()))) for part in parts if (found := _BRACKET_LABEL.match(part))
    ]
    sounds = [aside for aside, has_speech in asides if not has_speech]
    lower_case_sounds = 2 * sum(sound[0].islower() for sound in sounds) >= len(sounds)
    return {
        aside
        for aside in {aside for aside, has_speech in asides if has_speech}
        if (lower_case_sounds and aside.istitle()) or gender_of_word(aside) or _is_only_a_name(aside, cast)
    }


def _is_only_a_name(aside: str, cast: Cast) -> bool:
    """An aside such as "[ADA SIGHS]" is a sound, whoever speaks next."""
    person = find_person(aside, cast)
    return bool(person and (cast.find(aside) or aside.istitle() or len(aside.split()) == 1))


def _looks_like_name(name: str) -> bool:
    return name.istitle() or name.lower() == name.upper()  # Many alphabets have no capitals.


def _split_at_labels(text: str, colon_labels: set[str], bracket_labels: set[str]) -> list[tuple[str | None, str]]:
    label, begin = None, 0
    if (bracket := _BRACKET_LABEL.match(text)) and bracket[1] in bracket_labels:
        label, begin = bracket[1], bracket.end()
    parts = []
    for found in _COLON_LABEL.finditer(text, begin):
        if found[1] in colon_labels:
            parts.append((label, text[begin : found.start()]))
            label, begin = found[1].strip(), found.end()
    return [*parts, (label, text[begin:])]
