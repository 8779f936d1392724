"""Random changes of viewpoint and light, which stretch a few hundred marked people into many thousands."""

import cv2
import numpy as np

from castlink.pose.body import Floats, mirrored
from castlink.pose.window import Crop, Picture, rotation
from castlink.video.picture import Image

TURN, STRETCH = 0.1, 0.07  # radians; log ratio
COLOURLESS = 0.06  # the share of views in black and white


def distorted(
    picture: Picture, joints: Floats, window: Floats, crop: Crop, rng: np.random.Generator
) -> tuple[Image, Floats]:
    """A crop of a window, turned, stretched, relit and perhaps mirrored; and the joints in it, in units."""
    turn, is_mirrored = rng.normal(0, TURN), rng.random() < 0.5
    axes = rotation(turn)
    axes[:, 0] *= np.exp(rng.normal(0, STRETCH))
    pose = np.linalg.solve(axes, (joints - window[:2]).T).T / window[2]
    if is_mirrored:
        axes[:, 0], pose = -axes[:, 0], mirrored(pose)
    return relit(picture.cut(window, crop, axes), rng), pose


def relit(rgba: Image, rng: np.random.Generator) -> Image:
    saturation = 0.0 if rng.random() < COLOURLESS else np.exp(rng.normal(-0.05, 0.25))
    mixing = np.eye(4)
    mixing[:3, :3] = saturation * np.eye(3) + (1 - saturation) / 3
    mixing[:3] *= np.exp(rng.normal(0.05, 0.3) + rng.normal(0, 0.08, (3, 1)) * (saturation > 0))
    curve = 255 * np.linspace(0, 1, 256) ** np.exp(rng.normal(-0.1, 0.2))
    return cv2.LUT(cv2.transform(rgba, mixing), curve.round().astype(np.uint8))
