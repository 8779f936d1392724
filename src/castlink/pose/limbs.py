"""What limbs look like. A perceptron reads a patch turned to some direction, and says which stick starts there."""

from functools import cache

import cv2
import numpy as np
from numpy.typing import NDArray

from castlink.pose.body import PART_ENDS, Floats
from castlink.pose.channels import CELL, INSIDE, LIGHT, N_CHANNELS, N_ORIENTATIONS, RED, YELLOW, channels
from castlink.pose.perceptron import Perceptron
from castlink.pose.states import N_DIRECTIONS, POINTS, direction, squared_distances
from castlink.pose.window import Crop
from castlink.video.picture import Image

CELLS_PER_UNIT, COLUMNS, ROWS = 8, 72, 60
CROP = Crop(-4.5, -2.5, COLUMNS * CELL, ROWS * CELL, CELLS_PER_UNIT * CELL)
N_LOOKS = N_CHANNELS + 2
FACE, CHEST = (-0.25, -0.85, 0.25, -0.2), (-0.6, 0.6, 0.6, 1.8)  # left, top, right, bottom
COLOUR_LEVELS, COLOUR_STEPS = 9, np.array([0.3, 0.22, 0.22], np.float32)

_ALONG, _ACROSS = np.linspace(-0.45, 0.95, 6), np.linspace(-0.54, 0.54, 7)
_PATCH = (_ALONG[:, None] + 1j * _ACROSS).ravel()
N_INPUTS = len(_PATCH) * N_LOOKS + 4

# One output for each end of each kind of stick. Left and right share theirs.
N_OUTPUTS = 8
ENDS = np.concatenate([PART_ENDS, PART_ENDS[:, ::-1]])  # a joint, and the one at the stick's other end
OUTPUTS = np.array([0, 1, 2, 2, 3, 3, 4, 5, 6, 6, 7, 7])  # for each of ENDS
OUTPUT_OF = {(joint, other): output for (joint, other), output in zip(ENDS.tolist(), OUTPUTS.tolist(), strict=True)}

SLIP, SWING = 0.2, 1.0  # how far from its place and direction a patch still shows a stick
N_PROBES, N_HARD, N_EASY = 320, 32, 16
DYE, CONTRAST, SWAPPED = 0.8, (0.8, 0.4), 0.3  # radians; the mean and spread of a factor; a share of flanks
_SMOOTHING = np.array([1, 2, 1], np.float32) / 4


def looks(crop: Image) -> Floats:
    """(ROWS, COLUMNS, N_LOOKS): the channels, and how like this person's face and chest each cell is in colour."""
    cells = channels(crop)
    colour, inside = cells[..., LIGHT:INSIDE], cells[..., INSIDE:]
    colour -= inside * np.median(colour[_cells_of(FACE)].reshape(-1, 3), axis=0)
    levels = np.clip(colour / COLOUR_STEPS + COLOUR_LEVELS / 2, 0, COLOUR_LEVELS - 1).astype(np.intp)
    bins = levels @ COLOUR_LEVELS ** np.arange(3)

    def shares(part: tuple[slice, slice]) -> Floats:
        counts = np.bincount(bins[part].ravel(), inside[part].ravel(), COLOUR_LEVELS**3)
        return counts / (counts.sum() + 1)

    everywhere = shares(np.s_[:, :]) + 0.003
    likenesses = [np.log1p(shares(_cells_of(part)) / everywhere)[bins] * inside[..., 0] for part in (FACE, CHEST)]
    cells[..., :LIGHT] = 3 * cells[..., :LIGHT] - 0.3 * inside
    inside -= 1
    return cv2.sepFilter2D(np.dstack([cells, *likenesses]).astype(np.float32), -1, _SMOOTHING, _SMOOTHING)


def _cells_of(box: tuple[float, ...]) -> tuple[slice, slice]:
    left, top, right, bottom = np.round((np.array(box) - [CROP.left, CROP.top] * 2) * CELLS_PER_UNIT).astype(int)
    return np.s_[top:bottom, left:right]


def limb_odds(detector: Perceptron, seen: Floats) -> Floats:
    """(N_OUTPUTS, N_DIRECTIONS, POINTS): the log odds of each end at each point, its stick running each way."""
    turned = _turned(seen)
    odds = [detector(_patches(turned, *_everywhere(way))) for way in range(N_DIRECTIONS)]
    return np.ascontiguousarray(np.transpose(odds, (2, 0, 1)))


