import subprocess
import sys
import wave

import av
import cv2
import numpy as np
import pytest

from castlink import video
from castlink.errors import InputError
from castlink.footage import Media


def test_a_video_says_its_length_size_and_rate(studio, exchange, tmp_path):
    path = studio.write(tmp_path / "act one.mp4", exchange)
    assert video.probe(path) == Media(2.0, 320, 180, (24, 1), has_audio=False)


def test_a_sound_file_is_valid_and_has_no_footage(tmp_path):
    with wave.open(str(tmp_path / "talk.wav"), "wb") as sound:
        sound.setparams((1, 2, 8000, 0, "NONE", ""))
        sound.writeframes(bytes(32000))
    assert video.probe(tmp_path / "talk.wav") == Media(2.0, has_audio=True)
    assert video.analyse(tmp_path / "talk.wav", video.FaceModels()).shots == ()
    assert list(video.frames(tmp_path / "talk.wav")) == []


def test_cover_art_is_not_a_film(studio, tmp_path):
    with av.open(str(tmp_path / "talk.flac"), "w") as container:
        sound, cover = container.add_stream("flac", 8000, layout="mono"), container.add_stream("png")
        cover.codec_context.width, cover.codec_context.height, cover.codec_context.pix_fmt = 320, 180, "rgb24"
        cover.disposition = av.stream.Disposition.attached_pic
        container.mux(cover.encode(av.VideoFrame.from_ndarray(studio.texture(0), format="rgb24")) + cover.encode())
        silence = av.AudioFrame.from_ndarray(np.zeros((1, 16000), np.int16), format="s16", layout="mono")
        silence.sample_rate = 8000
        container.mux(sound.encode(silence) + sound.encode())
    with av.open(str(tmp_path / "talk.flac")) as container:
        assert container.streams.video
    assert video.probe(tmp_path / "talk.flac") == Media(2.0, has_audio=True)


def picture_file(suffix):
    return cv2.imencode(suffix, np.full((64, 64, 3), 90, np.uint8))[1].tobytes()


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("film.mp4", None, "no such file"),
        ("film.mp4", b"", "empty"),
        ("film.mp4", b"<html>Not found</html>", "not a video"),
        ("film.mp3", b"<html>Not found</html>" * 200, "not a video"),
        ("film.txt", b"INT. KITCHEN - DAY\n\nNobody is here.\n" * 200, "not a video"),
        ("film.srt", b"1\n00:00:01,000 --> 00:00:02,000\nHello.\n\n", "subtitles"),
        ("film.png", picture_file(".png"), "still picture"),
        ("film.mp4", picture_file(".jpg"), "still picture"),
        ("film.mkv", np.random.default_rng(0).bytes(5000), "not a video"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_wrong_kind_of_file_is_named_with_the_cause(tmp_path, name, content, cause):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=cause) as raised:
        video.probe(tmp_path / name)
    assert name in str(raised.value)


def test_a_playlist_is_refused(studio, exchange, tmp_path):
    studio.write(tmp_path / "part.mp4", exchange)
    (tmp_path / "film.mp4").write_text("ffconcat version 1.0\nfile part.mp4\n")
    with pytest.raises(InputError, match="playlist"):
        video.probe(tmp_path / "film.mp4")


@pytest.mark.parametrize(
    ("name", "muxer"),
    [("a.mp4", {}), ("a.mp4", {"movflags": "faststart"}), ("a.mkv", {}), ("a.avi", {}), ("a.flv", {})],
)
def test_half_a_download_is_truncated(studio, tmp_path, name, muxer):
    path = studio.write(tmp_path / name, [studio.texture(n, (96, 64)) for n in range(40)], rate=5, muxer=muxer)
    assert video.probe(path).duration == pytest.approx(8, abs=0.5)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    with pytest.raises(InputError, match="truncated"):
        video.probe(path)


@pytest.mark.parametrize(("name", "muxer"), [("raw.h264", {}), ("recorded.mkv", {"live": "1"})])
def test_a_file_that_states_no_length_is_measured(studio, exchange, tmp_path, name, muxer):
    assert video.probe(studio.write(tmp_path / name, exchange, muxer=muxer)).duration == pytest.approx(2, abs=0.1)


def test_checking_a_file_and_choosing_models_load_nothing_heavy():
    code = "import sys; from castlink.video import probe, face_models; print({'cv2', 'onnxruntime'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"
