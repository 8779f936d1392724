"""Pose and motion as features of short stretches of a track, the same for any size, place or side."""

from collections.abc import Iterator

import numpy as np

from castlink.actions.articulated import Stretch
from castlink.pose.body import CROWN, LEFT_ARM, NECK, RIGHT_ARM, WAIST, Floats
from castlink.pose.tracks import PoseTrack
from castlink.pose.window import AT_REST, window_of
from castlink.span import Span

LENGTH, STRIDE = 1.5, 0.25  # seconds
FEWEST_SAMPLES = 5


def stretches(track: PoseTrack, aspect: float) -> Iterator[Stretch]:
    """`aspect` is the frame's width over its height."""
    times, frame = np.array(track.times), np.array([aspect, 1])
    if len(times) < FEWEST_SAMPLES:
        return
    joints = np.array(track.joints) * frame
    windows = window_of(joints)
    unit, shown = np.median(windows[:, 2]), np.array(track.visible)[..., None] > 0.3
    poses = np.where(shown, (joints - windows[:, None, :2]) / windows[:, None, 2:], AT_REST)
    travel = (np.gradient(windows[:, :2], times, axis=0) - np.array(track.pans) * frame) / unit
    trunk = np.column_stack(
        [travel, np.gradient(np.log(windows[:, 2]), times), poses[:, CROWN] - poses[:, NECK], poses[:, WAIST]]
    )
    arms = [_arm(poses[:, arm] * [outward, 1], times) for arm, outward in ((LEFT_ARM, -1), (RIGHT_ARM, 1))]
    sideways = np.array([-1, 1, 1, -1, 1, -1, 1])  # what a mirror does to the trunk's columns
    starts = np.arange(times[0], max(times[-1] - LENGTH, times[0]) + STRIDE / 2, STRIDE)
    bounds = np.searchsorted(times, [starts - 1e-3, starts + LENGTH + 1e-3])
    is_full = bounds[1] - bounds[0] >= FEWEST_SAMPLES
    body, left, right = (_summaries(series, *bounds[:, is_full]) for series in (trunk, *arms))
    parts = np.where(sideways < 0, np.abs(body), body), np.maximum(left, right), np.minimum(left, right)
    for start, *features in zip(starts[is_full].tolist(), *parts, strict=True):
        span = Span(start, min(start + LENGTH, track.times[-1]))
        yield Stretch(track.id, track.name, span, np.concatenate(features, axis=None))


def _arm(arm: Floats, times: Floats) -> Floats:
    """The elbow's and wrist's places, the hand's distances from shoulder and face, and its speeds out and down."""
    shoulder, elbow, wrist = arm.transpose(1, 0, 2)
    reaches = np.linalg.norm([wrist - shoulder, wrist - [0, -0.5]], axis=2).T
    return np.column_stack([elbow, wrist, reaches, np.abs(np.gradient(wrist, times, axis=0))])


def _summaries(series: Floats, firsts: Floats, ends: Floats) -> Floats:
    """For each range of rows: the level, the spread, and the change from its first third to its last."""
    sums = np.pad(np.cumsum([series, series**2], axis=1), ((0, 0), (1, 0), (0, 0)))

    def means(first: Floats, end: Floats) -> Floats:
        return (sums[:, end] - sums[:, first]) / (end - first)[:, None]

    (level, square), third = means(firsts, ends), (ends - firsts) // 3
    change = means(ends - third, ends)[0] - means(firsts, firsts + third)[0]
    return np.stack([level, np.sqrt(np.maximum(square - level**2, 0)), change], axis=1)
