"""Words from speech. Whisper hears only what the detector took for speech, packed to fill its window."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np

from castlink.audio.decode import SAMPLE_RATE, Samples, read_samples, read_spans
from castlink.audio.sentences import Word, make_cues
from castlink.audio.turns import find_turns
from castlink.audio.whisper import WINDOW_SECONDS, Whisper
from castlink.audio.whisper_weights import find_whisper
from castlink.files import StrPath
from castlink.models import Models
from castlink.progress import progress_bar
from castlink.sound import SPEECH_RATE, Speech, Transcript
from castlink.span import Span

LONGEST_PIECE = 15.0  # seconds
MARGIN = 0.4  # seconds heard on either side of a turn
UNHEARD_SPEECH = 1.2  # When Whisper stops with more seconds of speech than this to go, it listens to the rest again.
BATCH = 4  # windows; the decoder reads all its weights for each token, however many windows share them


@dataclass(frozen=True, slots=True, eq=False)
class _Piece:
    start: float
    samples: Samples

    @property
    def duration(self) -> float:
        return len(self.samples) / SAMPLE_RATE


def transcribe(
    path: StrPath, speech: Speech, models: Models, *, track: int | str | None = None, language: str | None = None
) -> Transcript:
    """What is said where `speech` has speech. `language` is a code such as "en"; without it, Whisper tells."""
    if not (spans := list(_widen(find_turns(speech, LONGEST_PIECE)))):
        return Transcript()
    name, folder = find_whisper(models)
    whisper = Whisper(folder, language)
    sounds = read_spans(read_samples(path, track), spans)
    pieces = (_Piece(span.start, sound) for span, sound in zip(spans, sounds, strict=True) if len(sound))

    words: list[Word] = []
    waiting: deque[_Piece] = deque()
    with progress_bar("Transcribing", sum(span.duration for span in spans)) as bar:
        while batch := list(islice(_pack(waiting, pieces), BATCH)):
            results = whisper.listen([np.concatenate([piece.samples for piece in pack]) for pack in batch])
            unheard = []
            for pack, heard in zip(batch, results, strict=True):
                words += _unpack(heard, pack)
                rest = _after(heard[-1].end, pack) if heard and heard[-1].end > MARGIN else []
                if sum(_seconds_of_speech(piece, speech) for piece in rest) > UNHEARD_SPEECH:
                    unheard += rest
            waiting.extendleft(reversed(unheard))
            bar.update(min(sum(map(_duration, batch)) - _duration(unheard), bar.total - bar.n))
    cues = make_cues(sorted(words, key=lambda word: word.start), speech)
    return Transcript(tuple(cues), whisper.language if cues else None, name)


def _widen(turns: Sequence[Span]) -> Iterator[Span]:
    """Give each turn its margins, or half of a pause that is too short for them."""
    for index, turn in enumerate(turns):
        earliest = (turns[index - 1].end + turn.start) / 2 if index else 0.0
        latest = (turn.end + turns[index + 1].start) / 2 if index + 1 < len(turns) else np.inf
        yield Span(max(turn.start - MARGIN, earliest), min(turn.end + MARGIN, latest))


def _duration(pack: Sequence[_Piece]) -> float:
    return sum(piece.duration for piece in pack)


def _seconds_of_speech(piece: _Piece, speech: Speech) -> float:
    return float(speech.probability[speech.frames(piece.start, piece.start + piece.duration)].sum()) / SPEECH_RATE


def _pack(waiting: deque[_Piece], coming: Iterator[_Piece]) -> Iterator[list[_Piece]]:
    """Fill windows from the pieces that wait, and then from those to come."""
    pack: list[_Piece] = []
    while piece := waiting.popleft() if waiting else next(coming, None):
        if _duration(pack) + piece.duration < WINDOW_SECONDS:
            pack.append(piece)
        else:
            waiting.appendleft(piece)
            yield pack
            pack = []
    if pack:
        yield pack


def _after(time: float, pack: Sequence[_Piece]) -> list[_Piece]:
    """What is left of a pack after its first `time` seconds."""
    rest = []
    for piece in pack:
        if (skipped := max(time, 0.0)) < piece.duration:
            rest.append(_Piece(piece.start + skipped, piece.samples[round(skipped * SAMPLE_RATE) :]))
        time -= piece.duration
    return rest


def _unpack(words: Sequence[Word], pack: Sequence[_Piece]) -> Iterator[Word]:
    """Words on the player's clock, each within one piece."""
    starts = np.cumsum([0.0, *(piece.duration for piece in pack[:-1])])
    for word in words:
        # A word's start may take in the pause before it, so its end is the better guide.
        index = max(int(np.searchsorted(starts, max(word.end - MARGIN / 2, (word.start + word.end) / 2))) - 1, 0)
        piece = pack[index]
        start, end = piece.start + np.clip(np.array([word.start, word.end]) - starts[index], 0, piece.duration)
        yield Word(float(start), float(end), word.text)
