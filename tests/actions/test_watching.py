import json
import sys
from importlib.resources import files

import cv2
import numpy as np
import pytest
from sample_actions import filmed, scripted

from castlink import CastlinkError, InputError, find
from castlink.actions import detr, read_actions
from castlink.actions.action import ObjectBox
from castlink.actions.pictures import Seen, look_at, sightings_of
from castlink.models import Models
from castlink.pipeline.watching import watch
from castlink.result import load
from castlink.video.picture import Frame


def test_the_window_moves_to_where_its_object_shows(film):
    asked = []

    def detect(frame):
        asked.append(int(frame.time))
        kind = "bottle" if int(frame.time) == 7 else "chair"
        return [ObjectBox(kind, frame.time, (0.5, 0.25, 0.1, 0.5), 0.9)]

    result, actions = load(film), read_actions(film)
    [sighting] = sightings_of(actions, result, look_at(film / result.sources.video, result, actions, detect))
    assert (sighting.key, sighting.box.kind) == (actions[1].key, "bottle")
    assert actions[1].end < sighting.box.time <= sighting.end
    assert len(asked) == len(set(asked))
    assert min(asked) >= 2, "the nod has no object to look for"


def test_a_vigorous_action_moves_to_the_burst_of_motion(saved):
    result = scripted([("description", "Ben jumps. Ada smiles.", 0.0, 12.0)])
    jump, _ = actions = read_actions(saved(result))
    burst = jump.end + 1.5
    motion = [(time, 40.0 if abs(time - burst) < 0.5 else 1.0) for time in np.arange(0, 12, 0.25)]
    [sighting] = sightings_of(actions, result, Seen(motion=motion))
    assert sighting.key == jump.key
    assert sighting.start <= burst <= sighting.end
    assert sightings_of(actions, result, Seen(motion=[(time, 5.0) for time, _ in motion])) == []


def test_the_command_keeps_each_shots_colours_and_rewrites_the_page(castlink, film):
    assert castlink("actions", film, "--no-objects").returncode == 0
    dark, light = json.loads((film / "sightings" / "pictures.json").read_bytes())["looks"]
    assert sum(dark) == pytest.approx(1, abs=0.01)
    assert np.argmax(dark) < np.argmax(light)
    assert "Ben lifts bottle" in (film / "index.html").read_text(encoding="utf-8")
    assert len(find("", film)) == 2


def test_a_missing_detector_is_an_error_only_if_objects_were_asked_for(film, monkeypatch, caplog):
    monkeypatch.setitem(sys.modules, "safetensors.numpy", None)
    with pytest.raises(CastlinkError, match='"objects" extra'):
        watch(film, objects=True)
    assert not any(sighting.box for sighting in watch(film))
    assert "Objects are left out" in caplog.text


def test_a_result_without_its_video_is_refused(saved, film):
    with pytest.raises(InputError, match="made without a video"):
        watch(saved(name="tracks"))
    (film / filmed().sources.video).unlink()
    with pytest.raises(InputError, match="no longer here"):
        watch(film)


def test_detr_finds_the_person_in_a_portrait():
    models = Models(download=False)
    if not models.directory(detr.MODEL):
        pytest.skip("DETR has not been downloaded")
    portrait = cv2.imread(str(files("castlink.demo") / "hopper.jpg"))[..., ::-1]
    picture = np.pad(portrait, ((0, 0), (portrait.shape[1], 0), (0, 0)))
    [person] = [box for box in detr.Detector(models)(Frame(0.0, picture)) if box.kind == "person"]
    assert person.confidence > 0.9
    assert 0.45 < person.box[0] < 0.75 < person.box[0] + person.box[2]
