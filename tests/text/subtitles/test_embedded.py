import io
import re
from fractions import Fraction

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


def pop_on(text):
    """CEA-608 byte pairs that load a row of text and show it. Each byte has odd parity, and each code comes twice."""
    codes = b"\x14\x20" * 2 + b"\x14\x70" * 2 + text.encode() + b"\x14\x2f" * 2
    sent = bytes(byte | 0x80 * (1 - byte.bit_count() % 2) for byte in codes)
    return [sent[at : at + 2] for at in range(0, len(sent), 2)]


def make_broadcast(path, codec, pairs, first_frame=0):
    """Two seconds of picture, with a byte pair in each frame that has one, and the second field's beside it."""
    openings = {"libx264": b"\0\0\1\x06\x04\x11\xb5\0\x31", "mpeg2video": b"\0\0\1\xb2"}
    openings["libx265"] = b"\0\0\1\x4e\x01\x04\x11\xb5\0\x31"
    slices = {"libx264": rb"\0\0\x01[\x01\x21\x41\x65]", "mpeg2video": rb"\0\0\x01\x01"}
    slices["libx265"] = rb"\0\0\x01[\x00-\x2a]\x01"
    with av.open(str(path), "w") as film:
        picture = film.add_stream(codec, rate=Fraction(30000, 1001), width=64, height=48, options={"bf": "2"})
        frames = [av.VideoFrame.from_ndarray(np.zeros((48, 64, 3), np.uint8)) for _ in range(60)]
        for number, frame in enumerate(frames):
            frame.pts = number + first_frame * (number >= 10)
        for packet in (packet for frame in (*frames, None) for packet in picture.encode(frame)):
            pair = pairs.get(packet.pts, b"\x80\x80")
            captions = openings[codec] + b"GA94\x03\x42\xff\xfc" + pair + b"\xfd\xd3\xd3\xff\x80"
            data = bytes(packet)
            at = re.search(slices[codec], data).start()
            marked = av.Packet(data[:at] + captions + data[at:])
            marked.stream, marked.time_base, marked.pts, marked.dts = picture, packet.time_base, packet.pts, packet.dts
            film.mux(marked)
    return path


@pytest.mark.parametrize(
    ("codec", "name"), [("libx264", "a.ts"), ("libx264", "a.mp4"), ("mpeg2video", "a.ts"), ("libx265", "a.mkv")]
)
@pytest.mark.parametrize("late", [0, 90_000])
def test_captions_inside_the_picture(tmp_path, codec, name, late):
    pairs = dict(enumerate(pop_on("Tea, Ben?!"), late + 11)) | dict(enumerate(pop_on("No. "), late + 39))
    cues = read_embedded(make_broadcast(tmp_path / name, codec, pairs, late))
    assert [cue.text for cue in cues] == ["Tea, Ben?!", "No."]
    assert [cue.start for cue in cues] == pytest.approx([(late + 20) / 29.97, (late + 45) / 29.97], abs=0.05)
