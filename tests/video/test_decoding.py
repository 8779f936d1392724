from fractions import Fraction

import cv2
import numpy as np
import pytest

from castlink import video
from castlink.span import Span

FORMS = {
    "plain.mp4": {},
    "late.mkv": {"numbers": range(2400, 2448)},
    "stream.ts": {"numbers": range(240, 288)},
    "reordered.avi": {},
    "xvid.avi": {"codec": "mpeg4"},
    "disc.mpg": {"codec": "mpeg2video"},
    "raw.h264": {},
    "deep.mkv": {"pixels": "yuv420p10le"},
}


def counting(count):
    """Frames whose brightness is their number."""
    return [np.full((48, 64, 3), 5 * number, np.uint8) for number in range(count)]


def numbered(frames):
    return [(round(frame.rgb.mean() / 5), pytest.approx(frame.time, abs=0.002)) for frame in frames]


@pytest.mark.parametrize("name", FORMS)
@pytest.mark.parametrize(
    ("window", "wanted"), [(None, range(48)), (Span(1.25, 1.5), range(30, 36)), (Span(0.1, 0.2), [3, 4])]
)
def test_each_frame_has_the_time_that_a_player_shows(studio, tmp_path, name, window, wanted):
    path = studio.write(tmp_path / name, counting(48), options={"g": "12"}, **FORMS[name])
    assert numbered(video.frames(path, window)) == [(number, number / 24) for number in wanted]


def test_times_come_from_timestamps_when_the_rate_varies(studio, tmp_path):
    numbers = [0, 1, 2, 10, 11, 30, 31, 33]
    path = studio.write(tmp_path / "phone.mp4", counting(8), numbers=numbers)
    assert numbered(video.frames(path)) == [(place, number / 24) for place, number in enumerate(numbers)]


def test_joined_recordings_play_on_without_a_jump(studio, tmp_path):
    parts = [studio.write(tmp_path / f"{n}.ts", [studio.texture(n, (96, 64))] * 48).read_bytes() for n in range(2)]
    (tmp_path / "joined.ts").write_bytes(b"".join(parts))
    times = [frame.time for frame in video.frames(tmp_path / "joined.ts")]
    assert times == pytest.approx(np.arange(96) / 24, abs=0.002)


@pytest.mark.parametrize("turns", [1, 2, 3])
def test_rotation_is_obeyed(studio, tmp_path, turns):
    upright = studio.texture(1)
    stored = [np.rot90(upright, -turns)] * 3
    path = studio.write(tmp_path / "phone.mp4", stored, setup=lambda stream: stream.set_display_rotation(90 * turns))
    assert video.probe(path).width == 320
    assert cv2.absdiff(next(video.frames(path)).rgb, upright).mean() < 6


def test_pixel_aspect_is_obeyed(studio, tmp_path):
    def squeeze(stream):
        stream.codec_context.sample_aspect_ratio = Fraction(4, 3)

    path = studio.write(tmp_path / "disc.mp4", [studio.texture(1, (240, 180))] * 3, setup=squeeze)
    assert video.probe(path).width == 320
    assert cv2.absdiff(next(video.frames(path)).rgb, studio.texture(1)).mean() < 6


def test_interlaced_frames_show_no_combs(studio, tmp_path):
    combed = np.zeros((96, 128, 3), np.uint8)
    combed[::2] = 200
    path = studio.write(tmp_path / "tape.mkv", [combed] * 3, options={"x264-params": "tff=1"})
    assert next(video.frames(path)).rgb.std() < 5


@pytest.mark.parametrize("name", ["damaged.ts", "damaged.mp4"])
def test_damaged_packets_cost_a_warning(studio, tmp_path, caplog, name):
    path = studio.write(tmp_path / name, [studio.texture(n) for n in range(48)], options={"g": "12"})
    assert len(list(video.frames(path))) == 48
    assert not caplog.records
    data = bytearray(path.read_bytes())
    data[len(data) // 2 : len(data) // 2 + 9000] = bytes(9000)
    path.write_bytes(data)
    assert video.analyse(path, video.FaceModels(), Span(0.7, 2)).shots[-1].end == pytest.approx(2)
    assert [name in message and "damaged" in message for message in caplog.messages] == [True]
