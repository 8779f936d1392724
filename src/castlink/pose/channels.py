"""Edges and colours, pooled in small cells: what the person finder and the limb detectors see of a picture."""

import cv2
import numpy as np
from numba import njit

from castlink.pose.body import Floats
from castlink.video.picture import Image

CELL = 3  # pixels
N_ORIENTATIONS = 8
LIGHT, RED, YELLOW, INSIDE = range(N_ORIENTATIONS, N_ORIENTATIONS + 4)
N_CHANNELS = INSIDE + 1
NOISE = 2.0  # a gradient this faint is not amplified

# Film is dark: a square root gives edges in shadow their due.
_BRIGHTENED = np.sqrt(np.arange(256) * 255.0).round().astype(np.uint8)
_STEPS = np.arange(-255, 256)
_ORIENTATION = (np.arctan2(_STEPS[:, None], _STEPS) % np.pi * N_ORIENTATIONS / np.pi).astype(np.float32)


def channels(rgba: Image) -> Floats:
    """(rows, columns, N_CHANNELS): contrast-normalised edge energy by orientation, log colour, and coverage."""
    bright = cv2.LUT(rgba, _BRIGHTENED)
    cells, energy = _pool(bright, _ORIENTATION)
    around = cv2.blur(cv2.blur(energy, (5, 5)), (5, 5))
    _normalise(cells, around)
    return cells


@njit(cache=True, fastmath=True, nogil=True)
def _pool(image: Image, orientation: Floats) -> tuple[Floats, Floats]:
    rows, columns = image.shape[0] // CELL, image.shape[1] // CELL
    cells = np.zeros((rows, columns, N_CHANNELS), np.float32)
    energy = np.zeros((rows, columns), np.float32)
    share = np.float32(1 / CELL**2)
    for y in range(rows * CELL):
        up, down, row = max(y - 1, 0), min(y + 1, image.shape[0] - 1), y // CELL
        for x in range(columns * CELL):
            left, right, column = max(x - 1, 0), min(x + 1, image.shape[1] - 1), x // CELL
            if min(image[up, x, 3], image[down, x, 3], image[y, left, 3], image[y, right, 3]) < 255:
                continue
            strongest = across = along = np.int64(0)
            for colour in range(3):
                cells[row, column, LIGHT + colour] += share * image[y, x, colour]
                dx = np.int64(image[y, right, colour]) - np.int64(image[y, left, colour])
                dy = np.int64(image[down, x, colour]) - np.int64(image[up, x, colour])
                if dx * dx + dy * dy > strongest:
                    strongest, across, along = dx * dx + dy * dy, dx, dy
            strength, angle = share * np.sqrt(np.float32(strongest)), orientation[along + 255, across + 255]
            low = int(angle)
            cells[row, column, low % N_ORIENTATIONS] += strength * (low + 1 - angle)
            cells[row, column, (low + 1) % N_ORIENTATIONS] += strength * (angle - low)
            cells[row, column, INSIDE] += share
            energy[row, column] += strength
    return cells, energy


@njit(cache=True, fastmath=True, nogil=True)
def _normalise(cells: Floats, around: Floats) -> None:
    for row in range(cells.shape[0]):
        for column in range(cells.shape[1]):
            cell = cells[row, column]
            if cell[INSIDE] > 0:
                gain = np.float32(1 / (around[row, column] + NOISE))
                for k in range(N_ORIENTATIONS):
                    cell[k] = min(cell[k] * gain, 1.2)
                floor = 24 * cell[INSIDE]
                red, green, blue = cell[LIGHT] + floor, cell[RED] + floor, cell[YELLOW] + floor
                total = red + green + blue
                cell[LIGHT] = np.log(total / (330 * cell[INSIDE]))
                cell[RED] = 9 * (red - green) / total
                cell[YELLOW] = 4.5 * (red + green - 2 * blue) / total
