"""Everything that needs the model trained on generated figures, which is trained once."""

import json
from dataclasses import replace
from importlib.resources import files
from pathlib import Path

import cv2
import numpy as np
import pytest
from huggingface_hub import constants
from sample_figures import HEIGHT, NAMES, UNIT, WIDTH, make_film, still

import castlink as library
from castlink import InputError, pose
from castlink.evaluate.pose import score_poses
from castlink.pipeline.posing import track_poses
from castlink.pose import limbs
from castlink.pose.examples import Example, with_bystanders
from castlink.pose.states import nearest_states
from castlink.pose.sticks import read_sticks
from castlink.pose.window import AT_REST, Picture, in_pixels, in_units, window_of
from castlink.video.analysis import read_picture
from castlink.video.cascades import Cascades


def test_figures_that_training_never_saw_are_parsed(parser, marked):
    scores = score_poses([person for person in read_sticks(marked) if person.split == "test"], parser)
    assert (scores.detected, scores.people_per_image) == (1, 1)
    assert scores.strict > 0.9


@pytest.mark.parametrize("places", [(), (0.25, 0.75)])
def test_everyone_is_found_once(parser, places):
    image, people = still(np.random.default_rng(1), places)
    necks = sorted(body.joints[0].tolist() for body in parser(image))
    assert np.array(necks) == pytest.approx(np.array([joints[0] for joints in people]), abs=UNIT / 2)


def test_nobody_is_found_in_noise(parser):
    assert parser(np.random.default_rng(0).integers(0, 256, (HEIGHT, WIDTH, 3), np.uint8)) == []


def test_with_no_download_a_clear_face_is_found_once_however_unlike_the_training_set(model_file, monkeypatch, tmp_path):
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    portrait = read_picture(files("castlink.demo") / "hopper.jpg")
    (body,) = pose.Parser.load(model_file, pretrained=False)(portrait)
    assert body.sticks[0].mean(axis=0) / portrait.shape[1::-1] == pytest.approx([0.5, 0.35], abs=0.12)


def test_an_unmarked_face_is_learnt_as_a_person_and_not_as_background(tmp_path):
    portrait = cv2.imread(str(files("castlink.demo") / "hopper.jpg"))
    cv2.imwrite(str(image := tmp_path / "two.png"), np.hstack([portrait, portrait]))
    height, width, _ = portrait.shape
    window = np.array([0.5 * width, 0.55 * height, 0.35 * height])
    example = Example(image, in_pixels(AT_REST, window), window, window[None])
    first, second = with_bystanders([example], Cascades())
    assert second.window == pytest.approx(np.add(window, [width, 0, 0]), abs=0.1 * height)
    assert first.company.tolist() == [window.tolist(), second.window.tolist()]


def test_local_priors_expect_the_true_forearms_more_than_global_ones(parser):
    exemplars, random, gains = parser.model.structure.exemplars, np.random.default_rng(2), []
    for image, (joints,) in (still(random) for _ in range(10)):
        window = window_of(joints)
        *_, elbow, wrist = nearest_states(in_units(joints, window))
        seen = limbs.looks(Picture(image).cut(window, limbs.CROP))
        local, general = (np.exp(priors[-1]) for priors in (exemplars.local_priors(seen), exemplars.global_priors()))
        gains.append(np.log(local[elbow, wrist] / local.sum() / (general[elbow, wrist] / general.sum())))
    assert np.mean(gains) > 0.3


def test_predict_prints_the_fixed_json_and_draws(castlink, model_file, tmp_path):
    image, (joints,) = still(np.random.default_rng(3))
    cv2.imwrite(one := str(tmp_path / "one.png"), image[..., ::-1])
    cv2.imwrite(blank := str(tmp_path / "blank.png"), image * 0)
    run = castlink("pose", "predict", model_file, one, blank, "--json", "--no-pretrained", "--draw", tmp_path / "drawn")
    first, second = json.loads(run.stdout)
    assert (first["image"], second) == (one, {"image": blank, "people": []})
    (person,) = first["people"]
    assert list(person["parts"]) == list(pose.PARTS)
    assert person["parts"]["left_upper_arm"] == pytest.approx(joints[[4, 5]].ravel(), abs=UNIT / 2)
    x, y = np.reshape(person["parts"]["head"], (2, 2)).mean(axis=0).round().astype(int)
    assert cv2.imread(str(tmp_path / "drawn" / "one.pose.png"))[y, x, 0] < 90 < image[y, x, 2]


def test_a_file_that_is_no_picture_ends_with_one_message(castlink, model_file, marked):
    run = castlink("pose", "predict", model_file, marked / "sticks.csv", "--json", "--no-pretrained")
    assert (run.returncode, run.stdout) == (2, "")
    assert run.stderr.count("\n") == 1 and "sticks.csv" in run.stderr


@pytest.mark.parametrize("name", ["sticks.csv", "images", "images/000.jpg", "sticks.csv/model"])
def test_training_will_not_write_over_its_set_or_where_it_cannot(marked, name):
    with pytest.raises(InputError, match="model"):
        pose.train(marked, out=marked / name)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda stored: stored | {"format": 2}, "a newer castlink"),
        (lambda stored: {"format": 1}, "not a whole"),
        (lambda stored: stored | {"template": stored["weights"]}, "damaged"),
        (lambda stored: stored | {"limbs": stored["limbs"][:-1]}, "damaged"),
        (lambda stored: stored | {"poses": stored["poses"] | {"data": stored["poses"]["data"][:-8]}}, "damaged"),
    ],
)
def test_a_newer_or_damaged_model_is_refused(model_file, tmp_path, change, cause):
    (tmp_path / "model").write_text(json.dumps(change(json.loads(model_file.read_text()))))
    with pytest.raises(InputError, match=cause):
        pose.load_model(tmp_path / "model")


def test_the_stored_model_of_format_1_still_parses():
    model = pose.load_model(Path(__file__).parent.parent / "stored" / "pose-1" / "figures.pose")
    image, (joints,) = still(np.random.default_rng(4))
    (body,) = pose.Parser(model, None, None)(image)
    assert body.joints[:4] == pytest.approx(joints[:4], abs=UNIT / 2)


def test_poses_follow_the_tracks_and_take_their_names(parser, tmp_path):
    film, out = make_film(tmp_path, shots=2, video=True), tmp_path / "out"
    result = library.name(**film.files, out=out, end=8)
    tracks = track_poses(out, parser)
    assert [track.name for track in tracks] == list(NAMES)
    for track, true in zip(tracks, film.joints[0], strict=True):
        frames = np.searchsorted(film.times[0], np.array(track.times) - 0.01)
        errors = np.linalg.norm(np.multiply(track.joints, [WIDTH, HEIGHT]) - true[frames], axis=2)
        assert len(frames) > 40 and errors.mean() < 0.25 * UNIT

    film.files["video"].unlink()  # A corrected name needs no second look.
    replace(result, tracks=(replace(result.tracks[0], name=None), *result.tracks[1:])).save(out)
    assert pose.read_poses(out) == track_poses(out, parser) == [replace(tracks[0], name=None), tracks[1]]
