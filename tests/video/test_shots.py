import cv2
import numpy as np
import pytest

from castlink.video.picture import THUMBNAIL
from castlink.video.shots import CutFinder
from castlink.video.threads import Threader

RATE = 25


@pytest.fixture
def scenes(studio):
    return [studio.texture(seed, THUMBNAIL) for seed in range(3)]


def cuts(frames):
    finder = CutFinder()
    for number, frame in enumerate(frames):
        finder.add(number / RATE, frame)
    finder.finish()
    return [round(cut * RATE) for cut in finder.cuts]


def blend(first, second, count):
    return [cv2.addWeighted(first, 1 - share, second, share, 0) for share in np.linspace(0, 1, count)]


def test_cuts_fall_on_the_first_frame_of_each_shot_however_short(scenes):
    a, b, c = scenes
    assert cuts([a] * 60 + [b] * 3 + [c] * 60 + [a] * 2) == [60, 63, 123]


def test_a_frame_that_mixes_two_shots_makes_one_cut(scenes):
    a, b, _ = scenes
    assert cuts([a] * 30 + blend(a, b, 3) + [b] * 30) == [32]


def test_a_cut_is_found_in_the_dark_and_between_black_bars(scenes):
    a, b = (np.pad(scene[8:-8, 12:-12] // 4, ((8, 8), (12, 12), (0, 0))) for scene in scenes[:2])
    assert cuts([a] * 30 + [b] * 30) == [30]


@pytest.mark.parametrize("length", [1, 2, 6])
@pytest.mark.parametrize("light", [70, 255])
def test_a_flash_is_no_cut(scenes, length, light):
    a = scenes[0]
    assert cuts([a] * 40 + [cv2.add(a, (light,) * 3)] * length + [a] * 40) == []


def test_a_lamp_switched_off_is_no_cut(scenes):
    assert cuts([scenes[0]] * 40 + [scenes[0] // 3] * 40) == []


def test_a_pan_is_no_cut_but_a_cut_in_it_is(scenes):
    a, b, _ = scenes
    frames = [a] * 20 + [np.roll(a if n < 30 else b, 3 * n, axis=1) for n in range(60)]
    assert cuts(frames) == [50]


@pytest.mark.parametrize("level", [0, 255])
def test_a_fade_is_one_boundary(scenes, level):
    a, b, _ = scenes
    blank = np.full_like(a, level)
    (found,) = cuts([a] * 40 + blend(a, blank, 15) + [blank] * 4 + blend(blank, b, 15) + [b] * 40)
    assert 53 <= found <= 60


def test_fading_in_at_the_start_and_out_at_the_end_are_no_boundaries(scenes):
    a, black = scenes[0], np.zeros_like(scenes[0])
    assert cuts([black] * 9 + blend(black, a, 20) + [a] * 40 + blend(a, black, 20) + [black] * 9) == []


@pytest.mark.parametrize("length", [6, 20, 60])
def test_a_dissolve_is_one_boundary(scenes, length):
    a, b, _ = scenes
    (found,) = cuts([a] * 50 + blend(a, b, length) + [b] * 50)
    assert 50 <= found <= 50 + length


def test_a_set_up_that_returns_keeps_its_thread(scenes):
    a, b, c = scenes
    threader = Threader()
    for image in (a, b, np.roll(a, 1, axis=1), c, b):
        threader.add(image, image)
    assert threader.threads == [0, 1, 0, 2, 1]
