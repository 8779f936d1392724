"""Naming as a user meets it, on made-up episodes."""

import json
import re
from itertools import islice, product

import numpy as np
import pytest
from sample_episode import make_episode

import castlink
from castlink.naming.methods import METHODS


@pytest.fixture(scope="module")
def sample(tmp_path_factory):
    return make_episode(tmp_path_factory.mktemp("episode"))


@pytest.fixture(scope="module")
def result(sample):
    return castlink.name(**sample.files)


def rewrite_tracks(path, change):
    path.write_text("\n".join(map(json.dumps, change([json.loads(line) for line in path.read_text().splitlines()]))))


def test_faces_lines_and_pronouns_get_their_names(sample, result):
    assert sample.accuracy(result) == 1
    assert [line.speaker for line in result.lines] == sample.speakers
    pronouns = [mention for mention in result.mentions if mention.kind == "pronoun"]
    assert [mention.name for mention in pronouns] == sample.speakers[::8]
    assert all(sample.faces[mention.track] == mention.name for mention in pronouns)


def test_a_stranger_is_unknown_but_grouped(sample, result):
    assert {(track.name, track.stranger) for track in result.tracks if not sample.faces[track.id]} == {
        (None, "Unknown 1")
    }


def test_each_name_comes_with_its_evidence(result):
    assert all(sum(reason.weight for reason in track.evidence) > 0 for track in result.tracks if track.name)


def test_the_same_input_gives_the_same_output(sample, result):
    assert castlink.name(**sample.files) == result


@pytest.mark.parametrize("method", sorted(set(METHODS) - {"mixture", "random", "captions"}))
def test_each_published_method_beats_chance(sample, method):
    chance = sample.accuracy(castlink.name(**sample.files, method="random"))
    assert sample.accuracy(castlink.name(**sample.files, method=method)) > chance + 0.1


def test_an_unknown_method_is_refused_with_the_choices(sample):
    with pytest.raises(castlink.CastlinkError, match=r'no method "best".*bidir'):
        castlink.name(**sample.files, method="best")


def test_spoken_names_do_without_a_script(sample):
    result = castlink.name(tracks=sample.files["tracks"], subtitles=sample.files["subtitles"])
    assert sample.accuracy(result) > 0.9
    assert np.mean([line.speaker == true for line, true in zip(result.lines, sample.speakers, strict=True)]) > 0.7
    assert any("no script" in note for note in result.notes)


def test_with_no_text_faces_are_grouped_and_not_named(sample):
    result = castlink.name(tracks=sample.files["tracks"])
    assert not any(track.name for track in result.tracks)
    pairs = {(track.stranger, sample.faces[track.id]) for track in result.tracks}
    assert len(pairs) == len({stranger for stranger, _ in pairs}) == len(set(sample.faces))


def test_the_wrong_script_gives_no_confident_name(sample, tmp_path):
    other = make_episode(tmp_path, people={"Olga": "She", "Pavel": "He"}).files["script"]
    other.write_text(re.sub("You have .*", "Nobody sails tonight, and you know the reason of it.", other.read_text()))
    result = castlink.name(**sample.files | {"script": other})
    assert not any(track.name in ("Olga", "Pavel") for track in result.tracks)


@pytest.mark.parametrize("method", ["mixture", "bidir", "cour"])
class TestOddEpisodes:
    def test_no_descriptions(self, tmp_path, method):
        sample = make_episode(tmp_path, descriptions=False, strangers=False)
        result = castlink.name(**sample.files, method=method)
        assert not result.mentions
        assert sample.accuracy(result) > (0.99 if method == "mixture" else 0.5)

    def test_a_cast_of_one(self, tmp_path, method):
        sample = make_episode(tmp_path, people={"Alice": "She"}, scenes=3, strangers=False)
        assert sample.accuracy(castlink.name(**sample.files, method=method)) == 1

    def test_no_tracks(self, sample, method):
        result = castlink.name(script=sample.files["script"], subtitles=sample.files["subtitles"], method=method)
        assert not result.tracks
        assert [line.speaker for line in result.lines] == sample.speakers


def test_a_cast_of_two_hundred(tmp_path):
    names = islice(product("BDFGKLMNPRSTVZ", ("ar", "el", "im", "os", "un"), ("dok", "vex", "tiq")), 200)
    sample = make_episode(tmp_path, people=dict.fromkeys(map("".join, names), "He"), scenes=200, turns=4, noise=0.3)
    result = castlink.name(**sample.files)
    assert len(result.cast) == 200
    assert sample.accuracy(result) > 0.8


@pytest.mark.parametrize("method", ["mixture", "unidir-mouths"])
def test_two_faces_in_one_frame_never_share_a_name_though_all_else_says_so(tmp_path, method):
    sample = make_episode(tmp_path, strangers=False)
    box = [0.85, 0.6, 0.1, 0.35]
    rewrite_tracks(
        sample.files["tracks"],
        lambda tracks: [*tracks, tracks[3] | {"id": "twin", "boxes": [box] * len(tracks[3]["times"])}],
    )
    names = {track.id: track.name for track in castlink.name(**sample.files, method=method).tracks}
    assert [names[3], names["twin"]].count(sample.faces[3]) == 1


def test_embeddings_that_share_most_of_their_length_still_tell_people_apart(tmp_path):
    """As colour histograms do."""
    sample = make_episode(tmp_path, scenes=2, strangers=False)
    rewrite_tracks(
        sample.files["tracks"],
        lambda tracks: [t | {"embedding": [value + 5 for value in t["embedding"]]} for t in tracks],
    )
    assert sample.accuracy(castlink.name(**sample.files)) == 1


def test_a_correction_leaves_unrelated_faces_as_they_were(data, tmp_path):
    folder = data / "episodes" / "bbt-s01e03"
    files = {"script": folder / "script.txt", "subtitles": folder / "subtitles.srt"}
    castlink.name(tracks=folder / "tracks.jsonl.gz", **files, out=tmp_path)
    review = castlink.Review(tmp_path)
    for track in (277, 328):  # poor views of Sheldon, which once turned a stranger into Leonard
        before = {one.id: one.name for one in review.result.tracks}
        review.name_tracks([track], "Sheldon")
        renamed = [one for one in review.result.tracks if one.name != before[one.id] and one.name == "Leonard"]
        assert len(renamed) < 5
        review.undo()


def test_a_review_in_one_sitting_equals_one_that_is_opened_afresh(tmp_path):
    castlink.name(**make_episode(tmp_path, noise=2).files, out=tmp_path / "out")
    review = castlink.Review(tmp_path / "out")
    for correct in (
        lambda: review.name_tracks([1], "Clara"),
        lambda: review.name_tracks([5], None),
        lambda: review.name_tracks([7], "Zoe"),
        lambda: review.name_line(0, "David"),
        lambda: review.name_mention(1, "Bruno"),
        lambda: review.mark_false([2]),
        lambda: review.rename("Alice", "Clara"),
        review.undo,
    ):
        correct()
        assert review.result == castlink.Review(tmp_path / "out").result
