import shutil

import numpy as np
import pytest
from sample_figures import posed

from castlink import InputError, pose
from castlink.evaluate.pose import score_poses
from castlink.pose.body import PART_ENDS, joints_of_sticks
from castlink.pose.sticks import Marked, read_sticks


@pytest.fixture
def edited(marked, tmp_path):
    def edit(change):
        shutil.copytree(marked, tmp_path / "set")
        table = tmp_path / "set" / "sticks.csv"
        table.write_text("\n".join(change(table.read_text().splitlines())))
        return table.parent

    return edit


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("001.jpg,train,torso,1,2,three,4", "should be a number"),
        ("001.jpg,train,torso,1,2,nan,4", "should be a number"),
        ("001.jpg,train,torso,1,2,3", "should be a number"),
        ("001.jpg,train,tail,1,2,3,4", "is no part"),
        ("001.jpg,trian,torso,1,2,3,4", "train or test"),
        ("001.jpg,test,torso,1,2,3,4", "another split"),
        ("001.jpg,train,torso,1,2,1,2", "one point"),
        ("001.jpg,train,torso,1,2,3,1e30", "far beyond"),
        ("001.jpg,train,head,1,2,3,4", "already has a head, on line 8"),
        (",train,torso,1,2,3,4", "name is missing"),
    ],
)
def test_a_bad_row_is_named_by_its_line(edited, row, cause):
    with pytest.raises(InputError, match=f"sticks.csv, line 9: .*{cause}"):
        pose.train(edited(lambda lines: [*lines[:8], row, *lines[9:]]))


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda lines: lines[:8] + lines[9:], "line 8: 001.jpg has no row for torso"),
        (lambda lines: [line.replace("001.jpg", "lost.jpg") for line in lines], "line 8: there is no image"),
        (lambda lines: [line.replace("train", "test") for line in lines], "at least 2 people"),
        (lambda lines: lines[1:], "no header row"),
        (lambda lines: lines[:1] + [f"000.jpg,,{part},.1,.2,.3,.4" for part in pose.PARTS], "line 2: .*in its pixels"),
    ],
)
def test_a_set_that_cannot_be_learnt_from_is_refused(edited, change, message):
    with pytest.raises(InputError, match=message):
        pose.train(edited(change))


def test_a_spreadsheets_table_reads_the_same(marked, edited):
    def saved(lines):
        return ["My sticks", "", *(line.replace(",", ";").replace("left_upper_", "Left upper ") for line in lines)]

    for one, other in zip(read_sticks(marked), read_sticks(edited(saved)), strict=True):
        assert (one.image.name, one.split, one.sticks.tolist()) == (
            other.image.name,
            other.split,
            other.sticks.tolist(),
        )


def test_the_ends_of_sticks_may_come_in_any_order():
    random = np.random.default_rng(0)
    for _ in range(100):
        joints = posed(random.uniform([-0.8, -3, -0.8, -3], 3))
        assert joints_of_sticks(np.array([random.permutation(s) for s in joints[PART_ENDS]])) == pytest.approx(joints)


def test_pcp_is_loose_by_the_mean_strict_by_both_ends_and_zero_for_the_missed(tmp_path):
    true = 100 * posed(np.zeros(4))
    bent, far = true.copy(), true + np.array([300, 0])
    bent[6, 0] += 100  # of a forearm that is 120 long: one end is out, but their mean error is not
    bent[9, 0] += 130
    found = {"a": [far, bent], "b": [far]}
    marked = [Marked(tmp_path / name, "test", true[PART_ENDS][:, ::-1], tmp_path, 1) for name in found]
    scores = score_poses(marked, lambda image: [pose.Body(joints, np.ones(10)) for joints in found[image.name]])
    assert (scores.detected, scores.loose, scores.strict) == pytest.approx((1 / 2, 5 / 12, 4 / 12))
    assert (scores.parts["left_lower_arm"], scores.parts["right_lower_arm"]) == (0.5, 0)
