"""Finding upper bodies with no pretrained model, from the front or the back.

A linear template is slid over a pyramid of the picture. A perceptron judges its best windows and says where each
should move; windows that agree are merged, cut out afresh and judged again. People are expected at about
the heights in the picture where they were marked, and not much smaller.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import reduce

import cv2
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from castlink.pose.body import Floats
from castlink.pose.candidates import Candidate
from castlink.pose.channels import CELL, INSIDE, LIGHT, N_CHANNELS, channels
from castlink.pose.perceptron import Perceptron
from castlink.pose.window import Crop, Picture, is_same_person, moved
from castlink.video.picture import Image

BLOCK, BLOCKS_PER_UNIT = 2 * CELL, 3
COLUMNS, ROWS, ROWS_ABOVE = 10, 12, 5  # the template's blocks, and how many lie above the origin
N_FEATURES = ROWS * COLUMNS * N_CHANNELS
N_OUTPUTS = 4  # the log odds of a person, and the move to that person's window
MARGIN = 1  # block, so that a crop's outer blocks have neighbours as they do in the pyramid
CROP = Crop(
    -(COLUMNS / 2 + MARGIN) / BLOCKS_PER_UNIT,
    -(ROWS_ABOVE + MARGIN) / BLOCKS_PER_UNIT,
    (COLUMNS + 2 * MARGIN) * BLOCK,
    (ROWS + 2 * MARGIN) * BLOCK,
    BLOCK * BLOCKS_PER_UNIT,
)
SMALLEST, LARGEST, GROWTH = 0.056, 0.6, 1.2  # units, as shares of the picture's side
N_PROPOSALS, N_SECOND_LOOKS = 500, 8
FLATTEST = 0.035  # the spread of log light over a window
TRUST = 0.65  # The judge is surer than pictures of other scenes bear out.
USUAL, ODD = 1.3, -2.7  # log odds for the likeliest place and size, and for the least likely
_SMOOTHING = np.array([1, 3, 3, 1], np.float32) / 8
_GLANCES = np.array([[0, 0, 0], [0.1, 0.1, 0.06], [-0.1, 0.1, -0.06], [0.1, -0.1, -0.06], [-0.1, -0.1, 0.06]])
_MIRROR = np.diag([-1.0, 1.0])


@dataclass(frozen=True, slots=True, eq=False)
class Finder:
    template: Floats  # (N_FEATURES,)
    judge: Perceptron
    layout: Floats  # (2, 2): the mean and the spread of the marked people's `placement`

    def __call__(self, picture: Picture, suggested: Sequence[Floats] = ()) -> list[Candidate]:
        """Its opinion of the windows that it finds, and of any that are suggested."""
        windows, features = propose(picture, self.template, N_PROPOSALS)
        verdicts = self.judge(features)
        windows = moved(windows, verdicts[:, 1:])
        best = _merge(windows, verdicts[:, 0] + self._expectation(picture, windows), N_SECOND_LOOKS)
        return [found for window in (*best, *suggested) if (found := self._look(picture, window))]

    def _look(self, picture: Picture, window: Floats) -> Candidate | None:
        """A better window and its log odds: the mean of several glances, every other one in a mirror."""
        glances = moved(window, _GLANCES)
        crops = [picture.cut(glance, CROP, _MIRROR if n % 2 else None) for n, glance in enumerate(glances)]
        features = np.array([describe(crop) for crop in crops])
        if _is_flat(features):
            return None
        verdicts = self.judge(features)
        verdicts[1::2, 1] *= -1
        window = moved(glances, verdicts[:, 1:]).mean(axis=0)
        return Candidate(window, float(TRUST * verdicts[:, 0].mean() + self._expectation(picture, window)))

    def _expectation(self, picture: Picture, windows: Floats) -> Floats:
        """Large windows are few, and make few mistakes, so only smallness counts against a window."""
        surprise = np.minimum((placement(picture, windows) - self.layout[0]) / self.layout[1], [np.inf, 0])
        return np.maximum(USUAL - (surprise**2).sum(axis=-1) / 2, ODD)


def placement(picture: Picture, windows: Floats) -> Floats:
    """How far down the picture each window lies, and the log of its size, whatever the picture's own."""
    return np.stack([windows[..., 1] / picture.height, np.log(windows[..., 2] / _side(picture))], axis=-1)


def describe(crop: Image) -> Floats:
    return _centred(_blocks(crop)[None, MARGIN:-MARGIN, MARGIN:-MARGIN])[0]


