"""Regression-based clustering (Bach and Harchaoui 2007; eq. 2 of Ramanathan et al. 2014)."""

import numpy as np
from numpy.typing import NDArray


class RegressionCost:
    """The cost tr(Y'BY) that ridge regression from `features` to labels Y leaves, with B = I - X(X'X + ridge I)^-1 X'.

    B is the identity less a term of the features' rank, so it is kept as a factor and never formed.
    Its eigenvalues lie in (0, 1].
    """

    def __init__(self, features: NDArray[np.floating], ridge: float) -> None:
        features = np.asarray(features, dtype=np.float64)
        variances, directions = np.linalg.eigh(features.T @ features)
        self._factor = features @ (directions / np.sqrt(np.maximum(variances, 0) + ridge))  # (n, d)

    def predict(self, labels: NDArray[np.float64]) -> NDArray[np.float64]:
        """XW, for the weights W that fit `labels` best."""
        return self._factor @ (self._factor.T @ labels)

    def apply(self, labels: NDArray[np.float64]) -> NDArray[np.float64]:
        """BY, which is half the cost's gradient."""
        return labels - self.predict(labels)

    def value(self, labels: NDArray[np.float64]) -> float:
        return float(np.vdot(labels, self.apply(labels)))
