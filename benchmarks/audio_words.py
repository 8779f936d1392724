"""Transcription's speed, against faster-whisper with the same weights, and its agreement with the subtitles."""

import re
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from faster_whisper import WhisperModel
from rapidfuzz.distance import Levenshtein

from benchmarks.audio_sync import clip, samples_of, write_sound
from castlink.audio import find_speech, transcribe
from castlink.audio.decode import SAMPLE_RATE
from castlink.audio.whisper_weights import find_whisper
from castlink.models import Models


def words_of(parts):
    return re.findall(r"[\w']+", " ".join(part.text for part in parts).lower())


def main():
    models = Models.at(sys.argv[1] if sys.argv[1:] else None)
    name, folder = find_whisper(models)
    clips = [clip("angel-one"), clip("friends-phone")]
    samples = np.concatenate([samples_of(video) for video, _ in clips])
    subtitled = words_of(cue for _, cues in clips for cue in cues)

    def ours(path):
        return transcribe(path, find_speech(path), models).cues

    def peer(path):
        whisper = WhisperModel(str(folder), "cpu", compute_type="int8", cpu_threads=2)
        whisper.hf_tokenizer = whisper.hf_tokenizer.compile()  # It was written for tokenizers before 1.0.
        return list(whisper.transcribe(samples_of(path), vad_filter=True, word_timestamps=True)[0])

    with tempfile.TemporaryDirectory() as scratch:
        path = write_sound(Path(scratch) / "clips.wav", samples)
        for tool, run in (("castlink", ours), ("faster-whisper", peer)):
            start = time.perf_counter()
            found = words_of(run(path))
            speed = len(samples) / SAMPLE_RATE / (time.perf_counter() - start)
            # Subtitles leave words out, so extra words are no error.
            missed = Levenshtein.distance(subtitled, found, weights=(0, 1, 1)) / len(subtitled)
            print(f"{tool:16}{name}: {speed:.1f}× real time, {missed:.1%} of the subtitles' words missed")


if __name__ == "__main__":
    main()