def propose(picture: Picture, template: Floats, count: int) -> tuple[Floats, Floats]:
    """The windows that fit the template best, with their features."""
    units = _side(picture) * np.exp(np.arange(np.log(SMALLEST), np.log(LARGEST), np.log(GROWTH)))
    levels = [_level(picture, unit) for unit in units]
    scores = [_slide(level, template) for level in levels]
    flat = np.concatenate([score.ravel() for score in scores])
    best = np.sort(np.argpartition(-flat, min(count, len(flat)) - 1)[:count])
    starts = np.cumsum([0, *(score.size for score in scores)])
    windows, features = [], []
    for unit, level, score, start in zip(units, levels, scores, starts, strict=False):
        rows, columns = np.divmod(best[(best >= start) & (best < start + score.size)] - start, score.shape[1])
        windows.append(np.column_stack([columns, rows, np.full(len(rows), BLOCKS_PER_UNIT)]) * unit / BLOCKS_PER_UNIT)
        features.append(sliding_window_view(level, (ROWS, COLUMNS, N_CHANNELS))[rows, columns, 0])
    return np.concatenate(windows), _centred(np.concatenate(features))


def _is_flat(features: Floats) -> bool:
    """Edges are normalised, so even grain has them. It has no light and shade."""
    blocks = features.reshape(-1, N_CHANNELS)
    light = blocks[blocks[:, INSIDE] > -0.01, LIGHT]
    return not light.size or light.std() < FLATTEST


def _side(picture: Picture) -> float:
    return max(min(picture.height, picture.width * 0.75), max(picture.height, picture.width) / 4)


def _level(picture: Picture, unit: float) -> Floats:
    """The blocks of the whole picture, padded so that a window's origin can lie anywhere in it."""
    columns, rows = (int(side / unit * BLOCKS_PER_UNIT) + 1 for side in (picture.width, picture.height))
    whole = Crop(0, 0, columns * BLOCK, rows * BLOCK, CROP.pixels_per_unit)
    blocks = _blocks(picture.cut(np.array([0, 0, unit]), whole))
    return np.pad(blocks, ((ROWS_ABOVE, ROWS - ROWS_ABOVE - 1), (COLUMNS // 2, COLUMNS // 2 - 1), (0, 0)))


def _blocks(rgba: Image) -> Floats:
    return cv2.sepFilter2D(channels(rgba), -1, _SMOOTHING, _SMOOTHING, anchor=(1, 1))[::2, ::2]


def _centred(windows: Floats) -> Floats:
    """Flatten windows of blocks, less each one's mean colour, so that the light's tint and strength matter little."""
    blocks = windows.reshape(len(windows), ROWS * COLUMNS, N_CHANNELS).copy()
    colour, inside = blocks[..., LIGHT:INSIDE], blocks[..., INSIDE:]
    colour -= inside * colour.sum(axis=1, keepdims=True) / (inside.sum(axis=1, keepdims=True) + 1e-6)
    blocks[..., :LIGHT] = 4 * blocks[..., :LIGHT] - 0.4 * inside
    inside -= 1
    return blocks.reshape(len(windows), N_FEATURES)


def _slide(level: Floats, template: Floats) -> Floats:
    """The template's score at each place, up to a constant. Its colour weights sum to zero, so tint drops out."""
    weights = template.reshape(-1, N_CHANNELS).copy()
    weights[:, LIGHT:INSIDE] -= weights[:, LIGHT:INSIDE].mean(axis=0)
    weights[:, INSIDE] -= 0.4 * weights[:, :LIGHT].sum(axis=1)
    weights[:, :LIGHT] *= 4
    responses = (weights @ level.reshape(-1, N_CHANNELS).T).reshape(ROWS, COLUMNS, *level.shape[:2])
    rows, columns = level.shape[0] - ROWS + 1, level.shape[1] - COLUMNS + 1
    across = reduce(np.add, (responses[:, column, :, column : column + columns] for column in range(COLUMNS)))
    return reduce(np.add, (across[row, row : row + rows] for row in range(ROWS)))


def _merge(windows: Floats, odds: Floats, most: int) -> list[Floats]:
    """Take the best window, averaged with those that agree with it; drop all on that person; and so on."""
    merged: list[Floats] = []
    while len(windows) and len(merged) < most:
        best = odds.argmax()
        same = is_same_person(windows, windows[best])
        merged.append(np.average(windows[same], axis=0, weights=np.exp(odds[same] - odds[best])))
        windows, odds = windows[~same], odds[~same]
    return merged
