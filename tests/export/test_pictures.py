from dataclasses import replace

import av
import cv2
import numpy as np
import pandas as pd
import pytest
from sample_result import BOLD, HEIGHT, PARENT, RATE, SECONDS, WIDTH, sample_result, write_sample

from castlink import InputError
from castlink.export import export
from castlink.result import Sources


def pictures(path):
    with av.open(path) as container:
        return [(frame.time, frame.to_ndarray(format="rgb24").astype(int)) for frame in container.decode(video=0)]


def source_time_of_sound(path, time):
    with av.open(path) as container:
        samples = np.concatenate([frame.to_ndarray()[0] for frame in container.decode(audio=0)])
    # Spreading one channel over two keeps its power, so each has the amplitude over the square root of two.
    return 10 * 2 * samples[int((time - 0.05) * 48000) : int((time + 0.05) * 48000)].std()


def test_video_has_boxes_where_and_when_the_faces_are(exported):
    path = exported("video", "named.mp4")
    frames = pictures(path)
    assert [time for time, _ in frames] == pytest.approx(np.arange(RATE * SECONDS) / RATE)
    colourful = [np.ptp(image, axis=2) > 40 for _, image in frames]
    row = int(0.45 * HEIGHT)
    assert colourful[5][row, round(0.125 * WIDTH)]  # a quarter of the way from the first box to the second
    assert not colourful[5][row, round(0.225 * WIDTH)]
    assert not colourful[55].any()
    assert source_time_of_sound(path, 5.0) == pytest.approx(5.0, abs=0.2)


@pytest.mark.parametrize("file", ["ada.mp4", "ada.webm"])
def test_supercut_has_one_persons_frames_with_their_sound(exported, file):
    path = exported("supercut", file, name="dr. byron")
    source_times = [image.mean() / 30 for _, image in pictures(path)]
    assert source_times == pytest.approx([*np.arange(0, 21) / RATE, *np.arange(60, 76) / RATE], abs=0.08)
    assert [source_time_of_sound(path, time) for time in (1.5, 3.1)] == pytest.approx([1.5, 7.0], abs=0.2)


def test_faces_go_into_a_safe_folder_for_each_name(exported, tmp_path):
    folder = exported("faces", "set")
    assert [entry.name for entry in tmp_path.iterdir()] == ["set"]
    assert {entry.name for entry in folder.iterdir()} == {"Ada", "_b_Al__b_", "_SUM(A1)", "_._Al", "metadata.csv"}
    rows = pd.read_csv(folder / "metadata.csv")
    assert {"Ada", BOLD, PARENT} < set(rows.name)
    for row in rows.itertuples():
        assert cv2.imread(str(folder / row.file_name)).mean() / 30 == pytest.approx(row.time, abs=0.08)


def test_without_the_video_the_faces_are_the_portraits(tmp_path):
    result = sample_result()
    names = ["AL", "al", "CON", "..", "x" * 300, None]
    tracks = tuple(replace(track, name=name) for track, name in zip(result.tracks, names, strict=True))
    export(write_sample(tmp_path, replace(result, tracks=tracks, sources=Sources())), "faces", tmp_path / "set")
    folders = [file.parent.name for file in sorted((tmp_path / "set").glob("*/*.jpg"), key=lambda file: file.name)]
    assert folders == ["AL", "al_2", "_CON", "__", "x" * 60]


def test_faces_are_never_mixed_into_a_folder_in_use(exported):
    exported("faces", "set")
    with pytest.raises(InputError, match="new or empty"):
        exported("faces", "set")
