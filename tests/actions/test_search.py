import json
import shutil
import sqlite3
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from sample_actions import mill

from castlink import CastlinkError, InputError, find
from castlink.actions import read_actions, suggest
from castlink.actions.store import open_index

STORED = Path(__file__).parent.parent / "stored" / "actions-1"


@pytest.fixture(scope="module")
def out(tmp_path_factory):
    mill().save(folder := tmp_path_factory.mktemp("what? #1 100%"))
    return folder


def labels(*arguments, **filters):
    return sorted(hit.label for hit in find(*arguments, **filters))


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("walks", ["Ada walks in", "Ben walks up"]),
        ("walked", ["Ada walks in", "Ben walks up"]),
        ("walking up", ["Ben walks up"]),
        ("sat", ["Ben sits down"]),
        ("sitting down", ["Ben sits down"]),
        ("ADA GRABS", ["Ada grabs bottle"]),
        ("Byron grabs the bottles", ["Ada grabs bottle"]),
        ("Ada follows", ["Ada follows Ben"]),
        ("follows Ada", ["Ben follows Ada"]),
        ("door opens", ["door opens"]),
        ("zoe", ["Zoë pours drink"]),
        ("bottle", ["Ada grabs bottle"]),
        ("drinks", ["Ada drinks"]),
        ("drink", ["Ada drinks", "Zoë pours drink"]),
        ("Ada sits", []),
        ("Ada grabs Ben", []),
        ("smiles", []),
    ],
)
def test_queries(out, query, expected):
    assert labels(query, out) == expected


def test_filters(out):
    assert labels("grabs", out, person="Ben") == ["Ben grabs Ada"]
    assert labels("walks", out, location="river") == ["Ben walks up"]
    assert labels("", out, object="bottle") == ["Ada grabs bottle"]
    assert labels("sits", out, says="water is") == ["Ben sits down"]
    assert labels("sits", out, says="is water") == []


def test_a_series_is_ranked_as_one_list(saved, tmp_path):
    doubtful = replace(mill(), tracks=tuple(replace(track, confidence=0.6) for track in mill().tracks))
    first, second = saved(doubtful, "show/one"), saved(mill(), "show/season 2/two")
    every = find("", [tmp_path / "show", first])
    assert len(every) == 2 * len(read_actions(first))
    assert [hit.confidence for hit in every] == sorted((hit.confidence for hit in every), reverse=True)
    assert every[0].source == str(second)
    assert find("", tmp_path / "show", limit=5) == every[:5]
    assert find("", tmp_path / "show", min_confidence=every[3].confidence) == every[:4]


SYNTAX = ['"', "'", "*", "-", "AND", "OR", "NOT", "NEAR(", ")", "^", ":", "{", "verb", "walks", " ", "\0", "\udcff"]


@given(st.lists(st.sampled_from(SYNTAX) | st.text(max_size=3), max_size=8).map("".join))
@example('"walks')
def test_nothing_typed_is_syntax(out, text):
    every = find("", out)
    for hits in (find(text, out), find("", out, person=text, location=text, object=text), find("", out, says=text)):
        assert all(hit in every for hit in hits)


@pytest.mark.parametrize("query", ['"walks', "walks*", "-walks", "walks AND", "(walks)"])
def test_marks_around_a_word_are_dropped(out, query):
    assert find(query, out) == find("walks", out)


def test_a_query_has_a_limit(out):
    with pytest.raises(CastlinkError, match="at most 40 words"):
        find("walks " * 41, out)


def test_the_nearest_verbs_and_names_come_first(out):
    verbs, names = suggest("Benn grbas", out)
    assert (verbs[0], names[0]) == ("grab", "Ben")


@pytest.mark.parametrize("content", [b"", b"no database" * 100])
def test_a_damaged_index_is_made_anew(saved, content):
    (folder := saved()).joinpath("actions.sqlite").write_bytes(content)
    assert labels("sits", folder) == ["Ben sits down"]


def test_an_index_follows_an_edited_result(saved):
    names = (folder := saved()) / "names.json"
    names.write_bytes(names.read_bytes().replace(b'"Ben"', b'"Benedict"'))
    assert labels("sits", folder) == ["Benedict sits down"]


def test_a_read_only_result_is_searched_without_writing(tmp_path, monkeypatch):
    mill().save(tmp_path)
    monkeypatch.setattr("os.access", lambda *_: False)
    assert labels("sits", tmp_path) == ["Ben sits down"]
    assert not (tmp_path / "actions.sqlite").exists()


def test_a_newer_index_is_refused(saved):
    with closing(sqlite3.connect((folder := saved()) / "actions.sqlite")) as index:
        index.execute("PRAGMA user_version = 2")
    with pytest.raises(InputError, match="a newer castlink"):
        find("sits", folder)


def test_the_stored_index_and_sightings_open_whole(tmp_path):
    folder = shutil.copytree(STORED, tmp_path / "out")
    index = open_index(folder)
    assert index, "the index would be made anew"
    index.close()
    [hit] = find("Ben lifted bottles", folder, location="mill", says="is it on")
    assert (hit.label, hit.start, hit.end, hit.track) == ("Ben lifts bottle", 4.5, 7.5, 1)
    assert (hit.box.kind, hit.box.box) == ("bottle", (0.5, 0.25, 0.1, 0.5))
    assert read_actions(folder)[1].box == hit.box


def test_the_command_prints_a_table_or_json(castlink, out):
    table = castlink("find", "-walks", out, "--limit", 1)
    assert table.returncode == 0
    assert len(table.stdout.splitlines()) == 2
    assert "Ada walks in" in table.stdout
    assert "--limit gives more" in table.stderr
    [hit] = json.loads(castlink("find", "Ada grabs", out, "--json").stdout)
    assert hit.keys() >= {"source", "start", "end", "subject", "verb", "object", "text", "confidence"}
    assert [hit[key] for key in ("source", "subject", "verb", "object")] == [str(out), "Ada", "grabs", "bottle"]


@pytest.mark.parametrize("option", ["--person", "--name"])
def test_a_person_is_chosen_alike_in_a_search_and_an_export(castlink, out, tmp_path, option):
    [hit] = json.loads(castlink("find", "walks", out, option, "Dr. Byron", "--json").stdout)
    assert hit["subject"] == "Ada"
    castlink("export", out, option, "Dr. Byron", "-o", tmp_path / "ada.srt")
    lines = (tmp_path / "ada.srt").read_text(encoding="utf-8")
    assert "wheel" in lines and "Monday" not in lines


def test_the_command_answers_no_hits_and_no_result(castlink, out, tmp_path):
    assert "Nearest verbs: grab" in castlink("find", "grbas", out).stdout
    assert json.loads(castlink("find", "grbas", out, "--json").stdout) == []
    refused = castlink("find", "walks", tmp_path)
    assert refused.returncode == 2
    assert refused.stderr.startswith(f"castlink: {tmp_path}: there is no result here")
