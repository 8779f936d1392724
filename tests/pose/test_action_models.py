"""On generated figures, whose true joints are given with noise in place of parsed ones."""

import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from sample_figures import HEIGHT, SEEN_VERBS, UNSEEN_VERB, WIDTH, action_scores, make_film, save_true_poses

import castlink as library
from castlink.actions import read_actions
from castlink.actions.articulated import Take, learn_actions
from castlink.pipeline.posing import learn_verbs
from castlink.pose.body import mirrored
from castlink.pose.movement import stretches
from castlink.pose.tracks import Poses, read_poses
from castlink.stored import read_stored


@pytest.fixture(scope="module")
def staged(tmp_path_factory):
    folder = tmp_path_factory.mktemp("film")
    film = make_film(folder, shots=80)
    save_true_poses(film, library.name(**film.files, out=folder / "out"), folder / "out")
    return film, folder / "out"


def test_verbs_that_show_are_learnt_sharpened_and_found_where_no_script_tells_them(staged):
    film, out = staged
    before, *_ = action_scores(film, read_actions(out, observed=False))
    verdicts, _ = learn_verbs(out)
    assert {one.lemma: one.is_used for one in verdicts} == dict.fromkeys(SEEN_VERBS, True) | {UNSEEN_VERB: False}
    overlap, precision, recall = action_scores(film, read_actions(out))
    assert overlap > before + 0.15 and precision > 0.7 and recall > 0.7
    assert {hit.origin for hit in library.find("waves", out)} == {"script", "pose"}


def test_nothing_is_learnt_from_shuffled_verbs_or_from_a_few(staged):
    actions = read_actions(staged[1], observed=False)
    moves = [stretch for track in read_poses(staged[1]) for stretch in stretches(track, WIDTH / HEIGHT)]
    lemmas = np.random.default_rng(0).permutation([action.lemma for action in actions]).tolist()
    shuffled = [replace(action, lemma=lemma) for action, lemma in zip(actions, lemmas, strict=True)]
    verdicts, sightings = learn_actions([Take(shuffled, moves)])
    assert len(verdicts) == 5 and sightings == [[]]
    assert learn_actions([Take(actions[:7], moves), Take(actions, [])]) == ([], [[], []])


def test_features_ignore_side_size_and_a_following_camera(staged):
    track = read_poses(staged[1])[1]
    joints, times = np.array(track.joints), np.array(track.times)
    twins = [
        replace(track, joints=mirrored(joints) / 2),
        replace(track, joints=joints + times[:, None, None] * [0.1, 0], pans=[(0.1, 0)] * len(times)),
    ]
    own, *others = (np.array([one.features for one in stretches(each, 1.5)]) for each in (track, *twins))
    assert len(own) > 20
    for features in others:
        assert features == pytest.approx(own, abs=1e-6)


def test_a_result_with_no_poses_says_what_to_run(tmp_path):
    library.Result().save(tmp_path)
    with pytest.raises(library.InputError, match="castlink pose tracks"):
        learn_verbs(tmp_path)


def test_the_stored_poses_of_format_1_open_whole(tmp_path):
    path = Path(__file__).parent.parent / "stored" / "pose-1" / "poses.json"
    poses = read_stored(path, Poses, 1, "file of poses")
    poses.save(tmp_path)
    assert poses.tracks[0].is_whole() and poses.tracks[0].name == "Alice"
    assert json.loads((tmp_path / "poses.json").read_text()) == json.loads(path.read_text())
