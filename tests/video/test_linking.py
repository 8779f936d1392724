from itertools import combinations

import numpy as np
import pytest

from castlink.video.linking import Candidates, link


def paths(rows, pan=0.0):
    """Link rows of (time, x, odds, colour). Faces are 100 pixels high, and the scene slides `pan` pixels a second."""
    times, xs, odds, colours = np.array(rows, float).T
    boxes = np.column_stack([xs, np.zeros_like(xs), np.full((len(xs), 2), 100.0)])
    return [path.tolist() for path in link(Candidates(times, boxes, odds, colours[:, None], np.outer(times, [pan, 0])))]


def test_missed_detections_are_bridged_and_faint_ones_kept():
    assert paths([(0, 0, 2, 0), (0.25, 5, -0.4, 0), (1, 20, 2, 0)]) == [[0, 1, 2]]


def test_false_and_overlapping_detections_are_dropped():
    rows = [(0, 0, 2, 0), (0.25, 0, 2, 0), (0.25, 20, 1.5, 0), (0.25, 600, 0.3, 0), (0.5, 0, 2, 0)]
    assert paths(rows) == [[0, 1, 4]]


def test_a_long_absence_ends_a_path():
    assert sorted(paths([(0, 0, 2, 0), (3, 0, 2, 0)])) == [[0], [1]]


def test_two_people_who_cross_keep_their_paths():
    rows = [row for n in range(8) for row in [(n / 4, 60 * n, 2, 0), (n / 4, 420 - 60 * n, 2, 0.8)]]
    first, second = sorted(paths(rows))
    assert (first[0], first[-1], second[0], second[-1]) == (0, 14, 1, 15)


def test_a_path_does_not_leave_a_faint_face_for_a_surer_neighbour():
    faint = [(n / 4, 0, 2 if n < 4 else 0, 0) for n in range(10)]
    sure = [(n / 4, 130, 2, 0) for n in range(4, 10)]
    rows = sorted(faint + sure)
    assert sorted([rows[step][1] for step in path] for path in paths(rows)) == [[0] * 10, [130] * 6]


def test_a_face_is_kept_through_a_whip_pan():
    rows = [(n / 4, 200 * n, 2, 0) for n in range(4)]
    assert paths(rows, pan=800) == [[0, 1, 2, 3]]
    assert len(paths(rows)) == 4


@pytest.mark.parametrize("seed", range(5))
def test_the_first_path_is_the_best_of_all(seed):
    odds = np.append(np.random.default_rng(seed).normal(0, 1.5, 4), 2)

    def score(steps):  # a reward of 0.75 a link, and a cost of 1 a second
        return odds[list(steps)].sum() + 0.75 * (len(steps) - 1) - (steps[-1] - steps[0]) / 4

    best = max((steps for size in range(1, 6) for steps in combinations(range(5), size)), key=score)
    assert paths([(n / 4, 0, odds[n], 0) for n in range(5)])[0] == list(best)
