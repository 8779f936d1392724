import io

import av
import numpy as np
import pytest
from av.stream import Disposition

from castlink import InputError
from castlink.dialogue import Cue
from castlink.text.subtitles import read_embedded

ASS = """[Script Info]
ScriptType: v4.00+

[Events]
Format: Layer, Start, End, Style, Name, MarginL, MarginR, MarginV, Effect, Text
Dialogue: 0,0:00:11.00,0:00:12.50,Default,Ada,0,0,0,,{\\i1}Du thé,\\NBen ?
"""
TRACKS = [
    ("1\n00:00:11,000 --> 00:00:12,000\nTEA ROOM\n", "eng", Disposition.default | Disposition.forced),
    (ASS, "fre", Disposition(0)),
    ("1\n00:00:11,000 --> 00:00:12,500\n<i>Tea,</i>\nBen?\n", "eng", Disposition(0)),
]
ENGLISH, FRENCH = [Cue(1.0, 2.5, "Tea,\nBen?")], [Cue(1.0, 2.5, "Du thé,\nBen ?", "Ada")]


def make_film(path, tracks):
    """English sound whose clock starts at ten seconds, with these subtitle tracks."""
    with av.open(str(path), "w") as film:
        sound = film.add_stream("pcm_s16le", rate=8000, layout="mono")
        sound.metadata["language"] = "eng"
        sources = [av.open(io.BytesIO(text.encode())) for text, _, _ in tracks]
        streams = [film.add_stream_from_template(source.streams[0]) for source in sources]
        for stream, (_, language, disposition) in zip(streams, tracks, strict=True):
            stream.metadata["language"], stream.disposition = language, disposition
        frame = av.AudioFrame.from_ndarray(np.zeros((1, 8000), np.int16), format="s16", layout="mono")
        frame.sample_rate, frame.pts = 8000, 80_000
        film.mux(sound.encode(frame))
        for source, stream in zip(sources, streams, strict=True):
            with source:
                for packet in source.demux():
                    if packet.size:
                        packet.stream = stream
                        film.mux(packet)
    return path


@pytest.fixture(scope="module")
def film(tmp_path_factory):
    return make_film(tmp_path_factory.mktemp("embedded") / "film.mkv", TRACKS)


@pytest.mark.parametrize(
    ("track", "cues"),
    [(None, ENGLISH), ("en", ENGLISH), ("fr", FRENCH), (2, FRENCH), ("1", [Cue(1.0, 2.0, "TEA ROOM")])],
)
def test_a_track_is_chosen_and_timed_from_the_containers_start(film, track, cues):
    assert read_embedded(film, track) == cues


def test_a_missing_track_is_refused_with_the_choices(film):
    with pytest.raises(InputError, match=r"1 \(eng\), 2 \(fre\), 3 \(eng\)"):
        read_embedded(film, "de")


def test_a_video_without_subtitles_has_no_cues(tmp_path):
    assert read_embedded(make_film(tmp_path / "bare.mkv", [])) == []
