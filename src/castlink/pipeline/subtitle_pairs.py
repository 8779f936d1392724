"""From two subtitle files of one video to parallel text."""

from collections import Counter
from collections.abc import Sequence

from castlink.bitext.subtitles.pairing import SentencePair, pair_sentences
from castlink.cast import Cast
from castlink.dialogue import Cue
from castlink.errors import InputError
from castlink.files import StrPath
from castlink.text.subtitles import read_subtitles
from castlink.text.timing.pieces import Break, split_pieces
from castlink.text.timing.turns import split_turns

MAX_SENTENCES = 20_000  # about 15 hours of talk
MAX_HOURS = 24
MAX_CHARACTERS = 300  # after which a sentence ends with its cue, whatever the punctuation


def pair_subtitles(source: StrPath, target: StrPath) -> list[SentencePair]:
    """The sentences of two subtitle files that translate each other. The files need not be in sync."""
    pairs = pair_sentences(_read_sentences(source), _read_sentences(target))
    if not pairs:
        raise InputError(target, f"its times do not follow those of {source} at any offset; is it for the same video?")
    return pairs


def _read_sentences(path: StrPath) -> list[Cue]:
    sentences = _spoken_sentences(read_subtitles(path))
    if not sentences:
        raise InputError(path, "there is no speech in it")
    if len(sentences) > MAX_SENTENCES or max(cue.end for cue in sentences) - sentences[0].start > 3600 * MAX_HOURS:
        raise InputError(path, f"it is over the limit of {MAX_SENTENCES:,} sentences or {MAX_HOURS} hours")
    return sentences


def _spoken_sentences(cues: Sequence[Cue]) -> list[Cue]:
    """Without sounds, labels and adverts. The sentences within a cue share its time by their lengths."""
    pieces = split_pieces(split_turns(cues, Cast()), cues)
    sizes, used = Counter[int](), Counter[int]()
    for piece in pieces:
        sizes[piece.cue] += len(piece.text)
    sentences: list[Cue] = []
    for piece in pieces:
        cue, text = cues[piece.cue], " ".join(piece.text.split())
        pace = (cue.end - cue.start) / sizes[piece.cue]
        start = cue.start + pace * used[piece.cue]
        used[piece.cue] += len(piece.text)
        if piece.breaks[0] == Break.CLAUSE and len(sentences[-1].text) < MAX_CHARACTERS:
            begun = sentences.pop()
            start, text = begun.start, f"{begun.text} {text}"
        sentences.append(Cue(round(start, 3), round(cue.start + pace * used[piece.cue], 3), text))
    return sentences
