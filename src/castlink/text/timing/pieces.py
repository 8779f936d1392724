"""The subtitles' speech as pieces: the parts of sentences that lie within one turn of one cue."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum

from castlink.dialogue import Cue
from castlink.text.timing.turns import Turn
from castlink.text.timing.words import WORD, ends_sentence, split_sentences

PUNCTUATED_SHARE = 0.2  # of turns with a full stop; speech recognition and Chinese subtitles have fewer
DASHED_SHARE = 0.02  # of turns with a mark; a file with fewer leaves changes of speaker unmarked
LONG_PAUSE = 2.0  # seconds, after which a sentence does not go on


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
    punctuated = sum(map(_is_punctuated, turns)) >= PUNCTUATED_SHARE * len(turns)
    dashed = sum(turn.is_marked for turn in turns) > DASHED_SHARE * len(turns)
    pieces = []
    for before, turn in zip([None, *turns], turns, strict=False):
        if turn.is_marked or (before and before.cue == turn.cue):
            opening = Break.TURN
        elif before and punctuated and not turn.label and _goes_on(before, turn, cues):
            opening = Break.CLAUSE
        else:
            opening = Break.OPEN
        for text in split_sentences(turn.text):
            inner = [_break(gap) if punctuated else Break.UNKNOWN for gap in WORD.split(text)[1:-1]]
            pieces.append(Piece(turn.cue, text, (opening, *inner), turn.label))
            opening = Break.SENTENCE if dashed or turn.label else Break.OPEN
    return pieces


def _is_punctuated(turn: Turn) -> bool:
    return _is_closed(turn.text) or len(split_sentences(turn.text)) > 1


def _is_closed(text: str) -> bool:
    return ends_sentence(WORD.findall(text)[-1], WORD.split(text)[-1] + " ")


def _goes_on(before: Turn, turn: Turn, cues: Sequence[Cue]) -> bool:
    if before.is_marked and turn.text.startswith(("..", "…")):  # may take up what the other speaker broke off
        return False
    in_lower_case = turn.text.lstrip(".…\"'“ ")[:1].islower()
    if cues[turn.cue].start - cues[before.cue].end > LONG_PAUSE:
        return in_lower_case and not _is_closed(before.text)
    return in_lower_case or not _is_closed(before.text)


def _break(gap: str) -> Break:
    return Break.NONE if gap in (" ", "", "-") else Break.CLAUSE
