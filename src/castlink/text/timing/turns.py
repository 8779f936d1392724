"""What in a cue is speech, and where the cue itself says that the speaker changes."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from castlink.cast import Cast
from castlink.dialogue import Cue
from castlink.text.cast import find_person, parse_label
from castlink.text.timing.words import WORD

LONGEST_LABEL = 4  # words
FEWEST_USES = 2  # of a label in ordinary case that is not in the cast: once, "Remember:" is only a word

_ADVERT = re.compile(
    r"www\.|https?://|opensubtitles|addic7ed|subscene|\S@\S+\.\w|\b(?:advertise your product|become (?:a )?vip member"
    r"|please rate this subtitle|downloaded from|(?:subtit\w*|subs|caption\w*|sync\w*|transcri\w+|ripped|encoded)"
    r"(?: (?:and|&) \w+| \w+ed| made possible)? by\b|sous-titr\w+ ?(?:par\b|:)|subt[ií]tulos (?:por|de)\b"
    r"|untertitel(?:ung)?(?: von\b|:)|(?:subtitles|translation|traduction|traducción|перевод|субтитры) ?:)",
    re.IGNORECASE,
)
_ASIDE = re.compile(r"\[[^\[\]]*\]|\([^()]*\)|（[^（）]*）|【[^【】]*】|<[\\/]?[A-Za-z ]+>|^\*[^*\n]+\*$", re.M)
_DASH = r"(?:[-‐‑–—](?!-)|>>+)"
_TURN = re.compile(rf"^ *{_DASH} *|(?<=[.!?…\])]) +{_DASH}(?= ?[^\W\d]| ?[\[(¿¡\"]) *| >>+ *", re.M)
_NAME = r"[^\W\d_][\w.'’#&\- ]{0,40}"
_COLON_LABEL = re.compile(rf"^({_NAME}(?:[(\[][^()\[\]\n]*[)\]])?) ?(?::(?!\S)|：)", re.M)
_BRACKET_LABEL = re.compile(rf"[\[(（]({_NAME})(?:,[^()\[\]\n]*)?[\])）]:?")


@dataclass(frozen=True, slots=True)
class Turn:
    cue: int
    text: str
    label: str | None  # as the subtitles write it
    is_marked: bool  # a dash or chevrons say that the speaker changes here


def split_turns(cues: Sequence[Cue], cast: Cast) -> list[Turn]:
    """The spoken parts of the cues, without adverts, sounds, dashes or labels."""
    labels = _labels(cues, cast)
    turns = []
    for number, cue in enumerate(cues):
        if _ADVERT.search(cue.text):
            continue
        label = cue.speaker
        opening = len(turns)
        for part in _TURN.split(cue.text):
            for named, text in _split_at_labels(part, labels, cast):
                label = named or label  # A label may stand above its dash, or before a sound.
                text = "\n".join(filter(None, (" ".join(row.split()) for row in _ASIDE.sub(" ", text).split("\n"))))
                if WORD.search(text):
                    is_marked = len(turns) > opening or cue.text.startswith(">>")
                    turns.append(Turn(number, text.lstrip(": "), label, is_marked))
                    label = None
    return turns


def _labels(cues: Sequence[Cue], cast: Cast) -> set[str]:
    """Which of the phrases that stand before a colon are speakers."""
    uses = Counter(name for cue in cues for part in _TURN.split(cue.text) for name in _COLON_LABEL.findall(part))
    all_capitals = 2 * sum(cue.text.isupper() for cue in cues) > len(cues)
    labels = set()
    for label, count in uses.items():
        name = _ASIDE.sub("", label).strip()
        if len(name.split()) > LONGEST_LABEL:
            continue
        in_capitals = sum(map(str.isupper, name)) > sum(map(str.islower, name))  # as in "McKAY"
        looks_like_name = name.istitle() or name.lower() == name.upper()
        stands_out = in_capitals and not (all_capitals and len(name.split()) > 2)
        if stands_out or find_person(name, cast) or (looks_like_name and count >= FEWEST_USES):
            labels.add(label)
    return labels


def _split_at_labels(text: str, labels: set[str], cast: Cast) -> list[tuple[str | None, str]]:
    label, begin = None, 0
    if (bracket := _BRACKET_LABEL.match(text)) and _is_name(bracket[1], text[bracket.end() :], cast):
        label, begin = bracket[1], bracket.end()
    parts = []
    for found in _COLON_LABEL.finditer(text, begin):
        if found[1] in labels:
            parts.append((label, text[begin : found.start()]))
            label, begin = found[1].strip(), found.end()
    return [*parts, (label, text[begin:])]


def _is_name(aside: str, rest: str, cast: Cast) -> bool:
    """Whether an aside is "[Ada]" and not "[sighs]". Only the cast can tell "(ADA)" from "(SIGHS)"."""
    return bool(WORD.search(rest) and parse_label(aside).names and find_person(aside, cast))
