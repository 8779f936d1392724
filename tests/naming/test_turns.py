from itertools import product

import numpy as np
import pytest

from castlink.cast import Cast
from castlink.dialogue import Dialogue, Line
from castlink.footage import Footage, Track
from castlink.naming.cues.speech import nearness, speaking_chances
from castlink.naming.episode import Episode
from castlink.naming.turns import COMPANY_REACH, UNSEEN, Turns


def episode_of(texts, faces, gap=0.2):
    """A line every two seconds. `faces` has, for each line, the mouth motion of each person who is seen."""
    lines = tuple(Line(2.0 * number, 2.0 * number + 2 - gap, text) for number, text in enumerate(texts))
    tracks, people = [], []
    for line, seen in zip(lines, faces, strict=True):
        times = np.linspace(line.start, line.end, 12)
        for person, motion in seen.items():
            boxes = np.tile([0.1, 0.1, 0.2, 0.3], (12, 1))
            tracks.append(Track(len(tracks), times, boxes, np.ones(2), np.full(12, float(motion))))
            people.append(person)
    return Episode(Cast(), Footage(tuple(tracks)), Dialogue(Cast(), lines)), np.eye(2)[people]


FACES = [{0: 3, 1: 0}, {}, {0: 1, 1: 1}]


@pytest.mark.parametrize("gap", [0.2, 0])
@pytest.mark.parametrize(("opening", "speaker"), [("Where is the key?", 1), ("The key is where", 0)])
def test_a_question_passes_the_turn_and_half_a_sentence_keeps_it(opening, speaker, gap):
    episode, people = episode_of([opening, "you left it.", "Good."], FACES, gap)
    assert Turns(episode).roles(people).speaks[:2].argmax(axis=1).tolist() == [0, speaker]


def test_whoever_speaks_after_the_speech_ends_is_the_one_who_answers():
    episode, people = episode_of(["Listen to me,", "the key is gone.", "Again?"], [{0: 3, 1: 0}] * 2 + [{0: 0, 1: 3}])
    answers = Turns(episode).roles(people).answers
    assert (answers[:2, 1] > 0.6).all() and (answers[:, 0] < 0.2).all()


def test_speakers_are_the_marginals_of_the_chain():
    episode, people = episode_of(["Who?", "Me.", "Good."], FACES)
    everybody = np.column_stack([people, np.zeros(len(people))])
    about = np.minimum(nearness(episode, episode.dialogue.lines, COMPANY_REACH) @ everybody, 1) + UNSEEN
    about /= about.sum(axis=1, keepdims=True)
    seen = speaking_chances(episode) @ everybody
    likelihood = seen / about + np.maximum(1 - seen.sum(axis=1, keepdims=True), UNSEEN)
    marginals = np.zeros((3, 3))
    for path in product(range(3), repeat=3):
        chance = about[0, path[0]] * likelihood[range(3), path].prod()
        for line, stays in ((1, 0.25), (2, 0.43)):
            before, now = path[line - 1 : line + 1]
            chance *= stays if before == now else (1 - stays) * about[line, now] / (1 - about[line, before])
        marginals[range(3), path] += chance
    np.testing.assert_allclose(Turns(episode).roles(people).speaks, marginals[:, :2] / marginals[0].sum())


def test_one_line_and_no_clusters_give_empty_roles():
    episode, people = episode_of(["Hello."], FACES[:1])
    assert Turns(episode).roles(people[:, :0]).answers.shape == (1, 0)
