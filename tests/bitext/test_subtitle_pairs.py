from dataclasses import replace

import numpy as np
import pytest

import castlink
from castlink.bitext import pair_sentences
from castlink.dialogue import Cue

ENGLISH = """\
1
00:00:01,000 --> 00:00:03,000
[door slams]

2
00:00:04,000 --> 00:00:06,000
ADA: If the engine stops,

3
00:00:06,100 --> 00:00:08,000
<i>we all go home.</i>

4
00:00:09,000 --> 00:00:12,000
- Is it on?
- Not yet, Dr. Byron.

5
00:00:20,000 --> 00:00:21,000
Hey!
"""
FRENCH = """\
WEBVTT

00:04.100 --> 00:08.000
Si le moteur s'arrête,
on rentre tous.

00:09.100 --> 00:10.000
Ça marche ?

00:10.100 --> 00:12.000
Pas encore, docteur.
"""


def talk(seed, n=150):
    rng = np.random.default_rng(seed)
    durations = rng.uniform(1, 5, n)
    ends = np.cumsum(durations + rng.exponential(1.5, n))
    return [
        Cue(end - own, end, f"{k} " + "x" * int(12 * own))
        for k, (end, own) in enumerate(zip(ends, durations, strict=True))
    ]


@pytest.mark.parametrize(
    "clock",
    [
        lambda t: t,
        lambda t: t + 3600,
        lambda t: t * 25 / 23.976 + 7,
        lambda t: t * 1.001 - 0.9,
        lambda t: t + 95 * (t > talk(0)[70].end),
    ],
)
def test_sentences_are_paired_whatever_the_clock(clock):
    rng, source = np.random.default_rng(0), talk(0)
    kept = [cue for k, cue in enumerate(source) if k % 10]
    target = [replace(cue, start=clock(cue.start) + rng.normal(0, 0.15), end=clock(cue.end)) for cue in kept]
    pairs = pair_sentences(source, target)
    assert [(pair.source, pair.target) for pair in pairs] == [(cue.text, cue.text) for cue in kept]


def test_two_sentences_may_translate_one():
    source = talk(0, 10)
    joined = Cue(source[4].start, source[5].end, f"{source[4].text} {source[5].text}")
    assert pair_sentences(source, [*source[:4], joined, *source[6:]])[4] == (
        joined.start,
        joined.end,
        *[joined.text] * 2,
    )


def test_another_videos_subtitles_give_no_pair():
    assert pair_sentences(talk(0), talk(1)) == []


def test_files_are_cleaned_and_cut_into_sentences(tmp_path):
    (tmp_path / "en.srt").write_text(ENGLISH)
    (tmp_path / "fr.vtt").write_text(FRENCH, encoding="utf-8")
    assert [pair[2:] for pair in castlink.pair_subtitles(tmp_path / "en.srt", tmp_path / "fr.vtt")] == [
        ("If the engine stops, we all go home.", "Si le moteur s'arrête, on rentre tous."),
        ("Is it on?", "Ça marche ?"),
        ("Not yet, Dr. Byron.", "Pas encore, docteur."),
    ]
    (tmp_path / "sounds.srt").write_text(ENGLISH.split("\n\n")[0])
    with pytest.raises(castlink.InputError, match=r"sounds\.srt: there is no speech"):
        castlink.pair_subtitles(tmp_path / "en.srt", tmp_path / "sounds.srt")
