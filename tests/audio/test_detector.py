import numpy as np
import pytest

from castlink.audio import find_speech, find_turns
from castlink.audio.decode import SAMPLE_RATE
from castlink.errors import InputError
from castlink.sound import SPEECH_RATE, Speech
from castlink.span import Span


def quiet(seconds):
    return np.random.default_rng(0).normal(0, 3e-4, int(seconds * SAMPLE_RATE))


def beep_at(start, length=8, rate=SAMPLE_RATE):
    clock = np.arange(length * rate) / rate
    return 0.3 * np.sin(2 * np.pi * 440 * clock) * ((clock >= start) & (clock < start + 0.5))


def first_sound(speech):
    return speech.times[np.argmax(speech.loudness > -25)]


def test_finds_speech_and_not_tones_or_noise(tmp_path, write_sound, babble):
    sound = np.concatenate([quiet(2), babble(3), quiet(2), beep_at(0, 2), 200 * quiet(3), quiet(1)])
    (turn,) = find_turns(find_speech(write_sound(tmp_path / "a.wav", sound)))
    assert (turn.start, turn.end) == pytest.approx((2, 5), abs=0.2)


@pytest.mark.parametrize("gain", [1, 0.05])
def test_finds_real_speech_loud_or_quiet(tmp_path, write_sound, utterance, gain):
    words = utterance("533", 0)
    speech = find_speech(write_sound(tmp_path / "a.wav", gain * np.concatenate([quiet(3), words])))
    assert speech.probability[speech.frames(0, 2.8)].max() < 0.5
    assert np.mean(speech.probability[speech.frames(3, speech.end)] > 0.5) > 0.6


@pytest.mark.parametrize(
    ("name", "codec", "rate", "late"),
    [("a.wav", "pcm_s16le", 44_100, 0), ("a.m4a", "aac", 48_000, 0), ("a.ts", "mp2", 48_000, 600)],
)
def test_times_count_from_the_containers_start(tmp_path, write_sound, name, codec, rate, late):
    path = write_sound(tmp_path / name, beep_at(5, rate=rate), codec, lambda time: time + late, rate)
    assert first_sound(find_speech(path)) == pytest.approx(5, abs=0.04)


@pytest.mark.parametrize(
    ("clock", "expected"),
    [(lambda time: time + 3 * (time >= 2), 8), (lambda time: time + 7200 * (time >= 2), 5)],
    ids=["a gap is silence", "a clock that starts again is not"],
)
def test_jumps_in_the_timestamps(tmp_path, write_sound, clock, expected):
    path = write_sound(tmp_path / "a.mka", beep_at(5), clock=clock)
    assert first_sound(find_speech(path)) == pytest.approx(expected, abs=0.04)


def test_a_window_gives_the_same_as_the_whole_across_batches(tmp_path, write_sound, babble):
    path = write_sound(tmp_path / "a.wav", np.tile(np.concatenate([babble(2), quiet(1)]), 10))
    whole, part = find_speech(path), find_speech(path, window=Span(15, 25))
    assert (whole.end, part.start, part.end) == (30, 15, 25)
    assert part.probability[part.frames(17, 23)] == pytest.approx(whole.probability[whole.frames(17, 23)], abs=1e-3)
    assert len(find_speech(path, window=Span(40, 50))) == 0


@pytest.fixture
def dubbed(tmp_path, write_sound):
    return write_sound(tmp_path / "a.mka", {"eng": beep_at(1), "ger": beep_at(4)})


@pytest.mark.parametrize(("track", "expected"), [(None, 1), (2, 4), ("2", 4), ("de", 4), ("ENG", 1)])
def test_chooses_a_track(dubbed, track, expected):
    assert first_sound(find_speech(dubbed, track=track)) == pytest.approx(expected, abs=0.04)


def test_a_missing_track_lists_those_there_are(dubbed):
    with pytest.raises(InputError, match=r"1 \(eng\), 2 \(ger\)"):
        find_speech(dubbed, track="fr")


def test_a_file_without_sound_has_no_speech(tmp_path):
    (path := tmp_path / "a.pgm").write_bytes(b"P5 2 2 255 \0\0\0\0")
    assert find_turns(speech := find_speech(path)) == []
    assert len(speech) == 0


def test_damage_costs_a_warning_and_shifts_nothing(tmp_path, write_sound, caplog):
    path = write_sound(tmp_path / "a.m4a", beep_at(7) + 10 * quiet(8), "aac")
    data = bytearray(path.read_bytes())
    data[len(data) // 3 : len(data) // 3 + 4000] = b"\xff" * 4000
    path.write_bytes(data)
    speech = find_speech(path)
    assert speech.times[np.flatnonzero(speech.loudness > -25)[-1]] == pytest.approx(7.5, abs=0.04)
    assert "damaged" in caplog.text


def test_a_long_turn_is_cut_where_it_is_quietest():
    loudness = np.full(10 * SPEECH_RATE, -20, np.float32)
    loudness[220:230] = -45
    first, second = find_turns(Speech(np.ones_like(loudness), loudness, start=100))
    assert (first.start, first.end, second.start, second.end) == pytest.approx((100, 104.5, 104.5, 110), abs=0.1)
