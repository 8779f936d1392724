import numpy as np
import pytest

from castlink.pose.smoothing import smoothed

TIMES = np.cumsum(np.random.default_rng(0).uniform(0.12, 0.21, 60))
SHOWN = np.ones((60, 1))


def path(x):
    return np.stack([x, x], axis=1)[:, None]


def test_steady_motion_at_uneven_times_is_left_alone():
    assert smoothed(TIMES, path(3 * TIMES), SHOWN, 1) == pytest.approx(path(3 * TIMES), abs=1e-6)


def test_jitter_shrinks_and_a_leap_is_dropped():
    true = path(np.sin(TIMES))
    noisy = true + np.random.default_rng(1).normal(0, 0.1, true.shape)
    assert (smoothed(TIMES, noisy, SHOWN, 1) - true).std() < 0.8 * (noisy - true).std()
    noisy[30] += 3
    assert smoothed(TIMES, noisy, SHOWN, 1)[30] == pytest.approx(true[30], abs=0.25)


def test_a_wave_of_the_hand_survives():
    wave = path(0.5 * np.sin(2 * np.pi * TIMES))
    assert smoothed(TIMES, wave, SHOWN, 1).std() > 0.8 * wave.std()


@pytest.mark.parametrize("count", [1, 2, 3])
def test_a_short_track_whose_joints_never_show_stays_put(count):
    assert smoothed(TIMES[:count], path(np.ones(count)), 0 * SHOWN[:count], 1) == pytest.approx(1)
