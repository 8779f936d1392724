from fractions import Fraction

import av
import numpy as np
import pytest
from sample_result import BOLD, VIDEO

from castlink.dialogue import Line
from castlink.footage import Media
from castlink.result import NamedTrack, Result, Sources

otio = pytest.importorskip("opentimelineio")

RATES = [Fraction(24000, 1001), Fraction(30000, 1001), Fraction(25), Fraction(60000, 1001)]
# First and last frames, around the minutes at which drop-frame timecode skips, and near the end of three hours.
FRAMES = [(0, 0), (1799, 1801), (3597, 3700), (17981, 17983), (107891, 107893), (250_001, 258_003)]


def feature(rate, **fields):
    tracks = tuple(
        NamedTrack(number, "Ada", 1.0, [round(float(frame / rate), 3) for frame in frames], [(0, 0, 1, 1)] * 2)
        for number, frames in enumerate(FRAMES)
    )
    return Result(**{"tracks": tracks, "media": Media(11_000, 16, 9, rate.as_integer_ratio())} | fields)


def source_frames(timeline):
    ranges = [clip.source_range for clip in timeline.find_clips()]
    return [(one.start_time.value, one.start_time.value + one.duration.value - 1) for one in ranges]


def read_edl(path, rate):
    return otio.adapters.read_from_file(str(path), rate=float(rate))


@pytest.mark.parametrize("rate", RATES)
def test_otio_is_frame_exact_over_a_feature(exported, rate):
    timeline = otio.adapters.read_from_file(str(exported("otio", "cut.otio", feature(rate))))
    assert source_frames(timeline) == FRAMES
    assert [clip.range_in_parent().start_time.value for clip in timeline.find_clips()] == [first for first, _ in FRAMES]
    assert timeline.duration().rate == float(rate)


@pytest.mark.parametrize("rate", RATES)
def test_edl_is_frame_exact_over_a_feature(exported, rate):
    path = exported("edl", "cut.edl", feature(rate))
    timeline = read_edl(path, rate)
    assert source_frames(timeline) == FRAMES
    assert timeline.duration().value == sum(last - first + 1 for first, last in FRAMES)
    assert ("FCM: DROP FRAME" in path.read_text()) == (rate in (RATES[1], RATES[3]))


def test_people_become_tracks_and_markers(exported, out):
    timeline = otio.adapters.read_from_file(str(exported("otio", "cut.otio")))
    assert [(track.name, len(track.find_clips())) for track in timeline.tracks][:2] == [("Ada", 2), (BOLD, 1)]
    assert timeline.find_clips()[0].media_reference.target_url == (out.parent / VIDEO).resolve().as_uri()
    [clip] = read_edl(exported("edl", "cut.edl", name=BOLD, rate=25), 25).find_clips()
    assert (clip.name, clip.markers[0].name, clip.source_range.start_time.value) == (VIDEO, BOLD, 25)


@pytest.mark.parametrize("rate", RATES[:3])
def test_a_tracks_file_shows_its_rate_by_its_times(exported, rate):
    assert source_frames(read_edl(exported("edl", "cut.edl", feature(rate, media=None)), rate)) == FRAMES


def test_a_given_rate_means_the_exact_one(exported):
    assert (
        source_frames(read_edl(exported("edl", "cut.edl", feature(RATES[0], media=None), rate=23.98), RATES[0]))
        == FRAMES
    )


def test_without_faces_the_cuts_are_the_lines(exported, caplog):
    timeline = read_edl(exported("edl", "cut.edl", Result(lines=(Line(1.0, 2.0, "Hello.", "Ada"),))), 25)
    assert source_frames(timeline) == [(25, 49)]
    assert "--rate" in caplog.text


@pytest.mark.parametrize(("start", "first_frame"), [("01:00:00;00", 107_892), ("01:00:00:00", 108_000)])
def test_cuts_count_from_the_timecode_in_the_video(exported, tmp_path, start, first_frame):
    with av.open(tmp_path / "master.mov", "w") as container:
        container.metadata["timecode"] = start
        stream = container.add_stream("mjpeg", RATES[1], width=16, height=16, pix_fmt="yuvj420p")
        container.mux([*stream.encode(av.VideoFrame.from_ndarray(np.zeros((16, 16, 3), np.uint8))), *stream.encode()])
    path = exported("edl", "cut.edl", feature(RATES[1], sources=Sources(video="../master.mov")))
    assert source_frames(read_edl(path, RATES[1])) == [
        (first + first_frame, last + first_frame) for first, last in FRAMES
    ]
