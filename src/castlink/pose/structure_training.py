"""Training the pictorial structure: its limb detector, its exemplars, and the weights that the CRF gives them.

A detector is too sure of the pictures that it learnt from. So the weights are fitted partway, on people whom it has
not yet seen, and it then finishes on everyone.
"""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, islice

import numpy as np
from scipy.special import expit

from castlink.pose import crf, limbs
from castlink.pose.blazepose import BlazePose
from castlink.pose.body import PARENTS, Floats
from castlink.pose.distortion import distorted
from castlink.pose.examples import Example, endlessly
from castlink.pose.exemplars import Exemplars, coarse
from castlink.pose.perceptron import Batch, Dropout, Perceptron
from castlink.pose.states import nearest_states
from castlink.pose.structure import HINTS, KINDS, LOCAL_PRIOR, N_KINDS, Structure
from castlink.pose.window import in_units, moved, window_of

N_STEPS, N_EXEMPLARS, N_WEIGHINGS = 18_000, 3000, 300  # at an effort of 1
MISPLACEMENT = np.array([0.11, 0.14, 0.13])  # of the windows that the finders give
VIEWS_PER_READING, STEPS_PER_VIEW = 4, 2
HIDDEN, BATCH, DROPOUT = (96, 48), 256, 0.15
REMEMBERED = 60_000  # patches
N_RUNS, HELD_OUT = 20, 5  # neighbours in a folder are often frames of one shot, so every fifth run of them is held out
FIRST_WEIGHTS, PACE = np.array([0.5, 0.6, 0.6, 0.1, 0.3, 0.3, 1.0, 1.0]), 0.15

Advance = Callable[[float], object]


def train_structure(
    examples: Sequence[Example], network: BlazePose | None, effort: float, rng: np.random.Generator, advance: Advance
) -> tuple[Structure, Floats]:
    """The structure, and its weights as `PoseModel` keeps them. `advance` is told of each share of the work done."""
    steps, count, weighings = (max(round(n * effort), 2) for n in (N_STEPS, N_EXEMPLARS, N_WEIGHINGS))
    is_held = np.arange(len(examples)) * min(N_RUNS, len(examples)) // len(examples) % HELD_OUT == 1
    held, early = ([one for one, flag in zip(examples, is_held, strict=True) if flag == side] for side in (True, False))
    detector = Perceptron.random((limbs.N_INPUTS, *HIDDEN, limbs.N_OUTPUTS), rng)
    detector.biases[-1][:] = -3  # Most patches show no limb.
    views = chain(islice(_views(early, rng), steps // 2 // STEPS_PER_VIEW), _views(examples, rng))
    learning = detector.fit(_batches(detector, views, rng), steps, rate=3e-3, decay=0.3)
    for _ in islice(learning, steps // 2):
        advance(0.6 / steps)
    unspoilt = Structure(detector, _exemplars(early, count, rng))
    advance(0.08)
    weights = np.tile(FIRST_WEIGHTS, (2, 2, N_KINDS, 1))
    weights[0][..., HINTS] = weights[:, 0][..., LOCAL_PRIOR] = 0
    _weigh(weights[0], _cases(unspoilt, held, None, weighings, rng))
    advance(0.1)
    if network:
        _weigh(weights[1], _cases(unspoilt, held, network, weighings, rng))
    advance(0.14)
    for _ in learning:
        advance(0.6 / steps)
    return Structure(detector, _exemplars(examples, count, rng)), weights


def _views(examples: Sequence[Example], rng: np.random.Generator) -> Iterator[tuple[Floats, Floats]]:
    for picture, example in endlessly(examples, rng):
        for _ in range(VIEWS_PER_READING):
            window = moved(example.window, rng.normal(0, MISPLACEMENT))
            crop, pose = distorted(picture, example.joints, window, limbs.CROP, rng)
            yield limbs.looks(crop), pose


def _batches(detector: Perceptron, views: Iterator[tuple[Floats, Floats]], rng: np.random.Generator) -> Iterator[Batch]:
    """Each view adds its lessons to those remembered, and a batch is drawn from them all."""
    patches = np.zeros((REMEMBERED, limbs.N_INPUTS), np.float32)
    targets = np.zeros((REMEMBERED, limbs.N_OUTPUTS), np.float32)
    dropout, filled = Dropout(DROPOUT, limbs.N_INPUTS, rng), 0
    for seen, pose in views:
        new_patches, new_targets = limbs.lessons(detector, seen, pose, rng)
        rows = np.arange(filled, filled := filled + len(new_patches)) % REMEMBERED
        patches[rows], targets[rows] = new_patches, new_targets
        for chosen in rng.integers(min(filled, REMEMBERED), size=(STEPS_PER_VIEW, BATCH)):

            def gradient(outputs: Floats, wanted: Floats = targets[chosen]) -> Floats:
                return expit(outputs) - wanted

            limbs.disguise(batch := patches[chosen], rng)
            yield dropout(batch), gradient


def _exemplars(examples: Sequence[Example], count: int, rng: np.random.Generator) -> Exemplars:
    views, poses = zip(*((coarse(seen), pose) for seen, pose in islice(_views(examples, rng), count)), strict=True)
    return Exemplars.fit(np.array(views), np.array(poses))


def _cases(
    structure: Structure, examples: Sequence[Example], network: BlazePose | None, count: int, rng: np.random.Generator
) -> Iterator[tuple[list[Floats], list[int]]]:
    """The CRF's features and the true states, as prediction would meet them."""
    for picture, example in islice(endlessly(examples, rng), count):
        window = moved(example.window, rng.normal(0, MISPLACEMENT))
        hint = network(picture, window) if network else None
        if hint or not network:
            window = window_of(hint.joints) if hint else window
            yield structure.features(picture, window, hint), nearest_states(in_units(example.joints, window))


def _weigh(weights: Floats, cases: Iterator[tuple[list[Floats], list[int]]]) -> None:
    """Maximum likelihood by AdaGrad, for each of some sets of weights, in place. A weight of zero stays zero."""
    is_free, squares, mean = weights != 0, np.ones_like(weights), weights.copy()
    for number, (features, states) in enumerate(cases):
        gradients = np.zeros_like(weights)
        for gradient, one in zip(gradients, weights, strict=True):
            np.add.at(gradient, KINDS, crf.likelihood_gradient(PARENTS, features, one[KINDS], states))
        squares += gradients**2
        weights += PACE * is_free * gradients / np.sqrt(squares)
        mean += 3 / (number + 3) * (weights - mean)  # The later steps count for most.
    weights[:] = mean
