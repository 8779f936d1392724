import importlib.util

import numpy as np
import pytest

from castlink.audio import check_transcription, find_speech, transcribe
from castlink.audio.decode import SAMPLE_RATE
from castlink.audio.sentences import Word, make_cues
from castlink.errors import CastlinkError, MissingExtraError
from castlink.models import Models
from castlink.sound import SPEECH_RATE, Speech, Transcript


@pytest.fixture
def whisper_models(models):
    if not (importlib.util.find_spec("ctranslate2") and (models.folder / "whisper-tiny").is_dir()):
        pytest.skip("Whisper is absent")
    return models


def speech_in(*stretches):
    speech = Speech(np.zeros(30 * SPEECH_RATE, np.float32), np.zeros(30 * SPEECH_RATE, np.float32))
    for stretch in stretches:
        speech.probability[speech.frames(*stretch)] = 1
    return speech


def words_of(text):
    return [Word(0.4 * index, 0.4 * index + 0.4, f" {word}") for index, word in enumerate(text.split())]


@pytest.mark.parametrize(
    "expected",
    [
        ["Ask Dr. Byron.", "Is it on?", '"No!"', "So am I.", "Good"],
        ["When the kettle boiled over on the old stove,", "nobody in the whole house came down to look at it."],
    ],
)
def test_a_cue_is_a_sentence_or_less(expected):
    assert [cue.text for cue in make_cues(words_of(" ".join(expected)), speech_in((0, 30)))] == expected


def test_cues_are_trimmed_to_the_speech_and_words_in_silence_go():
    words = [Word(0, 2, " Yes."), Word(2, 5, " No."), Word(8, 9, " Thanks.")]
    cues = make_cues(words, speech_in((1.5, 2.1), (4, 4.8)))
    assert [(cue.start, cue.end, cue.text) for cue in cues] == [(1.5, 2.0, "Yes."), (4.0, 4.8, "No.")]


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)
    with pytest.raises(MissingExtraError, match=r"\[whisper\]"):
        check_transcription()


def test_silence_needs_no_model(tmp_path, write_sound):
    path = write_sound(tmp_path / "a.wav", np.zeros(5 * SAMPLE_RATE))
    assert transcribe(path, find_speech(path), Models(download=False)) == Transcript()


def test_music_mistaken_for_speech_gives_no_words(tmp_path, write_sound, whisper_models):
    clock = np.arange(SAMPLE_RATE // 2) / SAMPLE_RATE
    notes = [np.sin(2 * np.pi * 220 * 2 ** (tone / 12) * clock) * np.exp(-5 * clock) for tone in (0, 4, 7, 12)]
    path = write_sound(tmp_path / "a.wav", 0.3 * np.concatenate(notes * 5))
    assert transcribe(path, speech_in((0, 10)), whisper_models).cues == ()


def test_words_keep_their_places_across_long_silences(tmp_path, write_sound, utterance, whisper_models):
    words, silence = utterance("1688", 0)[: 4 * SAMPLE_RATE], np.zeros(20 * SAMPLE_RATE)
    path = write_sound(tmp_path / "a.wav", np.concatenate([silence, words, silence, utterance("533", 0)]))
    transcript = transcribe(path, find_speech(path), whisper_models)
    first = [cue for cue in transcript.cues if cue.start >= 20 and cue.end <= 24.1]
    second = [cue for cue in transcript.cues if cue.start >= 44]
    assert transcript.language == "en"
    assert [*first, *second] == list(transcript.cues)
    assert min(sum(len(cue.text.split()) for cue in part) for part in (first, second)) >= 4


def test_an_unknown_language_is_refused(tmp_path, whisper_models):
    with pytest.raises(CastlinkError, match="no language"):
        transcribe(tmp_path / "a.wav", speech_in((0, 2)), whisper_models, language="transcribe")
