"""The stages that listen: subtitles brought into step, words where there are no subtitles, and voices."""

import logging
from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from castlink import audio
from castlink.dialogue import Cue, Line
from castlink.models import Models
from castlink.pipeline.cache import Cache, fingerprint
from castlink.sound import Speech, Transcript
from castlink.span import Span

log = logging.getLogger(__name__)

Voices = NDArray[np.float32]  # a row for each line; zeros where it was not listened to

SHORTEST_VOICE = 0.8  # seconds; a shorter line cannot be placed by its voice
SAMPLES = 4  # sure lines of each speaker that doubtful lines are compared with


@dataclass(frozen=True, slots=True)
class Soundtrack:
    path: Path
    track: int | str | None
    models: Models
    cache: Cache

    def synchronise(self, cues: list[Cue]) -> list[Cue]:
        def compute() -> list[Cue]:
            return audio.synchronise(cues, self._speech(None))

        return self.cache.fetch("sync", "audio", (self._key, cues), list[Cue], compute)

    def transcribe(self, window: Span | None) -> Transcript:
        def compute() -> Transcript:
            return audio.transcribe(self.path, self._speech(window), self.models, track=self.track)

        return self.cache.fetch("words", "audio", (self._key, window, str(self.models.folder)), Transcript, compute)

    def turns(self, window: Span | None) -> list[Span]:
        return audio.find_turns(self._speech(window))

    def tell_voices(
        self, lines: tuple[Line, ...], *, everybody: bool = False
    ) -> tuple[tuple[Line, ...], Voices | None]:
        """The lines with their voices, listening only where that can change an answer, or to `everybody`."""
        if not (chosen := _worth_hearing(lines, everybody)):
            return lines, None
        if audio.find_voice_model(self.models) is None:
            log.warning(
                "Voices were not used, for want of their model. To get it, run again with a connection to "
                "huggingface.co, or put encoder.pt from CorentinJ/SV2TTS in the --models folder."
            )
            return lines, None
        spans = [Span(lines[index].start, lines[index].end) for index in chosen]

        def compute() -> Voices:
            return audio.embed_voices(self.path, spans, self.models, track=self.track)

        heard = self.cache.fetch("voices", "audio", (self._key, spans), np.ndarray, compute)
        voices = np.zeros((len(lines), heard.shape[1]), np.float32)
        voices[chosen] = heard
        labels = audio.cluster_voices(voices, [line.end - line.start for line in lines]).tolist()
        return tuple(
            replace(line, voice=label if label >= 0 else None) for line, label in zip(lines, labels, strict=True)
        ), voices

    @property
    def _key(self) -> object:
        return fingerprint(self.path), self.track

    def _speech(self, window: Span | None) -> Speech:
        def compute() -> Speech:
            return audio.find_speech(self.path, track=self.track, window=window)

        return self.cache.fetch("speech", "audio", (self._key, window), Speech, compute)


def _worth_hearing(lines: tuple[Line, ...], everybody: bool) -> list[int]:
    """The doubtful lines and, if there are any, each speaker's longest sure ones."""
    from castlink.naming.episode import SURE_LINE  # It brings SciPy, for which a refusal should not wait.

    doubtful: list[int] = []
    sure: dict[str | None, list[int]] = defaultdict(list)
    for index, line in enumerate(lines):
        if line.end - line.start >= SHORTEST_VOICE:
            (sure[line.speaker] if line.confidence >= SURE_LINE else doubtful).append(index)
    longest = (sorted(own, key=lambda index: lines[index].start - lines[index].end)[:SAMPLES] for own in sure.values())
    return sorted(doubtful + [index for own in longest for index in own]) if doubtful or everybody else []
