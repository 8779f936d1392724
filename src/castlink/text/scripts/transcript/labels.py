"""How a transcript marks its speakers: "ANA: Hello", "Ana.  Hello", "ANA - Hello", "[Ana] Hello"."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from castlink.text.cast import parse_label, split_title
from castlink.text.scripts.conventions import (
    MARKS,
    cue_name,
    is_act_title,
    is_capitals,
    is_scene_heading,
    is_transition,
)
from castlink.text.scripts.lines import MASK, Line, plain

MAX_LABEL_WORDS = 6
SHORT_TRANSCRIPT = 20  # lines, too few for every speaker to recur
SAMPLE_RUNS, SAMPLE_RUN = 10, 60  # So many runs of so many lines are enough to tell a script's habit.
RUN_ON = 2000  # characters in a line
MIN_SPEECHES_OF_DOUBTFUL_LABEL = 3  # one without a colon, or one that could be a credit

_SMALL, _CAPITAL = "a-zß-ÿά-ώа-џ", "A-ZÀ-ÞĀ-žΆ-ΫЀ-Я"
_ASIDES = r"(?P<asides>(?:\s{0,5}[(\[][^()\[\]]{0,300}[)\]]){0,3})"
_WORD = rf"[^\W\d_{_SMALL}](?:[{MASK}-]?[\w{MARKS}'’]){{0,30}}+"
_LINK = r"and|of|the|et|und|y|de|du|la|von|van|&|\#?\d+"
_TITLE = r"(?i:mrs?|ms|dra?|st|rev|mme|mlle|m|sra?)\.\s"
_NAME = rf"(?P<name>(?:{_TITLE})?(?:\d\s)?{_WORD}(?:\s{{1,3}}(?:{_WORD}|{_LINK})){{0,4}}?)"
_SHOUTED = rf"[{_CAPITAL}][{_CAPITAL}'’-]{{1,30}}"
_CAPITALS = rf"(?P<name>(?:[A-Z]{{2,3}}\.\s)?(?:Ma?c)?{_SHOUTED}(?:\s(?:{_SHOUTED}|\#?\d|&)){{0,3}})"
_COLON = re.compile(rf"(?P<name>[^\W_][^:：()\[\]!?\"“「。]{{0,70}}?){_ASIDES}\s{{0,20}}(?:：|:(?!//|(?<=\d:)\d))")
# These two also begin ordinary sentences.
_NO_MARK = re.compile(rf"{_CAPITALS}{_ASIDES}(?=\s[\"“¿¡]?(?:[{_CAPITAL}](?:['’]?[{_SMALL}]|[ ,])))")
_STOP = re.compile(
    rf"{_NAME}(?<!\b[DMS][Rr])(?<!\bM[Rr][Ss])(?<!\bM){_ASIDES}(?:(?<=[{_CAPITAL}]{{2}}),\s[{_SMALL}][^.]{{1,60}})?"
    rf"{MASK}*\.(?:\s?[-–—]+|(?!\S))"
)
_OTHER_MARKS = [
    _STOP,
    re.compile(rf"{_NAME}{_ASIDES}(?:\s{{0,20}}(?:[-–]{{1,2}}\s|—|[;=>/|](?=[\s(])))"),
    re.compile(rf"{_NAME}{_ASIDES}(?:\t|\u3000|[ \xa0]{{2}})(?=\s{{0,80}}\S)"),
    re.compile(rf"{_NAME}{_ASIDES}\s?(?=[「『\"“«„])"),
    re.compile(rf"[\[<(]{_NAME}[\]>)]{_ASIDES}:?(?=\s{{0,80}}\S)"),
    _NO_MARK,
]
# A known name whose colon was mistyped or left out.
_SLIP = re.compile(rf"{_NAME}{_ASIDES}(?:\s?;|(?<=[)\]])(?=\s[A-Z]))")
SENTENCE_START = re.compile(
    r"(?<=[.?!…)\]])(?i:(?<!\b[dm]r\.)(?<!\bms\.)(?<!\bmrs\.))\s+(?=[A-Z]|\[Scene:)|(?<=[a-z.])(?=Scene:)"
)

CREDIT = re.compile(
    r"""(?:.*\b(?:by|date|notes?|producers?|credits?|starring|stars?|number|code|aired|airdate|url|e-?mail)
    |teleplay|story|writers?|title|authors?|source|episode|season|series|transcript|transcriber|disclaimer|copyright
    |summary|synopsis|cast|characters|language|genres?|tags|category|rating|contact|posted|error|status|warning
    |from|to|cc|subject|personnages|personajes|personagens|personaggi|personen|(?:出场|登场|登場)?人物|등장인물)$""",
    re.IGNORECASE | re.VERBOSE,
)
_PUNCTUATION = re.compile(r"[.?!…。？！؟।」]")
_ALSO_A_PART = re.compile(r"(?i)\b(?:producer|writer|author|star|date|source)$")
_DIRECTION = re.compile(
    r"""(?:the|(?-i:An))$|(?:we|he|she|they|it|i|you|there|this|then|in|on|at|as|later|meanwhile|cut|fade|dissolve|scene|setting|location
    |place|time|super|caption|subtitles?|flashback|montage|shot|close|angle|enter|exit|exeunt|music|sound|s?fx|grams|chapter
    |lieu|lugar|ort|место|时间|地点|场景|場所|장소)(?![\w-])  # "In-ho" is a name
    |.*\s(?:reads?|says?|reading|saying|sees?|shows?|card|is|are|was|were|had|said|he|she|they|it|that)(?![\w-])""",
    re.IGNORECASE | re.VERBOSE,
)


@dataclass(frozen=True, slots=True)
class Labels:
    """One transcript's way of marking speakers, and the names that it marks more than once."""

    pattern: re.Pattern[str]
    recurring: frozenset[str]
    in_capitals: bool
    count: int

    def match(self, text: str, at: int = 0) -> re.Match[str] | None:
        """The label that opens `text[at:]`, with the groups `name` and `asides`."""
        label = self.pattern.match(text, at)
        if label and (self.is_recurring(label["name"]) or (_may_be_name(label["name"]) and self._is_new_name(label))):
            return label
        slip = _SLIP.match(text, at) or _COLON.match(text, at)
        return (
            slip if slip and self.is_recurring(slip["name"]) and (slip.re is _SLIP or self.pattern is _COLON) else None
        )

    def is_recurring(self, name: str) -> bool:
        return plain(name).casefold() in self.recurring

    def _is_new_name(self, label: re.Match[str]) -> bool:
        """Whether a label that is seen only once names a speaker, and is not the start of a sentence."""
        name = plain(label["name"])
        people = parse_label(name).names
        if all(map(self.is_recurring, people)):
            return self.pattern is _COLON or is_capitals(name) == self.in_capitals
        if self.pattern is _NO_MARK:
            return False
        if self.pattern is not _COLON:
            rest = label.string[label.end() : label.end() + 200]
            is_set_off = rest.startswith("  ") if label[0].endswith(".") else bool(_PUNCTUATION.search(rest))
            return is_capitals(name) if self.in_capitals else is_set_off
        first, *others = people[0].split()
        is_sentence = self.is_recurring(first) and bool(others) and others[0].islower()
        fits_case = all(is_capitals(person) or person.istitle() for person in people) or (
            not self.in_capitals and len(others) < 4
        )
        return fits_case and not is_sentence and not name[0].islower()


