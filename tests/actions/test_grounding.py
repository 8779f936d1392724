from dataclasses import replace

import pytest
from sample_actions import face, mill, scripted
from sample_episode import make_episode

import castlink
from castlink.actions import Sighting, read_actions, record_sightings
from castlink.footage import Media, Shot


def between_speeches(description, tracks=(), **more):
    passages = [
        ("speech", "Come in.", 5.0, 10.0, "Ada"),
        ("description", description, 10.0, 22.0),
        ("speech", "Thank you.", 22.0, 26.0, "Ben"),
    ]
    return scripted(passages, tracks, **more)


@pytest.fixture
def actions(saved):
    return lambda result: read_actions(saved(result))


@pytest.mark.parametrize(
    ("description", "labels"),
    [
        ("Ben holds the bottle and questions her.", {"Ben holds bottle", "Ben questions Ada"}),
        ("Ada takes a cup from the shelf and drops it.", {"Ada takes cup", "Ada drops cup"}),
        ("Ben goes to the door and opens it.", {"Ben goes", "Ben opens door"}),
        ("Ada's eyes close.", {"Ada's eyes close"}),
        ("Zoë and Ben enter. They bow.", {"Zoë enters", "Ben enters", "Zoë bows", "Ben bows"}),
        ("Ben smiles. They kiss.", {"Ben smiles", "Ben kisses", "Ada kisses"}),
        ("Ben smiles. The guards enter. They bow.", {"Ben smiles", "guards enter", "guards bow"}),
        ("Ben pushes the doors. They open.", {"Ben pushes doors", "someone opens"}),
    ],
)
def test_pronouns_become_names_and_things(actions, description, labels):
    assert {action.label for action in actions(between_speeches(description))} == labels


def test_the_window_goes_to_the_subjects_face(actions):
    for start in (11.0, 18.0):
        tracks = [face(0, "Ada", 5.0, 26.0), face(1, "Ben", start, start + 2.5), face(2, "Ben", 40.0, 50.0)]
        [nod] = actions(between_speeches("Ben nods.", tracks))
        assert nod.track == 1
        assert start <= nod.start < nod.end <= start + 2.5


def test_a_face_far_from_the_scripts_place_is_not_used_and_the_hit_is_doubtful(actions):
    [seen] = actions(between_speeches("Ben nods.", [face(0, "Ben", 12.0, 20.0)]))
    [unseen] = actions(between_speeches("Ben nods.", [face(0, "Ben", 40.0, 50.0)]))
    assert unseen.track is None
    assert 10.0 <= unseen.start < unseen.end <= 22.0
    assert unseen.confidence < 0.3 < 0.5 < seen.confidence


def test_a_walk_prefers_the_face_that_moves(actions):
    for moving in (0, 1):
        tracks = [face(n, "Ben", 12.0 + 4 * n, 16.0 + 4 * n, shift=0.5 * (n == moving)) for n in (0, 1)]
        assert actions(between_speeches("Ben walks.", tracks))[0].track == moving


def test_the_track_aligned_to_the_mention_breaks_a_tie(actions):
    result = between_speeches("Ben nods.", [face(0, "Ben", 12.0, 20.0), face(1, "Ben", 12.0, 20.0)])
    assert actions(replace(result, mentions=(replace(result.mentions[0], track=1),)))[0].track == 1


def test_a_window_keeps_to_its_shot(actions):
    shots = (Shot(0.0, 14.0, 0), Shot(14.0, 15.5, 1), Shot(15.5, 30.0, 0))
    [wait] = actions(between_speeches("Ben waits.", [face(0, "Ben", 14.1, 15.4)], shots=shots))
    assert (wait.start, wait.end) == (14.0, 15.5)


def test_a_description_with_no_time_of_its_own_is_long_enough_and_within_the_video(actions):
    result = scripted(
        [("speech", "Go.", 9.7, 10.0, "Ada"), ("description", "Ben runs.", 10.0, 10.0)], media=Media(10.0)
    )
    [run] = actions(result)
    assert run.end <= 10.0
    assert run.end - run.start >= 1.0


def test_what_the_video_does_not_hold_is_left_out(actions):
    assert actions(scripted([("description", "Ben runs.", None, None)])) == []


def test_a_sighting_moves_a_window_and_adds_what_no_script_tells(saved):
    folder = saved(between_speeches("Ben nods.", [face(0, "Ben", 10.0, 22.0), face(1, "Ada", 30.0, 40.0)]))
    [before] = read_actions(folder)
    sharper = Sighting(start=19.0, end=21.0, confidence=0.9, track=0, key=before.key)
    record_sightings(folder, "test", [sharper, Sighting(start=32.0, end=34.0, confidence=0.6, lemma="wave", track=1)])
    [nod], [wave] = castlink.find("nods", folder), castlink.find("Ada waving", folder)
    assert (nod.start, nod.end) == (19.0, 21.0)
    assert nod.confidence > before.confidence
    assert (wave.start, wave.origin) == (32.0, "test")
    assert read_actions(folder, observed=False) == [before]


@pytest.mark.parametrize(("start", "track"), [(50.0, 0), (19.0, 1)], ids=["too far", "another's face"])
def test_a_sighting_that_the_script_or_the_names_contradict_is_ignored(saved, start, track):
    folder = saved(between_speeches("Ben nods.", [face(0, "Ben", 10.0, 60.0), face(1, "Ada", 10.0, 22.0)]))
    [nod] = read_actions(folder)
    record_sightings(folder, "test", [Sighting(start=start, end=start + 2, confidence=0.9, track=track, key=nod.key)])
    assert read_actions(folder) == [nod]


def test_sightings_from_another_video_are_ignored(saved):
    folder = saved()
    record_sightings(folder, "test", [Sighting(start=2.0, end=4.0, confidence=0.6, lemma="wave", track=0)])
    assert castlink.find("waves", folder)
    assert not castlink.find("waves", saved(replace(mill(), media=Media(61.0))))


def test_naming_writes_the_index_and_a_correction_reaches_it(tmp_path):
    episode, out = make_episode(tmp_path, scenes=4), tmp_path / "out"
    castlink.name(**episode.files, out=out)
    assert (out / "actions.sqlite").is_file()
    smiles = castlink.find("smiles", out)
    assert sorted(hit.subject for hit in smiles) == ["Alice", "Bruno", "Clara", "David"]
    assert all(episode.faces[hit.track] == hit.subject for hit in smiles)
    castlink.Review(out).rename("Alice", "Alicia")
    assert [hit.label for hit in castlink.find("Alicia opens", out)] == ["Alicia opens door"]
