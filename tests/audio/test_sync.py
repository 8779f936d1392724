from dataclasses import replace
from itertools import pairwise

import numpy as np
import pysubs2
import pytest
from sample_episode import make_episode

import castlink
from castlink.audio import find_speech, synchronise
from castlink.dialogue import Cue
from castlink.footage import Footage, Track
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


def silent_film(seed, count=250):
    """Cues, and a face in each shot. Half of the shots end with a line, and half of the faces are the speaker's."""
    rng = np.random.default_rng(seed)
    cues, speech = programme(seed, count)
    cuts = [0, *(cue.end + rng.normal(0.05, 0.05) - rng.choice([0, rng.uniform(0, 0.7)]) for cue in cues)]
    tracks = []
    for start, end in pairwise(cuts):
        if len(times := np.arange(start, end, 0.25)):
            mouth = rng.random(len(times)) + rng.integers(2) * np.interp(times, speech.times, speech.probability)
            tracks.append(Track(len(tracks), times, np.zeros((len(times), 4)), np.ones(2, np.float32), mouth))
    return cues, Footage(tuple(tracks))


@pytest.mark.parametrize("fault", [{"offset": -4}, {"scale": PAL, "offset": 4, "jumps": [(120, 30)]}], ids=str)
def test_mouths_and_cuts_stand_in_for_the_sound(fault, caplog):
    cues, footage = silent_film(11)
    errors = np.subtract(starts(synchronise(retimed(cues, **fault), footage)), starts(cues))
    assert np.mean(abs(errors) < 0.3) > 0.97
    assert "out of step with the picture" in caplog.text


@pytest.mark.parametrize("seed", [12, 13])
def test_a_picture_moves_neither_its_own_cues_nor_another_programmes(seed):
    cues = programme(12, 250)[0]
    assert synchronise(cues, silent_film(seed)[1]) == cues


def test_a_tracks_file_brings_late_subtitles_into_step(tmp_path):
    episode = make_episode(tmp_path, scenes=12)
    late = pysubs2.load(episode.files["subtitles"])
    late.shift(s=6)
    late.save(episode.files["subtitles"])
    assert castlink.name(**episode.files, out=tmp_path / "out").lines[0].start == pytest.approx(4, abs=0.5)
    assert castlink.name(**episode.files, sync=False).lines[0].start == 10


def test_many_jumps_are_told_in_brief(caplog):
    cues, speech = programme(14, 200)
    synchronise(retimed(cues, jumps=[(first, 5) for first in range(20, 200, 20)]), speech)
    assert "times more" in caplog.text
    assert caplog.text.count("moved by") < 6


@pytest.mark.parametrize("stray", [[1e12, 1e12 + 1], [50, 1e12]], ids=str)
def test_a_stray_time_in_a_track_costs_nothing(stray):
    cues, footage = silent_film(12)
    track = Track("stray", np.array(stray), np.zeros((2, 4)), np.ones(2, np.float32))
    assert synchronise(cues, Footage((*footage.tracks, track))) == cues