def find_labels(lines: list[Line]) -> Labels | None:
    """The way in which these lines mark speakers, or None if they put them on lines of their own, as screenplays do."""
    stride = max(SAMPLE_RUN, len(lines) // SAMPLE_RUNS)
    sample = [line for index, line in enumerate(lines) if index % stride < SAMPLE_RUN]
    labels = max((_labels_by(pattern, sample) for pattern in (_COLON, *_OTHER_MARKS)), key=lambda found: found.count)
    cues = Counter(
        name
        for line, below in pairwise(sample)
        if (name := cue_name(line.text)) and not name[0].islower() and _is_over_speech(line, below, labels)
    )
    cue_count = sum(count for name, count in cues.items() if name.isupper() or (count > 1 and name[-1] != "."))
    return _labels_by(labels.pattern, lines) if labels.count > cue_count else None


def _labels_by(pattern: re.Pattern[str], lines: list[Line]) -> Labels:
    texts = [line.text for line in lines]
    if len(lines) < SHORT_TRANSCRIPT:  # Copying from a page may lose every line end.
        texts = [part for text in texts for part in (SENTENCE_START.split(text) if len(text) > RUN_ON else [text])]
    found = Counter(plain(label["name"]) for text in texts if (label := pattern.match(text)))
    names = {name: count for name, count in found.items() if _may_be_name(name, count)}
    folded: Counter[str] = Counter()
    for name, count in names.items():
        folded[name.casefold()] += count
    recurring = frozenset(name for name, count in folded.items() if count > 1)
    count = sum(
        n
        for n in folded.values()
        if pattern is _COLON or n >= MIN_SPEECHES_OF_DOUBTFUL_LABEL or len(lines) < SHORT_TRANSCRIPT
    )
    in_capitals = 2 * sum(count for name, count in names.items() if name.isupper()) > folded.total()
    if in_capitals and pattern is not _COLON:
        recurring &= {name.casefold() for name in names if is_capitals(name)}
    return Labels(pattern, recurring, in_capitals, count if recurring or pattern is _COLON else 0)


def _may_be_name(written: str, count: int = 1) -> bool:
    name = plain(written)
    is_credit = CREDIT.match(name) and not (count >= MIN_SPEECHES_OF_DOUBTFUL_LABEL and _ALSO_A_PART.search(name))
    if len(name.split()) > MAX_LABEL_WORDS or is_credit or _DIRECTION.match(name):
        return False
    has_letters = any(word[0].isalpha() for word in split_title(name).words)
    is_sentence = re.search(r"\w{5}\. ", name)
    return has_letters and not (
        is_sentence or is_scene_heading(name) or is_act_title(name) or is_transition(name + ":")
    )


def _is_over_speech(line: Line, below: Line, labels: Labels) -> bool:
    if below.text.isupper() or is_scene_heading(line.text) or is_transition(line.text):
        return False
    return not labels.pattern.match(line.text) and not labels.match(below.text)
