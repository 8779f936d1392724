from sample_episode import make_episode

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
