import json
import os
import sys
from dataclasses import replace

import lxml.html
import pytest
from sample_episode import PEOPLE, make_episode

import castlink as library
from castlink.errors import CastlinkError, InputError
from castlink.gallery import load_gallery
from castlink.series import steps


def run(show, **settings):
    return library.name_series(show.folder, show.out, workers=1, **settings)


def names_in(show, number):
    return {track.name for track in library.load(show.result(number)).tracks} - {None}


def test_the_command_finishes_the_others_when_one_episode_is_broken(show, castlink):
    episodes = {number: show(number) for number in (1, 2, 3)}
    tracks = episodes[2].files["tracks"]
    whole = tracks.read_bytes()
    tracks.write_bytes(whole[:-40])
    done = castlink("name", show.folder, "-o", show.out, "--workers", 2)
    assert done.returncode == 2 and "Traceback" not in done.stderr
    assert "Шоу S01E02.jsonl, line" in done.stderr
    assert "Шоу S01E01.jsonl + Шоу S01E01.txt + Шоу S01E01.srt" in done.stdout
    assert all(episodes[number].accuracy(library.load(show.result(number))) > 0.9 for number in (1, 3))
    assert "1 episode failed" in (show.out / "index.html").read_text("utf-8")
    tracks.write_bytes(whole)
    assert not run(show).failures


def test_adding_an_episode_reads_no_other_and_a_rerun_does_nothing(show, monkeypatch):
    show(1), show(2)
    run(show)
    read, real = [], steps.read_inputs
    monkeypatch.setattr(steps, "read_inputs", lambda job: read.append(job.out.name) or real(job))
    show(3)
    series = run(show)
    assert read == ["Шоу S01E03"]
    monkeypatch.setattr(steps, "writing_to", None)
    assert run(show) == series == library.load_series(show.out)


def test_an_episode_with_no_text_is_named_by_the_others(show):
    show(1), show(2)
    bare = show(3, kinds=["tracks"])
    run(show)
    assert bare.accuracy(library.load(show.result(3))) > 0.9


def test_a_saved_gallery_names_a_new_episode_and_not_another_shows(show, tmp_path):
    show(1), show(2)
    run(show)
    library.collect_gallery([show.result(1), show.result(2)]).save(tmp_path / "saved.json")
    new, other = (make_episode(tmp_path / str(series), seed=9, series=series, scenes=4) for series in (0, 1))
    for gallery in (show.out, tmp_path / "saved.json"):
        assert new.accuracy(library.name(tracks=new.files["tracks"], gallery=gallery)) > 0.9
    assert not any(track.name for track in library.name(tracks=other.files["tracks"], gallery=show.out).tracks)


def test_a_gallery_of_another_model_is_refused(show, tmp_path):
    episode = show(1)
    run(show)
    gallery = load_gallery(show.out)
    shorter = tuple(replace(one, faces=one.faces[:, :32]) for one in gallery.sightings)
    replace(gallery, sightings=shorter).save(tmp_path / "other.json")
    with pytest.raises(InputError, match="another model"):
        library.name(tracks=episode.files["tracks"], gallery=tmp_path / "other.json")
    with pytest.raises(InputError, match="another model"):
        run(show, gallery=tmp_path / "other.json")


def test_a_stranger_named_in_one_episode_is_named_in_the_rest(show):
    first, second = show(1), show(2)
    run(show)
    library.Review(show.result(1)).name_tracks([first.faces.index(None)], "<b>Eve</b>")
    run(show)
    for number, episode in enumerate((first, second), 1):
        tracks = library.load(show.result(number)).tracks
        assert [track.name for track in tracks] == [episode.faces[track.id] or "<b>Eve</b>" for track in tracks]
    page = lxml.html.parse(str(show.out / "index.html")).getroot()
    assert "<b>Eve</b>" in page.get_element_by_id("where").text_content() and not page.findall(".//b")


def test_a_rename_in_one_episode_holds_in_all_until_it_is_undone(show):
    show(1), show(2)
    run(show)
    library.Review(show.result(1)).rename("Alice", "Alicia Stone")
    run(show)
    assert names_in(show, 1) == names_in(show, 2) == {*PEOPLE, "Alicia Stone"} - {"Alice"}
    library.Review(show.result(1)).undo()
    run(show)
    assert names_in(show, 1) == names_in(show, 2) == set(PEOPLE)


def test_two_spellings_of_one_person_share_a_row(show):
    show(1), show(2)
    show(3, people={"Alice Stone": "She", **{name: PEOPLE[name] for name in list(PEOPLE)[1:]}})
    run(show)
    assert names_in(show, 3) == names_in(show, 1)
    assert len(json.loads((show.out / "gallery.json").read_bytes())["people"]) == len(PEOPLE)


@pytest.mark.parametrize("name", ["alone.msgpack", "learned.json", "studied.stamp", "../../gallery.json"])
def test_a_damaged_cache_is_made_again(show, name):
    show(1), show(2)
    series = run(show)
    (show.result(1) / "cache" / name).write_bytes(b"damaged")
    assert run(show) == series


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux allows such names")
def test_a_file_name_that_is_no_text_is_reported(show, caplog):
    show(1)
    odd = show(2).files["tracks"].rename(show.folder / os.fsdecode(b"caf\xe9.jsonl"))
    assert len(run(show).episodes) == 1 and "not UTF-8" in caplog.text
    with pytest.raises(InputError, match="not UTF-8"):
        library.name(tracks=odd)


def test_a_series_and_a_single_result_never_share_a_folder(show):
    episode = show(1)
    run(show)
    with pytest.raises(InputError, match="holds a series"):
        library.name(**episode.files, out=show.out)
    with pytest.raises(InputError, match="holds a single result"):
        library.name_series(show.folder, show.result(1))
    with pytest.raises(CastlinkError, match="no method"):
        run(show, method="guess")
