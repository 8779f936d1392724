"""The subtitles' speech as pieces: the parts of sentences that lie within one turn of one cue."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum
from operator import or_

from castlink.dialogue import Cue
from castlink.text.timing.turns import Turn
from castlink.text.timing.words import WORD, ends_sentence, split_sentences

PUNCTUATED_SHARE = 0.2  # of turns that close a sentence; speech recognition and Chinese subtitles have fewer
STOPPED_SHARE = 0.2  # Korean and Japanese subtitles mark questions, and leave other sentences open
DASHED_SHARE = 0.02  # of turns with a mark; a file with fewer leaves changes of speaker unmarked
LONG_PAUSE = 2.0  # seconds, after which a sentence does not go on

_FULL_STOP = re.compile(r"(?<!\.)\.(?!\.)|[。।۔։።]")


class Break(IntEnum):
    """What stands before a word, as far as it tells whether the speaker changes there."""

    NONE = 0
    CLAUSE = 1  # a comma, or a cue that goes on with the sentence of the one before
    SENTENCE = 2  # within a cue, in a file that marks its changes of speaker
    OPEN = 3  # a new sentence that anyone may say
    TURN = 4  # a dash
    UNKNOWN = 5  # between two words of subtitles with no punctuation


@dataclass(frozen=True, slots=True)
class Piece:
    cue: int
    text: str
    breaks: tuple[Break, ...]  # one before each word
    label: str | None = None


def split_pieces(turns: Sequence[Turn], cues: Sequence[Cue]) -> list[Piece]:
    sentences = [split_sentences(turn.text) for turn in turns]
    closed = [_is_closed(of_turn[-1]) for of_turn in sentences]
    punctuated = sum(map(or_, closed, (len(of_turn) > 1 for of_turn in sentences))) >= PUNCTUATED_SHARE * len(turns)
    has_stops = sum(bool(_FULL_STOP.search(turn.text)) for turn in turns) >= STOPPED_SHARE * len(turns)
    dashed = sum(turn.is_marked for turn in turns) > DASHED_SHARE * len(turns)
    pieces = []
    for index, turn in enumerate(turns):
        before = turns[index - 1] if index else None
        if turn.is_marked or (before and before.cue == turn.cue):
            opening = Break.TURN
        elif before and punctuated and has_stops and not turn.label and _goes_on(before, closed[index - 1], turn, cues):
            opening = Break.CLAUSE
        else:
            opening = Break.OPEN
        for text in sentences[index]:
            inner = [_break(gap) if punctuated else Break.UNKNOWN for gap in WORD.split(text)[1:-1]]
            pieces.append(Piece(turn.cue, text, (opening, *inner), turn.label))
            opening = Break.SENTENCE if dashed or turn.label else Break.OPEN
    return pieces


def _is_closed(text: str) -> bool:
    *_, last = WORD.finditer(text)
    return ends_sentence(last[0], text[last.end() :] + " ")


def _goes_on(before: Turn, is_closed: bool, turn: Turn, cues: Sequence[Cue]) -> bool:
    if before.is_marked and turn.text.startswith(("..", "…")):  # may take up what the other speaker broke off
        return False
    in_lower_case = turn.text.lstrip(".…\"'“ ")[:1].islower()
    if cues[turn.cue].start - cues[before.cue].end > LONG_PAUSE:
        return in_lower_case and not is_closed
    return in_lower_case or not is_closed


def _break(gap: str) -> Break:
    return Break.NONE if gap in (" ", "", "-") else Break.CLAUSE
