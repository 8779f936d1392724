"""Features of any unit, skew and number, brought to a form in which distances mean something."""

from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.decomposition import TruncatedSVD

from castlink.learn.partial.convex import Floats

# The experts' cost grows with the cube of this, so wider features are cut down to their main components.
MAX_FEATURES = 512
# A column with a long right tail (counts, areas, histogram bins) gets the mildest log(1 + bend · x) that evens it out.
BENDS = (1.0, 4.0, 16.0)
MAX_SKEW = 1.0
# In standard deviations: one wild value must not outweigh all the other columns of its row.
MAX_DEVIATION = 10.0


def _spread(columns: Floats) -> Floats:
    """Standard deviations, and infinity for a constant column, so that dividing by it silences the column."""
    return np.where(np.ptp(columns, axis=0) > 0, columns.std(axis=0), np.inf)


def _skew(columns: Floats) -> Floats:
    standard = (columns - columns.mean(axis=0)) / _spread(columns)
    return (standard * standard * standard).mean(axis=0)


class Scaler:
    """Evens out and standardises each column. Wide sparse features (word counts, say) are only projected."""

    def fit(self, features: Any, seed: int) -> Self:
        wide = features.shape[1] > MAX_FEATURES
        self.by_column = not (wide and sparse.issparse(features))
        if self.by_column:
            self._fit_columns(_dense(features))
        self.projection = None
        if wide:
            self.projection = TruncatedSVD(min(MAX_FEATURES, features.shape[0]), n_iter=2, random_state=seed)
            with np.errstate(invalid="ignore"):  # it divides by the variance, which constant features lack
                self.projection.fit(self._standardise(features))
        return self

    def transform(self, features: Any) -> Floats:
        features = self._standardise(features)
        return (features if self.projection is None else self.projection.transform(features)).astype(np.float32)

    def _fit_columns(self, columns: Floats) -> None:
        self.floor = columns.min(axis=0)
        height = (columns - self.floor).mean(axis=0)
        self.unit = np.where(height > 0, height, np.inf)
        self.bend = np.zeros(columns.shape[1])
        for bend in BENDS:
            self.bend[_skew(self._even_out(columns)) > MAX_SKEW] = bend
        even = self._even_out(columns)
        self.centre, self.spread = even.mean(axis=0), _spread(even)

    def _even_out(self, columns: Floats) -> Floats:
        columns = (columns - self.floor) / self.unit
        bent = self.bend > 0
        columns[:, bent] = np.log1p(self.bend[bent] * np.maximum(columns[:, bent], 0))
        return columns

    def _standardise(self, features: Any) -> Any:
        if not self.by_column:
            return features
        return np.clip((self._even_out(_dense(features)) - self.centre) / self.spread, -MAX_DEVIATION, MAX_DEVIATION)


def _dense(features: Any) -> Floats:
    return np.asarray(features.toarray() if sparse.issparse(features) else features, dtype=np.float64)
