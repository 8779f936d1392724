import json

from sample_episode import BACK, make_episode

import castlink


def test_with_no_text_the_queue_asks_once_about_each_person(tmp_path):
    episode = make_episode(tmp_path)
    castlink.name(tracks=episode.files["tracks"], out=tmp_path / "out")
    review, asked = castlink.Review(tmp_path / "out"), set()
    for _ in set(episode.faces):
        asked.add(track := review.questions(1)[0])
        review.name_tracks([track], episode.faces[track])
    assert episode.accuracy(review.result) == 1
    assert not asked & set(review.questions(200))


def test_a_face_that_lost_its_name_to_another_in_the_frame_is_asked_about(tmp_path):
    episode = make_episode(tmp_path, strangers=False)
    lines = episode.files["tracks"].read_text().splitlines()
    twin = json.loads(lines[5])
    twin |= {"id": "twin", "boxes": [BACK] * len(twin["times"])}
    episode.files["tracks"].write_text("\n".join([*lines, json.dumps(twin)]))
    result = castlink.name(**episode.files, out=tmp_path / "out")
    unnamed = [track.id for track in result.tracks if not track.name]
    assert castlink.Review(tmp_path / "out").questions(1) == unnamed
