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
    windows = np.array([window_of(one) for one in joints])
    unit, shown = np.median(windows[:, 2]), np.array(track.visible)[..., None] > 0.3
    poses = np.where(shown, (joints - windows[:, None, :2]) / windows[:, None, 2:], AT_REST)
    travel = (np.gradient(windows[:, :2], times, axis=0) - np.array(track.pans) * frame) / unit
    trunk = np.column_stack(
        [travel, np.gradient(np.log(windows[:, 2]), times), poses[:, CROWN] - poses[:, NECK], poses[:, WAIST]]
    )
    arms = [_arm(poses[:, arm] * [outward, 1], times) for arm, outward in ((LEFT_ARM, -1), (RIGHT_ARM, 1))]
    sideways = np.array([-1, 1, 1, -1, 1, -1, 1])  # what a mirror does to the trunk's columns
    for start in np.arange(times[0], max(times[-1] - LENGTH, times[0]) + STRIDE / 2, STRIDE).tolist():
        within = slice(*np.searchsorted(times, (start - 1e-3, start + LENGTH + 1e-3)))
        if len(times[within]) >= FEWEST_SAMPLES:
            body, (left, right) = _summary(trunk[within]), (_summary(arm[within]) for arm in arms)
            body = np.where(sideways < 0, np.abs(body), body)
            features = np.concatenate([body, np.maximum(left, right), np.minimum(left, right)], axis=None)
            yield Stretch(track.id, track.name, Span(start, min(start + LENGTH, times[-1].item())), features)


def _arm(arm: Floats, times: Floats) -> Floats:
    """The elbow's and wrist's places, the hand's distances from shoulder and face, and its speeds out and down."""
    shoulder, elbow, wrist = arm.transpose(1, 0, 2)
    reaches = np.linalg.norm([wrist - shoulder, wrist - [0, -0.5]], axis=2).T
    return np.column_stack([elbow, wrist, reaches, np.abs(np.gradient(wrist, times, axis=0))])


def _summary(series: Floats) -> Floats:
    """The level, the spread, and the change from the first third to the last."""
    third = len(series) // 3
    return np.array([series.mean(axis=0), series.std(axis=0), (series[-third:] - series[:third]).mean(axis=0)])
