"""A small multilayer perceptron, trained by Adam (Kingma and Ba, 2015) on batches and a loss that the caller makes."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from castlink.pose.body import Floats

Batch = tuple[Floats, Callable[[Floats], Floats]]  # inputs, and the loss's gradient as a function of the outputs
MOMENTUM, MEMORY = 0.9, 0.99
WARM_UP = 30  # steps


@dataclass(frozen=True, slots=True, eq=False)
class Perceptron:
    weights: list[Floats]  # (inputs, outputs) for each layer
    biases: list[Floats]

    @classmethod
    def random(cls, sizes: Sequence[int], rng: np.random.Generator) -> "Perceptron":
        weights = [(rng.standard_normal(shape) / np.sqrt(shape[0])).astype(np.float32) for shape in pairwise(sizes)]
        return cls(weights, [np.zeros(size, np.float32) for size in sizes[1:]])

    def __call__(self, inputs: Floats) -> Floats:
        return self._activations(inputs)[-1]

    def _activations(self, inputs: Floats) -> list[Floats]:
        layers = [inputs]
        for depth, (weights, bias) in enumerate(zip(self.weights, self.biases, strict=True), 1):
            layer = layers[-1] @ weights
            layer += bias
            layers.append(np.maximum(layer, 0, out=layer) if depth < len(self.weights) else layer)
        return layers

    def gradients(self, batch: Batch) -> list[Floats]:
        """Of the mean loss: for the weights, then the biases."""
        inputs, loss_gradient = batch
        *layers, outputs = self._activations(inputs)
        error = (loss_gradient(outputs) / len(inputs)).astype(outputs.dtype)
        of_weights, of_biases = [], []
        for depth in reversed(range(len(layers))):
            of_weights.append(layers[depth].T @ error)
            of_biases.append(error.sum(axis=0))
            if depth:
                error = error @ self.weights[depth].T
                error *= layers[depth] > 0
        return of_weights[::-1] + of_biases[::-1]

    def fit(self, batches: Iterable[Batch], steps: int, rate: float, decay: float) -> Iterator[None]:
        """Take `steps` steps in place, at a rate that falls to zero, and yield after each."""
        parameters = self.weights + self.biases
        means, squares = [np.zeros_like(p) for p in parameters], [np.zeros_like(p) for p in parameters]
        for step, batch in zip(range(1, steps + 1), batches, strict=False):
            pace = rate * min(step / WARM_UP, 1) * (1 - (step - 1) / steps)
            unbiased = (1 - MEMORY**step) ** 0.5 / (1 - MOMENTUM**step)
            for parameter, gradient, mean, square in zip(
                parameters, self.gradients(batch), means, squares, strict=True
            ):
                # The floor keeps the averages of idle units from sinking into subnormal numbers, which are slow.
                gradient += 1e-12
                mean += (1 - MOMENTUM) * (gradient - mean)
                square += (1 - MEMORY) * (gradient * gradient - square)
                parameter *= 1 - pace * decay * (parameter.ndim > 1)
                parameter -= pace * unbiased * mean / (np.sqrt(square) + 1e-8)
            yield


class Dropout:
    """Blanks a random share of the inputs. Rows of masks are made once, since random numbers cost more than a step."""

    def __init__(self, share: float, n_inputs: int, rng: np.random.Generator) -> None:
        self._masks, self._rng = ((rng.random((1024, n_inputs)) > share) / (1 - share)).astype(np.float32), rng

    def __call__(self, inputs: Floats) -> Floats:
        first = self._rng.integers(len(self._masks) - len(inputs))
        return inputs * self._masks[first : first + len(inputs)]
