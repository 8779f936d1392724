import errno
import itertools
import json
import os
import re
import shutil
import sys
from contextlib import suppress
from pathlib import Path

import pytest

import castlink as library
from castlink import files
from castlink.errors import CastlinkError, InputError, explain
from castlink.pipeline import stages
from castlink.pipeline.folder import writing_to


def test_a_rerun_with_nothing_changed_reads_nothing(episode, out, monkeypatch):
    result = library.name(**episode.files, out=out)
    monkeypatch.setattr(stages, "read_inputs", None)
    assert library.name(**episode.files, out=out) == result


def test_a_changed_file_or_setting_is_noticed(episode, out):
    whole = library.name(**episode.files, out=out)
    part = library.name(**episode.files, out=out, end=30)
    assert 0 < len(part.tracks) < len(whole.tracks) and max(line.start for line in part.lines) < 30
    script = episode.files["script"]
    script.write_text(script.read_text().replace("BRUNO", "BORIS"))
    assert "Boris" in {line.speaker for line in library.name(**episode.files, out=out, end=30).lines}


def test_any_damaged_or_missing_file_of_ours_is_made_again(episode, out):
    result = library.name(**episode.files, out=out)
    own = sorted(path for path in out.rglob("*") if path.is_file() and path.name != "lock")
    for path in own:
        path.write_bytes(path.read_bytes()[:20])
        assert library.name(**episode.files, out=out) == result == library.load(out)
        assert path.stat().st_size > 20, path
    shutil.rmtree(out / "cache")
    assert library.name(**episode.files, out=out) == result


def test_corrections_outlive_other_track_numbers_and_one_that_fits_nothing_is_kept(episode, out):
    result, tracks = library.name(**episode.files, out=out), episode.files["tracks"]
    review = library.Review(out)
    review.name_tracks([3], "Eve")
    review.name_tracks([len(result.tracks) - 1], "Gone")
    review.name_line(2, "Eve")
    saved = (out / "corrections.json").read_bytes()
    records = [json.loads(line) for line in tracks.read_text().splitlines()]
    tracks.write_text("\n".join(json.dumps(record | {"id": f"t{record['id']}"}) for record in records[-2::-1]))
    again = library.name(**episode.files, out=out)
    assert {track.id: track.name for track in again.tracks}["t3"] == again.lines[2].speaker == "Eve"
    assert any("no longer fits" in note and "Gone" in note for note in again.notes)
    assert (out / "corrections.json").read_bytes() == saved


def test_a_rerun_writes_what_a_correction_did_with_times_in_milliseconds(episode, out):
    library.name(**episode.files, out=out)
    library.Review(out).name_tracks([1], "Eve")
    written = (out / "names.json").read_text()
    library.name(**episode.files, out=out)
    assert (out / "names.json").read_text() == written
    assert not re.search(r'"(start|end)":\d+\.\d{4}', written)


def test_damaged_corrections_stop_the_run_and_are_left_alone(episode, out):
    library.name(**episode.files, out=out)
    (out / "corrections.json").write_text('{"format": 1, "corrections": [{')
    with pytest.raises(InputError, match=r"corrections\.json"):
        library.name(**episode.files, out=out)
    assert (out / "corrections.json").read_text().endswith("[{")


def test_a_second_command_is_refused_and_an_exports_scratch_file_is_left_alone(episode, out):
    with writing_to(out), pytest.raises(InputError, match="another castlink"):
        library.name(**episode.files, out=out)
    with files.replacing(out / "named.mp4") as export:
        export.touch()
        killed = files.replacing(out / "names.json")
        (left := killed.__enter__()).touch()
        library.name(**episode.files, out=out)
        assert export.exists() and not left.exists()


def test_a_full_disk_leaves_the_earlier_result_whole(episode, out, monkeypatch):
    result = library.name(**episode.files, out=out)

    def full(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(OSError) as caught:
        library.name(**episode.files, out=out, end=30)
    assert "the disk is full" in explain(caught.value) and str(out) in explain(caught.value)
    assert library.load(out) == result and not list(out.rglob(".partial-*"))


def test_a_run_that_stops_before_any_one_write_loses_nothing(episode, out, monkeypatch):
    library.name(**episode.files, out=out, end=30)
    library.Review(out).name_tracks([1], "Eve")
    saved, replace = (out / "corrections.json").read_bytes(), Path.replace
    whole = library.name(**episode.files, out=shutil.copytree(out, out.with_name("whole")))
    for writes in itertools.count():
        folder, left = shutil.copytree(out, out.with_name(f"stopped {writes}")), iter(range(writes, -1, -1))
        with monkeypatch.context() as patch, suppress(SystemExit):
            patch.setattr(Path, "replace", lambda *paths, left=left: replace(*paths) if next(left) else sys.exit())
            library.name(**episode.files, out=folder)
            break
        assert library.load(folder).tracks[1].name == "Eve"
        assert library.name(**episode.files, out=folder) == whole == library.load(folder)
        assert (folder / "corrections.json").read_bytes() == saved
    assert writes > 3


def test_no_input_and_no_strangers_page_is_replaced(episode, out):
    out.mkdir()
    (out / "index.html").write_text("<p>ALICE: My own page.</p>")
    for script in (out / "index.html", episode.files["script"]):
        with pytest.raises(InputError, match="choose another folder"):
            library.name(**episode.files | {"script": script}, out=out)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "nothing to work on"),
        (["gone.mp4"], "gone.mp4: no such file"),
        (["{script}"], "script.txt: "),
        (["--tracks", "{script}"], "script.txt, line 1"),
        (["--tracks", "{tracks}", "--start", "9", "--end", "0:05"], "before the end"),
        (["--tracks", "{tracks}", "--workers", "2"], "for a series"),
    ],
)
def test_bad_input_ends_with_one_message(episode, out, castlink, arguments, cause):
    done = castlink("name", *(word.format(**episode.files) for word in arguments), "-o", out)
    assert (done.returncode, done.stderr.count("\n")) == (2, 1) and cause in done.stderr
    assert not out.exists()


def test_an_unknown_method_is_refused_before_any_work(episode, out):
    with pytest.raises(CastlinkError, match="choose from"):
        library.name(**episode.files, out=out, method="guess")
    assert not out.exists()
