import threading

import cv2
import numpy as np
import pytest

from castlink import video
from castlink.errors import InputError
from castlink.models import Models
from castlink.span import Span
from castlink.video import scanning


def centre(track):
    return float(np.median(track.boxes[:, 0] + track.boxes[:, 2] / 2))


def check_exchange(footage):
    edges = np.array([0, 17, 35, 48]) / 24
    assert [shot.start for shot in footage.shots] + [footage.shots[-1].end] == pytest.approx(edges, abs=0.002)
    assert [shot.thread for shot in footage.shots] == [0, 1, 0]
    assert [(track.id, track.group) for track in footage.tracks] == [(0, 0), (1, None), (2, 0)]
    assert [centre(track) for track in footage.tracks] == pytest.approx([0.35, 0.65, 0.35], abs=0.03)
    for track, shot in zip(footage.tracks, footage.shots, strict=True):
        assert shot.start == track.times[0] and shot.end - 0.01 < track.times[-1] < shot.end
        assert (np.diff(track.times) > 0).all() and len(track.times) == len(track.boxes) == len(track.mouth)
        assert np.linalg.norm(track.embedding) == pytest.approx(1)
        assert cv2.imdecode(np.frombuffer(track.portrait, np.uint8), cv2.IMREAD_COLOR).shape == (128, 128, 3)
    first, other, again = (track.embedding for track in footage.tracks)
    assert first @ again > 0.9 > first @ other + 0.2


@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("plain.mp4", {}),
        (
            "cuts among skipped frames.mp4",
            {"options": {"x264-params": "scenecut=0:b-adapt=0:b-pyramid=none:keyint=24"}},
        ),
        ("broadcast.ts", {"codec": "mpeg2video", "options": {"sc_threshold": "1000000000"}}),
        ("every frame a key.avi", {"codec": "mjpeg", "pixels": "yuvj420p", "options": {"bf": "0"}}),
    ],
)
def test_an_exchange_gives_its_shots_threads_and_tracks(studio, exchange, pretrained, tmp_path, name, settings):
    check_exchange(video.analyse(studio.write(tmp_path / name, exchange, **settings), pretrained))


def test_with_no_model_files_it_runs_and_says_so(studio, exchange, tmp_path, caplog, monkeypatch):
    monkeypatch.setattr("huggingface_hub.try_to_load_from_cache", lambda *_: None)
    models = video.face_models(Models(tmp_path, download=False))
    (warning,) = caplog.messages
    assert "eigenfaces" in warning and "--models" in warning
    footage = video.analyse(studio.write(tmp_path / "a.mp4", exchange), models)
    assert footage.models == {"face detection": "Haar cascades", "face recognition": "eigenfaces"}
    check_exchange(footage)


def test_a_window_keeps_the_films_times(studio, exchange, pretrained, tmp_path):
    path = studio.write(tmp_path / "a.mp4", exchange)
    footage = video.analyse(path, pretrained, Span(1, 60))
    assert [shot.start for shot in footage.shots] == pytest.approx([1, 35 / 24])
    assert [track.times[0] for track in footage.tracks] == pytest.approx([1, 35 / 24])
    assert footage.shots[-1].end == pytest.approx(2)


def test_a_long_shot_is_one_track_and_the_same_each_time(studio, pretrained, tmp_path, monkeypatch):
    monkeypatch.setattr(scanning, "LONGEST_PART", 6)
    path = studio.write(tmp_path / "a.mp4", [studio.portrait("collins", 0.3 + n / 80) for n in range(32)], rate=4)
    (track,), (again,) = (video.analyse(path, pretrained).tracks for _ in range(2))
    assert track.times == pytest.approx([*np.arange(32) / 4, 7.999])
    assert np.array_equal(track.boxes, again.boxes) and np.array_equal(track.embedding, again.embedding)


def test_a_track_outlasts_a_hidden_face(studio, pretrained, tmp_path):
    frames = [studio.portrait("collins", 0.4 + n / 100) for n in range(16)]
    for n in range(4, 12):
        left = round(320 * (0.4 + n / 100)) - 22
        frames[n][68:118, left : left + 44] = 190, 160, 140
    assert not video.faces_in_picture(frames[8], pretrained)
    (track,) = video.analyse(studio.write(tmp_path / "a.mp4", frames, rate=4), pretrained).tracks
    assert track.boxes[:16, 0] + track.boxes[:16, 2] / 2 == pytest.approx(0.4 + np.arange(16) / 100, abs=0.04)
    assert np.isnan(track.mouth[8])


def test_a_video_with_no_faces_is_valid(studio, pretrained, tmp_path):
    footage = video.analyse(studio.write(tmp_path / "a.mp4", [np.zeros((64, 64, 3), np.uint8)] * 12), pretrained)
    assert footage.tracks == () and len(footage.shots) == 1


def test_ctrl_c_leaves_no_thread_running(studio, exchange, tmp_path, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(scanning.Scanner, "_track", interrupt)
    with pytest.raises(KeyboardInterrupt):
        video.analyse(studio.write(tmp_path / "a.mp4", exchange), video.FaceModels())
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("faces")]


@pytest.mark.parametrize("height", [0.05, 0.3, 1.0])
@pytest.mark.parametrize("name", ["collins", "hopper"])
def test_faces_of_every_size_are_found(studio, pretrained, name, height):
    (face,) = video.faces_in_picture(studio.portrait(name, 0.4, height, (1280, 720)), pretrained)
    assert centre(face) == pytest.approx(0.4, abs=0.03)
    assert face.boxes[0, 3] == pytest.approx(height, rel=0.25)


def test_black_bars_do_not_hide_a_small_face(studio, pretrained):
    picture = np.pad(studio.portrait("collins", 0.4, 0.055, (1280, 540)), ((400, 400), (0, 0), (0, 0)))
    (face,) = video.faces_in_picture(picture, pretrained)
    assert face.boxes[0, :2] + face.boxes[0, 2:] / 2 == pytest.approx([0.4, 0.5], abs=0.01)


def test_a_picture_file_gives_its_faces_from_left_to_right(studio, pretrained, tmp_path):
    pair = np.hstack([studio.portrait("hopper"), studio.portrait("collins")])
    cv2.imwrite(str(tmp_path / "pair.png"), pair[..., ::-1])
    left, right = video.faces_in_picture(tmp_path / "pair.png", pretrained)
    (alone,) = video.faces_in_picture(studio.portrait("collins", height=0.7), pretrained)
    assert alone.embedding @ right.embedding > 0.8 and alone.embedding @ left.embedding < 0.3
    (tmp_path / "note.png").write_text("not a picture")
    with pytest.raises(InputError, match="not a picture"):
        video.faces_in_picture(tmp_path / "note.png", pretrained)


def test_most_faces_are_still_found_in_black_and_white(data, pretrained):
    pictures = [cv2.imread(str(path))[..., ::-1] for path in sorted((data / "pose/buffy/images").glob("s5e3*"))[::4]]
    grey = [cv2.cvtColor(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY), cv2.COLOR_GRAY2RGB) for picture in pictures]
    found = [sum(len(video.faces_in_picture(one, pretrained)) for one in kind) for kind in (pictures, grey)]
    assert found[1] > 0.9 * found[0], found
