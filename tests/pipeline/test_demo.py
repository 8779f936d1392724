"""The whole path, from pixels to the page."""

import shutil

import pytest

import castlink as library
from castlink import video
from castlink.demo.scene import LINES, VANCE

SPEAKERS = ["Vance" if speaker is VANCE else "Marlow" for _, _, speaker, _ in LINES]
FACES = ["Vance", "Marlow"] * 4


@pytest.fixture(scope="module")
def demo(tmp_path_factory, castlink, models):
    out = tmp_path_factory.mktemp("demo") / "out"
    done = castlink("demo", "-o", out, "--models", models.folder)
    assert done.returncode == 0, done.stderr
    return out


@pytest.fixture
def name(demo, tmp_path, models):
    """Name the demo's video again, in a copy of its folder."""
    out = shutil.copytree(demo, tmp_path / "out")
    files = {"script": out / "scene" / "script.txt", "subtitles": out / "scene" / "subtitles.srt"}

    def run(**settings):
        return library.name(out / "scene" / "The Moth.mp4", **(files | settings), out=out, models=models.folder)

    run.out = out
    return run


def test_the_demo_names_every_face_and_line(demo):
    result = library.load(demo)
    assert [track.name for track in result.tracks] == FACES
    assert [line.speaker for line in result.lines] == SPEAKERS
    assert all((demo / track.portrait).is_file() for track in result.tracks)


def test_a_changed_script_decodes_nothing_and_keeps_the_corrections(name, monkeypatch):
    library.Review(name.out).mark_false([7])
    script = name.out / "scene" / "script.txt"
    script.write_text(script.read_text().replace("MARLOW", "OKAFOR").replace("Marlow", "Okafor"))
    monkeypatch.setattr(video, "analyse", None)
    assert [track.name for track in name().tracks] == (["Vance", "Okafor"] * 4)[:7]


def test_a_part_of_the_video_keeps_the_players_times(name):
    result = name(start=7, end=11.5)
    assert [(track.name, round(track.start)) for track in result.tracks] == [("Vance", 7), ("Marlow", 9)]
    assert [line.speaker for line in result.lines] == SPEAKERS[2:4]
    library.export.export(name.out, "video", name.out / "part.mp4")
    assert video.probe(name.out / "part.mp4").duration == pytest.approx(4.5, abs=0.1)
    with pytest.raises(library.InputError, match="before the start"):
        name(start=100)


def test_with_no_text_a_gallery_names_the_faces_and_the_editing_gives_scenes(name, demo, tmp_path):
    library.collect_gallery([demo]).save(tmp_path / "known.json")
    result = name(script=None, subtitles=None, gallery=tmp_path / "known.json")
    assert [track.name for track in result.tracks] == FACES
    assert result.scenes[0].heading == "Scene 1"
