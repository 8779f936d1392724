"""What the discriminative models share."""

import numpy as np


def probability(log_odds: np.ndarray) -> np.ndarray:
    return (1 + np.tanh(log_odds / 2)) / 2


class Adam:
    """Adam (Kingma and Ba 2015) on `weights` in place, with weight decay and a rate that falls to zero."""

    def __init__(self, weights: np.ndarray, rate: float, n_steps: int, decay: float = 0) -> None:
        self.weights, self.rate, self.n_steps, self.decay = weights, rate, n_steps, decay
        self.mean, self.square, self.taken = np.zeros_like(weights), np.zeros_like(weights), 0

    def step(self, gradient: np.ndarray) -> None:
        rate = self.rate * (1 - self.taken / self.n_steps)
        self.taken += 1
        self.mean += 0.1 * (gradient - self.mean)
        self.square += 0.01 * (gradient * gradient - self.square)
        unbiased = (1 - 0.99**self.taken) ** 0.5 / (1 - 0.9**self.taken)
        self.weights -= rate * (unbiased * self.mean / (np.sqrt(self.square) + 1e-8) + self.decay * self.weights)
