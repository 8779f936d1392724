"""How alike two thumbnails are."""

import cv2
import numpy as np

from castlink.video.picture import THUMBNAIL, Image, inside_bars

GRID = np.dstack(np.meshgrid(*(np.arange(side, dtype=np.float32) for side in THUMBNAIL)))
SAME_VIEW = 0.6  # correlation
FLAT = 4.0  # grey levels of contrast below which a picture shows nothing


def difference(first: Image, second: Image) -> float:
    """The mean absolute difference, in grey levels."""
    return cv2.norm(first, second, cv2.NORM_L1) / first.size


def residual(first: Image, second: Image) -> float:
    """The difference that motion does not explain, within any black bars."""
    flow = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_ULTRAFAST)
    flow.setFinestScale(0)
    before, after = (cv2.cvtColor(image, cv2.COLOR_RGB2GRAY) for image in (first, second))
    motion = flow.calc(before, after, None)  # type: ignore[call-overload]
    across, down = cv2.split(GRID + motion)
    moved = cv2.remap(second, across, down, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    inside = inside_bars(cv2.max(first, second))
    return min(difference(first[inside], moved[inside]), difference(first[inside], second[inside]))


def correlation(first: Image, second: Image) -> float:
    """Near 1 for one picture in two strengths of light; 0 if either is flat."""
    inside = inside_bars(cv2.max(first, second))
    a, b = (image[inside].reshape(-1, 1) for image in (first, second))
    (mean_a, spread_a), (mean_b, spread_b) = ([value.item() for value in cv2.meanStdDev(x)] for x in (a, b))
    apart = cv2.norm(a, b, cv2.NORM_L2SQR) / len(a) - (mean_a - mean_b) ** 2  # the variance of a - b
    return (spread_a**2 + spread_b**2 - apart) / (2 * max(spread_a, FLAT) * max(spread_b, FLAT))


def is_same_view(before: Image, after: Image, least: float = SAME_VIEW) -> bool:
    """A quick guess, from pictures of any size, that no cut lies between them."""
    a, b = (cv2.resize(image, THUMBNAIL) for image in (before, after))
    return difference(a, b) <= FLAT or correlation(a, b) >= least


def contrast(image: Image) -> float:
    """The standard deviation within any black bars, in grey levels."""
    return float(cv2.meanStdDev(image[inside_bars(image)])[1].mean())
