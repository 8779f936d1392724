"""What in a cue is speech, and where the cue itself says that the speaker changes."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from castlink.cast import Cast
from castlink.dialogue import Cue
from castlink.text.cast import find_person, vocabulary
from castlink.text.timing.adverts import without_adverts
from castlink.text.timing.words import MARKS, WORD

LONGEST_LABEL = 4  # words
FEWEST_USES = 2  # of a label in ordinary case that is not in the cast: once, "Remember:" is only a word
HABIT = 3  # such labels, after which the file is known to write its labels so

_ASIDE = re.compile(
    r"\[[^\[\]]*\]|\([^()]*\)|（[^（）]*）|【[^【】]*】|<[\\/]?[A-Za-z ]+>|^\*[^*\n]+\*$|^\*[a-z ]+\*(?= [A-Z])|≪", re.M
)
_SHOUTED_SOUND = re.compile(r"(?:\A|(?<=[.?!]\n))[A-Z][A-Z ,'-]{3,60}[A-Z](?=\Z|\n[A-Z]['a-z ])")  # "DOOR SLAMS"
_DASH = r"(?:[-‐‑–—](?!-)|>>+)"
_TURN = re.compile(
    rf"^ *{_DASH} *|(?<=[.!?…。！？\])]) +{_DASH}(?= ?[^\W\d]| ?[\[(¿¡\"]) *| >>+ *"
    r"|(?<=[^\x00-\u06ff]) +-(?=[^\x00-\u06ff])|(?<=[\u0590-\u06ff]) -$",  # Right to left, the dash may come last.
    re.M,
)
_TITLE = "|".join(sorted(vocabulary.DOTTED_TITLES))
_OPENING = r"(?:^|(?<=[.?!…\])] )|(?<=[≪）]))"
_NAME = rf"(?:(?i:{_TITLE})\. )?[^\W\d_](?:[\w{MARKS}'’#&\- ]|\.(?! )|(?<=\b[A-Z])\.){{0,40}}?"
_MANNER = r"(?:in|on|over) [\w ]{1,20}|whisper(?:s|ing)|shout(?:s|ing)|sing(?:s|ing)|narrating|reading"
_COLON_LABEL = re.compile(
    rf"{_OPENING}({_NAME}(?:[(\[][^()\[\]\n]{{0,80}}[)\]]|, (?i:{_MANNER}))?) ?(?::(?![\d/])|：)", re.M
)
_BRACKET_LABEL = re.compile(
    rf"{_OPENING}[\[(（]({_NAME})(?:\([ぁ-ヿ]{{1,20}}\))?(?:,([^()\[\]\n]{{0,80}})| ((?i:{_MANNER})))?[\])）]:?", re.M
)


@dataclass(frozen=True, slots=True)
class Turn:
    cue: int
    text: str
    label: str | None  # as the subtitles write it
    is_marked: bool  # a dash, chevrons or a second label say that the speaker changes here


def split_turns(cues: Sequence[Cue], cast: Cast) -> list[Turn]:
    """The spoken parts of the cues, without adverts, sounds, dashes or labels."""
    texts = _without_shouted_sounds(without_adverts([cue.text for cue in cues]))
    parts = [_TURN.split(text) for text in texts]
    every_part = [part for of_cue in parts for part in of_cue]
    colon_labels, bracket_labels = _colon_labels(every_part, cast), _bracket_labels(every_part, cast)
    turns: list[Turn] = []
    for number, cue in enumerate(cues):
        label, opening = cue.speaker, len(turns)
        for part in parts[number]:
            for named, text in _split_at_labels(part, colon_labels, bracket_labels):
                label = named or label  # A label may stand above its dash, or before a sound.
                text = "\n".join(filter(None, (" ".join(row.split()) for row in _ASIDE.sub(" ", text).split("\n"))))
                if WORD.search(text):
                    is_marked = len(turns) > opening or cue.text.startswith(">>")
                    turns.append(Turn(number, text.lstrip(": "), label, is_marked))
                    label = None
    return turns


def _without_shouted_sounds(texts: list[str]) -> list[str]:
    """British captions write sounds in capitals, with no brackets and no full stop."""
    quiet = [_SHOUTED_SOUND.sub("", text) for text in texts]
    is_habit = sum(map(str.__ne__, texts, quiet)) >= HABIT and 4 * sum(map(str.isupper, texts)) < len(texts)
    return quiet if is_habit else texts


def _colon_labels(parts: list[str], cast: Cast) -> set[str]:
    """Which of the phrases that stand before a colon are speakers."""
    uses = Counter(label for part in parts for label, *_ in _colon_marks(part))
    names = {
        label: name
        for label in uses
        if len((name := _ASIDE.sub("", label).partition(",")[0].strip()).split()) <= LONGEST_LABEL
    }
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
        (found[1], bool(WORD.search(part, found.end()))) for part in parts for found in _BRACKET_LABEL.finditer(part)
    ]
    sounds = [aside for aside, has_speech in asides if not has_speech]
    lower_case_sounds = 2 * sum(sound[0].islower() for sound in sounds) >= len(sounds)
    # Japanese captions have no letter case to tell by. A name is what often comes before speech, and never alone.
    uses = Counter(aside for aside, _ in asides if "ぁ" <= aside[0] <= "\u9fff")
    return ({aside for aside, count in uses.items() if count >= HABIT} - set(sounds)) | {
        aside
        for aside in {aside for aside, has_speech in asides if has_speech}
        if (lower_case_sounds and aside.istitle()) or _is_role(aside) or _is_only_a_name(aside, cast)
    }


def _is_role(aside: str) -> bool:
    """ "[reporter]", "[man 2]"."""
    return aside.lower().rstrip("#0123456789 ") in vocabulary.ROLES


def _is_only_a_name(aside: str, cast: Cast) -> bool:
    """An aside such as "[ADA SIGHS]" is a sound, whoever speaks next."""
    person = find_person(aside, cast)
    return bool(person and (cast.find(aside) or aside.istitle() or len(aside.split()) == 1))


def _looks_like_name(name: str) -> bool:
    return name.istitle() or name.lower() == name.upper()  # Many alphabets have no capitals.


def _colon_marks(text: str) -> list[tuple[str, int, int]]:
    return [(found[1], *found.span()) for found in _COLON_LABEL.finditer(text)] if ":" in text or "：" in text else []


def _split_at_labels(text: str, colon_labels: set[str], bracket_labels: set[str]) -> list[tuple[str | None, str]]:
    marks = [mark for mark in _colon_marks(text) if mark[0] in colon_labels]
    for found in _BRACKET_LABEL.finditer(text) if bracket_labels else ():
        if found[1] in bracket_labels:
            manner = found[2] or found[3]
            marks.append((f"{found[1]} ({manner})" if manner else found[1], *found.span()))
    parts: list[tuple[str | None, str]] = []
    label, begin = None, 0
    for name, start, end in sorted(marks, key=lambda mark: mark[1]):
        if start >= begin:
            parts.append((label, text[begin:start]))
            label, begin = re.sub(r", (.+)", r" (\1)", name.strip()), end
    return [*parts, (label, text[begin:])]
