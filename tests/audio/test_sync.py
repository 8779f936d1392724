from dataclasses import replace

import numpy as np
import pytest

from castlink.audio import find_speech, synchronise
from castlink.dialogue import Cue
from castlink.sound import SPEECH_RATE, Speech
from castlink.text.subtitles import read_subtitles

PAL = 25 / 23.976


def programme(seed, count=70):
    """Cues, and speech that follows them as loosely as real speech does."""
    rng = np.random.default_rng(seed)
    lengths = rng.uniform(0.8, 4, count)
    starts = 8 + np.cumsum(np.r_[0, lengths[:-1]] + rng.choice([0.1, 0.1, 0.5, 3], count))
    cues = [Cue(s, s + length, "la " * round(6 * length)) for s, length in zip(starts, lengths, strict=True)]
    probability = np.full(round((cues[-1].end + 5) * SPEECH_RATE), 0.05, np.float32)
    speech = Speech(probability, np.full_like(probability, -25))
    for cue in cues:
        start = cue.start + rng.normal(0.12, 0.1)
        probability[speech.frames(start, start + (cue.end - cue.start) * rng.uniform(0.6, 0.9))] = 0.95
    return cues, speech


def retimed(cues, scale=1.0, offset=0.0, jumps=()):
    shifts = [offset + sum(jump for first, jump in jumps if index >= first) for index in range(len(cues))]
    return [replace(c, start=c.start * scale + s, end=c.end * scale + s) for c, s in zip(cues, shifts, strict=True)]


def starts(cues):
    return [cue.start for cue in cues]


@pytest.mark.parametrize(
    "fault",
    [
        {"offset": 4},
        {"offset": -0.8},
        {"offset": 95},
        {"scale": PAL},
        {"scale": 1 / PAL, "offset": -2},
        {"jumps": [(30, 30)]},
        {"scale": PAL, "offset": 4, "jumps": [(20, 30), (45, 12)]},
    ],
    ids=str,
)
def test_brings_cues_back_and_says_so_once(fault, caplog):
    cues, speech = programme(1)
    assert starts(synchronise(retimed(cues, **fault), speech)) == pytest.approx(starts(cues), abs=0.3)
    assert len(caplog.records) == 1


def test_makes_room_for_adverts_that_only_the_video_has():
    cues, speech = programme(2)
    adverts, at = programme(3, 12)[1], round(cues[35].start * SPEECH_RATE)
    probability = np.insert(speech.probability, at, adverts.probability)
    found = synchronise(cues, Speech(probability, np.full_like(probability, -25)))
    assert starts(found) == pytest.approx(starts(retimed(cues, jumps=[(35, adverts.end)])), abs=0.3)


@pytest.mark.parametrize("offset", [0, 0.2, -0.2])
def test_cues_in_sync_are_untouched(offset, caplog):
    cues, speech = programme(4)
    assert synchronise(cues := retimed(cues, offset=offset), speech) == cues
    assert not caplog.records


def test_cues_do_not_flee_a_passage_where_nothing_is_heard():
    cues, speech = programme(5)
    speech.probability[speech.frames(cues[50].start, cues[-1].end)] = 0.05
    extra = programme(6, 40)[1].probability
    probability = np.concatenate([speech.probability, extra])
    assert synchronise(cues, Speech(probability, np.full_like(probability, -25))) == cues


@pytest.mark.parametrize(("cue_count", "heard_count"), [(70, 70), (12, 12), (300, 15)])
def test_another_programmes_cues_are_untouched(cue_count, heard_count):
    cues = programme(7, cue_count)[0]
    assert synchronise(cues, programme(8, heard_count)[1]) == cues


@pytest.mark.parametrize("frames", [0, 1, 5000])
def test_silence_judges_nothing(frames):
    cues = programme(9)[0]
    assert synchronise(cues, Speech(np.zeros(frames, np.float32), np.full(frames, -100, np.float32))) == cues


def test_sound_descriptions_move_with_the_speech():
    cues, speech = programme(10)
    cues.insert(0, Cue(1.0, 7.0, "[a kettle whistles]"))
    assert synchronise(retimed(cues, offset=4), speech)[0].start == pytest.approx(1, abs=0.3)


@pytest.mark.parametrize("fault", [{}, {"offset": 4}, {"scale": PAL}, {"jumps": [(6, 30)]}], ids=str)
def test_a_real_clip_with_cues_back_to_back(data, fault):
    folder = data / "clips" / "friends-phone"
    cues = read_subtitles(folder / "subtitles.srt")
    found = synchronise(retimed(cues, **fault), find_speech(folder / "video.mp4"))
    assert starts(found) == pytest.approx(starts(cues), abs=0.3)
