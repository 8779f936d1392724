import numpy as np
import pytest

from castlink import video
from castlink.demo import make_scene
from castlink.demo.scene import LINES, SHOTS


@pytest.fixture(scope="module")
def scene(tmp_path_factory):
    return make_scene(tmp_path_factory.mktemp("scene"))


def test_the_scene_comes_with_its_script_subtitles_and_credits(scene):
    film, script, subtitles = scene
    assert video.probe(film).duration == pytest.approx(SHOTS[-1][0])
    assert subtitles.read_text().count("-->") == len(LINES)
    assert script.read_text().startswith("INT.")
    assert "NASA" in (film.parent / "CREDITS.txt").read_text()


def test_the_scene_gives_its_shots_people_and_speakers(scene, models):
    footage = video.analyse(scene[0], video.face_models(models))
    assert [shot.end for shot in footage.shots] == pytest.approx([end for end, _ in SHOTS])
    assert [shot.thread for shot in footage.shots] == [0, 1, 0, 1, 2, 0, 1]
    assert [track.group for track in footage.tracks] == [0, 1, 0, 1, None, None, 0, 1]

    people = [view.puppet for _, views in SHOTS for view in views]
    embeddings = np.array([track.embedding for track in footage.tracks])
    assert (embeddings @ embeddings.T > 0.5).tolist() == [[a is b for a in people] for b in people]

    speaking, listening = [], []
    for track, person in zip(footage.tracks, people, strict=True):
        for start, end, speaker, _ in LINES:
            if (during := (track.times > start) & (track.times < end)).any():
                (speaking if speaker is person else listening).append(np.nanmean(track.mouth[during]))
    assert len(listening) == 3 and min(speaking) > 2 * max(listening)
