"""Faces whose names are known from elsewhere."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, slots=True, eq=False)
class Gallery:
    names: tuple[str, ...]  # one for each face
    faces: NDArray[np.float32]  # (n, d), rows of unit length
