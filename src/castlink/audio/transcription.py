"""Words from speech. Whisper hears only what the detector took for speech, packed to fill its 30-second window."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import TYPE_CHECKING

import numpy as np

from castlink.audio.decode import SAMPLE_RATE, Samples, read_samples, read_spans
from castlink.audio.sentences import Word, make_cues
from castlink.audio.turns import find_turns
from castlink.audio.whisper import load_whisper
from castlink.errors import CastlinkError
from castlink.files import StrPath
from castlink.models import Models
from castlink.sound import Speech, Transcript
from castlink.span import Span

if TYPE_CHECKING:
    from faster_whisper import WhisperModel

WINDOW = 29.0  # seconds
LONGEST_PIECE = 15.0
MARGIN = 0.4  # seconds heard on either side of a turn
UNHEARD_END = 2.0  # When Whisper stops more seconds than this before the end, it listens to the rest again.
TEMPERATURES = (0.0, 0.4)  # The second is for text that loops.
SURE_LANGUAGE = 0.9
NO_SPEECH, DOUBTFUL = 0.6, -0.6  # Whisper's probability of no speech, and the mean log probability of its tokens


def transcribe(
    path: StrPath, speech: Speech, models: Models, *, track: int | str | None = None, language: str | None = None
) -> Transcript:
    """What is said where `speech` has speech. `language` is a code such as "en"; without it, Whisper tells."""
    if not (packs := _pack(find_turns(speech, LONGEST_PIECE))):
        return Transcript()
    name, whisper = load_whisper(models)
    if language and language not in whisper.supported_languages:
        raise CastlinkError(f'Whisper knows no language "{language}"; give a code such as "en" or "fr"')

    pieces = [piece for pack in packs for piece in pack]
    sounds = read_spans(read_samples(path, track, task="Transcribing"), pieces)
    words: list[Word] = []
    languages: Counter[str] = Counter()
    for pack in packs:
        parts = list(islice(sounds, len(pack)))
        heard, found, certainty = _listen(whisper, np.concatenate(parts), language)
        words += _unpack(heard, pack, [len(part) / SAMPLE_RATE for part in parts])
        languages[found] += len(heard)
        if heard and certainty >= SURE_LANGUAGE and languages[found] > len(heard):  # Twice: an opening may be foreign.
            language = found
    cues = make_cues(words, speech)
    return Transcript(tuple(cues), languages.most_common(1)[0][0] if cues else None, name)


def _pack(turns: Sequence[Span]) -> list[list[Span]]:
    """Turns with their margins, in groups that each fit the window."""
    packs: list[list[Span]] = []
    filled = WINDOW
    for index, turn in enumerate(turns):
        earliest = (turns[index - 1].end + turn.start) / 2 if index else 0.0
        latest = (turn.end + turns[index + 1].start) / 2 if index + 1 < len(turns) else np.inf
        piece = Span(max(turn.start - MARGIN, earliest), min(turn.end + MARGIN, latest))
        if filled + piece.duration > WINDOW:
            packs.append([])
            filled = 0.0
        packs[-1].append(piece)
        filled += piece.duration
    return packs


def _listen(whisper: "WhisperModel", samples: Samples, language: str | None) -> tuple[list[Word], str, float]:
    """The words, their language and its probability."""
    segments, details = whisper.transcribe(
        samples,
        language,
        beam_size=1,
        best_of=1,
        temperature=TEMPERATURES,
        log_prob_threshold=None,
        no_speech_threshold=None,
        condition_on_previous_text=False,
        without_timestamps=True,
        word_timestamps=True,
    )
    words: list[Word] = []
    for segment in segments:
        if segment.no_speech_prob > NO_SPEECH and segment.avg_logprob < DOUBTFUL:
            break
        words += [Word(word.start, word.end, word.word) for word in segment.words]
        if segment.end > len(samples) / SAMPLE_RATE - UNHEARD_END:
            break
    return words, details.language, details.language_probability


def _unpack(words: Sequence[Word], pack: Sequence[Span], lengths: Sequence[float]) -> Iterator[Word]:
    """Words on the player's clock, each within one piece."""
    starts = np.cumsum([0.0, *lengths[:-1]])
    for word in words:
        # A word's start takes in the pause before it, so its end is the better guide.
        index = max(int(np.searchsorted(starts, max(word.end - MARGIN / 2, (word.start + word.end) / 2))) - 1, 0)
        piece = pack[index]
        start, end = np.clip(np.array([word.start, word.end]) - starts[index] + piece.start, piece.start, piece.end)
        yield Word(float(start), float(end), word.text)
