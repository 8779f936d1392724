"""What every naming method returns, before rounding."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from castlink.naming.episode import Matrix


@dataclass(frozen=True, slots=True, eq=False)
class Beliefs:
    tracks: Matrix  # Y (n_tracks, n_names + 1), rows on the simplex
    mentions: Matrix  # Z (n_mentions, n_names + 1)
    alignment: sparse.csr_array | None = None  # A' (n_mentions, n_tracks)
    clusters: NDArray[np.int_] | None = None  # (n_tracks,): tracks of one face share a number; -1 for none
    reasons: Mapping[str, Matrix] = field(default_factory=dict)  # each cue's log-odds for each track and name
    exclusive: bool = False  # whether rounding must keep a name off two faces in one frame
    calibrated: bool = False  # whether the rows are probabilities, if somewhat too sure
    cost: float | None = None  # eq. 1, for the methods that minimise it
