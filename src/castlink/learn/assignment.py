"""Soft assignment of rows to labels: regression clustering under linear constraints with slack."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from castlink.learn.regression import RegressionCost

Matrix = NDArray[np.float64]


@dataclass(frozen=True, slots=True, eq=False)
class AssignmentProblem:
    """Minimise tr(Y'BY) + |slack|^2 - <reward, Y> over Y with rows on the simplex.

    The slack is what `constraints @ Y.ravel() >= bounds` lacks. Scale a constraint's row and bound to weigh it.
    """

    regression: RegressionCost
    constraints: sparse.csr_array  # (n_constraints, n_rows * n_labels)
    bounds: Matrix  # (n_constraints,)

    def slack(self, labels: Matrix) -> Matrix:
        return np.maximum(self.bounds - self.constraints @ labels.ravel(), 0)

    def cost(self, labels: Matrix) -> float:
        """The objective without the reward."""
        return self.regression.value(labels) + float(np.square(self.slack(labels)).sum())

    def solve(self, start: Matrix, reward: Matrix | float = 0.0, tolerance: float = 1e-4, steps: int = 3000) -> Matrix:
        """Accelerated projected gradient (Beck and Teboulle 2009) with restarts; never ends above `start`.

        It stops once a step moves no entry by more than `tolerance`.
        """
        if not start.size:
            return start
        transposed = self.constraints.T.tocsr()
        # Gershgorin's bound on the curvature, taken row by row: one step size a row keeps the projection Euclidean.
        curvature = 1 + abs(transposed) @ abs(self.constraints).sum(axis=1)
        rate = 1 / curvature.reshape(start.shape).max(axis=1, keepdims=True)

        labels, ahead, momentum = start, start, 1.0
        for _ in range(steps):
            push = (transposed @ self.slack(ahead)).reshape(start.shape) + reward / 2
            moved = project_to_simplex(ahead - rate * (self.regression.apply(ahead) - push))
            step, progress = moved - ahead, moved - labels
            if np.vdot(step / rate, progress) < 0:  # O'Donoghue and Candès' restart
                momentum = 1.0
            following = (1 + np.sqrt(1 + 4 * momentum**2)) / 2
            labels, ahead, momentum = moved, moved + (momentum - 1) / following * progress, following
            if np.abs(step).max() < tolerance:
                break
        return min(labels, start, key=lambda candidate: self.cost(candidate) - float(np.sum(reward * candidate)))


def project_to_simplex(rows: Matrix) -> Matrix:
    """The nearest rows that are non-negative and sum to one (Held, Wolfe and Crowder 1974)."""
    descending = np.sort(rows, axis=1)[:, ::-1]
    thresholds = (descending.cumsum(axis=1) - 1) / np.arange(1, rows.shape[1] + 1)
    return np.maximum(rows - thresholds.max(axis=1, keepdims=True), 0)
