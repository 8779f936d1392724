import csv

import av
import pytest
from sample_actions import mill

from castlink import CastlinkError, InputError, find
from castlink.actions import write_clips, write_reel
from castlink.web.dictionary import write_dictionary


def times_shown(path):
    """The sample's grey level is 30 times the time."""
    with av.open(path) as container:
        return [frame.to_ndarray(format="rgb24").mean() / 30 for frame in container.decode(video=0)]


def assert_shows(times, hit):
    assert (times[0], times[-1]) == pytest.approx((hit.start, hit.end), abs=0.25)


def test_clips_and_the_reel_show_the_windows(film, tmp_path):
    hits = find("", film)
    clips = write_clips(hits, tmp_path / "clips")
    assert sorted(path.name for path in (tmp_path / "clips").iterdir()) == [path.name for path in clips]
    assert clips[0].name == "001-ada-nods.mp4"
    for clip, hit in zip(clips, hits, strict=True):
        assert_shows(times_shown(clip), hit)
    write_reel(hits[::-1], tmp_path / "reel.mp4")
    assert times_shown(tmp_path / "reel.mp4") == pytest.approx(times_shown(clips[1]) + times_shown(clips[0]), abs=0.1)


def test_nothing_of_the_users_is_overwritten(film, tmp_path):
    hits, video = find("", film), next(tmp_path.glob("*.mkv"))
    with pytest.raises(InputError, match="made from this file"):
        write_reel(hits, video)
    with pytest.raises(InputError, match="new or empty folder"):
        write_clips(hits, tmp_path)
    with pytest.raises(InputError, match="new or empty folder"):
        write_dictionary(film, tmp_path)


def test_the_dictionary_is_a_labelled_data_set(castlink, film, tmp_path):
    assert castlink("dictionary", film, "-o", tmp_path / "set").returncode == 0
    with (tmp_path / "set" / "metadata.csv").open(encoding="utf-8-sig", newline="") as file:
        lift, nod = csv.DictReader(file)
    assert [lift[column] for column in ("label", "subject", "object", "location")] == ["lift", "Ben", "bottle", "Mill"]
    assert not lift["text"].startswith("=")
    assert_shows(times_shown(tmp_path / "set" / nod["file_name"]), find("nods", film)[0])


def test_the_dictionary_keeps_the_surest_of_each_verb_and_needs_no_video(saved, tmp_path):
    folder = saved(mill())
    entries = write_dictionary(folder, tmp_path / "set", per_verb=1, min_confidence=0.3)
    assert [example.action for example in entries["walk"]] == find("walks", folder)[:1]
    assert not (tmp_path / "set" / "clips").exists()
    with pytest.raises(CastlinkError, match="lower --min-confidence"):
        write_dictionary(folder, tmp_path / "other", min_confidence=1.0)