def lessons(detector: Perceptron, seen: Floats, pose: Floats, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """Patches and what should be said of them: on the sticks, near them, anywhere, and where the detector errs most."""
    starts, ways = pose[ENDS[:, 0]], direction(pose[ENDS[:, 1]] - pose[ENDS[:, 0]])
    spread = np.repeat([0.07, 0.07, 0.3, 0.1], len(ENDS)), np.repeat([0.25, 0.25, 1, 5], len(ENDS))
    near = np.tile(starts, (4, 1)) + rng.normal(0, spread[0][:, None], (len(spread[0]), 2))
    points = np.concatenate([near, POINTS[rng.integers(len(POINTS), size=N_PROBES)] + rng.normal(0, 0.1, 2)])
    turns = np.concatenate([np.tile(ways, 4) + rng.normal(0, spread[1]), rng.integers(N_DIRECTIONS, size=N_PROBES)])
    turns = turns.round().astype(np.intp) % N_DIRECTIONS
    patches = _patches(_turned(seen), *_layout(points, turns))
    swings = (turns[:, None] - ways + N_DIRECTIONS / 2) % N_DIRECTIONS - N_DIRECTIONS / 2
    fits = np.exp(-np.minimum(squared_distances(points, starts) / SLIP**2 + (swings / SWING) ** 2, 40) / 2)
    targets = np.column_stack([fits[:, output == OUTPUTS].max(axis=1) for output in range(N_OUTPUTS)])
    sure = len(near) + N_EASY
    kept = np.r_[:sure, sure + np.argsort(-detector(patches[sure:]).max(axis=1))[:N_HARD]]
    return patches[kept], targets[kept]


def disguise(patches: Floats, rng: np.random.Generator) -> None:
    """Dye patches and swap their flanks, in place, so that a few costumes and sets are not learnt by heart.

    Colours are counted from the face's, so turning them leaves skin as it is.
    """
    count, width = len(patches), len(_ACROSS)
    cells = patches[:, : len(_PATCH) * N_LOOKS].reshape(count, len(_ALONG), width, N_LOOKS)
    hues = (cells[..., RED] + 1j * cells[..., YELLOW]) * np.exp(1j * rng.normal(0, DYE, (count, 1, 1)))
    cells[..., RED], cells[..., YELLOW] = hues.real, hues.imag
    cells[..., LIGHT] *= rng.normal(*CONTRAST, (count, 1, 1))
    for flank in (slice(rng.integers(1, 3)), slice(width - rng.integers(1, 3), width)):
        swapped = np.flatnonzero(rng.random(count) < SWAPPED)
        cells[swapped, :, flank] = cells[rng.integers(count, size=len(swapped)), :, flank]


def _turned(seen: Floats) -> Floats:
    """All the cells once for each orientation, with the edges' orientations counted from that one."""
    orders = [np.r_[np.roll(np.arange(N_ORIENTATIONS), -n), N_ORIENTATIONS:N_LOOKS] for n in range(N_ORIENTATIONS)]
    return np.concatenate([seen.reshape(-1, N_LOOKS).take(order, axis=1) for order in orders])


def _layout(points: Floats, ways: NDArray[np.intp]) -> tuple[NDArray[np.intp], Floats]:
    """Which turned cells make each patch, and where it lies on the body, whichever the side."""
    turns = np.exp(2j * np.pi * ways / N_DIRECTIONS)
    spots = ((points - [CROP.left, CROP.top]) @ [1, 1j])[:, None] + turns[:, None] * _PATCH
    columns = (spots.real * CELLS_PER_UNIT).astype(np.intp).clip(0, COLUMNS - 1)
    rows = (spots.imag * CELLS_PER_UNIT).astype(np.intp).clip(0, ROWS - 1)
    x, y = points.T
    whereabouts = np.column_stack([np.abs(x) - 1, y - 1, 2 * np.tanh(2 * x) * turns.real, 2 * turns.imag])
    return (ways[:, None] % N_ORIENTATIONS * ROWS + rows) * COLUMNS + columns, whereabouts.astype(np.float32)


@cache
def _everywhere(way: int) -> tuple[NDArray[np.intp], Floats]:
    return _layout(POINTS, np.full(len(POINTS), way))


def _patches(turned: Floats, cells: NDArray[np.intp], whereabouts: Floats) -> Floats:
    return np.concatenate([turned.take(cells, axis=0).reshape(len(cells), -1), whereabouts], axis=1)
