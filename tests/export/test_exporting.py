import shutil

import pandas as pd
import pytest
from sample_result import BOLD, VIDEO, write_sample

from castlink import InputError
from castlink.export import export
from castlink.files import replacing
from castlink.result import Result


def contents(root):
    return {path: path.read_bytes() for path in root.rglob("*") if path.is_file()}


@pytest.mark.parametrize(
    "target",
    [
        VIDEO,
        "script.txt",
        "out/../script.txt",
        "out/names.json",
        "out/index.html",
        "out/corrections.json",
        "out/portraits/0.jpg",
        "out/cache/stage",
    ],
)
def test_no_export_overwrites_an_input_or_the_result(out, target):
    before = contents(out.parent)
    with pytest.raises(InputError, match="choose another"):
        export(out, "srt", out.parent / target)
    assert contents(out.parent) == before


def test_inputs_are_safe_through_links_and_after_a_move(tmp_path):
    out = write_sample(tmp_path)
    (tmp_path / "link.txt").hardlink_to(tmp_path / "script.txt")
    with pytest.raises(InputError, match="made from this file"):
        export(out, "script", tmp_path / "link.txt")
    moved = shutil.move(out, tmp_path / "elsewhere" / "out")
    with pytest.raises(InputError, match="made from this file"):
        export(moved, "script", tmp_path / "script.txt")


def test_a_folder_is_refused_before_any_encoding(out, tmp_path):
    with pytest.raises(InputError, match="give the name of a file"):
        export(out, "video", tmp_path)


def test_doubtful_names_become_unknown(exported):
    names = pd.read_csv(exported("csv", "seen.csv", min_confidence=0.8)).name
    assert list(names.dropna()) == ["Ada", BOLD]
    assert len(names) == 6


@pytest.mark.parametrize(
    ("format", "result", "options", "cause"),
    [
        ("srt", Result(), {}, "no spoken lines"),
        ("script", Result(), {}, "without a script"),
        ("video", Result(), {}, "without a video"),
        ("faces", Result(), {}, "no faces"),
        ("supercut", None, {}, "--person from Ada"),
        ("csv", None, {"name": "Eve"}, 'nobody is called "Eve"; there are Ada'),
        ("video", None, {}, "must end in"),
    ],
)
def test_what_cannot_be_made_is_refused_with_its_cause(exported, tmp_path, format, result, options, cause):
    with pytest.raises(InputError, match=cause):
        exported(format, "file", result, **options)
    assert not (tmp_path / "file").exists()


def test_the_command(castlink, out, tmp_path):
    assert castlink("export", out, "--table", "people", "-o", tmp_path / "people.CSV").returncode == 0
    assert pd.read_csv(tmp_path / "people.CSV").screen_time[0] == 3.5
    refused = castlink("export", out, "--format", "srt", "-o", out / "names.json")
    assert refused.returncode == 2
    assert "names.json" in refused.stderr


def test_an_export_clears_up_after_a_killed_one(out, tmp_path):
    killed = replacing(tmp_path / "named.srt")
    (left := killed.__enter__()).touch()
    export(out, "srt", tmp_path / "named.srt")
    assert not left.exists()
