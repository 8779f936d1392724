"""Training the person finder on pictures in which only some of the people are marked."""

from collections.abc import Callable, Iterator, Sequence
from itertools import islice

import cv2
import numpy as np
from scipy.linalg import solve
from scipy.spatial import KDTree
from scipy.special import expit

from castlink.pose.body import Floats
from castlink.pose.channels import N_CHANNELS
from castlink.pose.distortion import distorted
from castlink.pose.examples import Example, endlessly, with_bystanders
from castlink.pose.finder import (
    BLOCKS_PER_UNIT,
    COLUMNS,
    CROP,
    N_FEATURES,
    N_OUTPUTS,
    ROWS,
    ROWS_ABOVE,
    Finder,
    describe,
    placement,
    propose,
)
from castlink.pose.perceptron import Batch, Dropout, Perceptron
from castlink.pose.window import Picture, is_same_person, moved, relative, window_of
from castlink.video.faces import Detector

N_PICTURES = 700  # read in each of two passes, at an effort of 1
N_PEOPLE, N_BACKGROUNDS, N_TEXTURES, N_MISTAKES, N_STEPS = 20, 12, 5, 80, 6  # for each of those
MISPLACEMENT = np.array([0.17, 0.17, 0.15])  # of the windows that count as showing a person
CLOSE_UPS = 0.2  # the share of views cut off at the chest
SHRINKAGE = 0.3
LEEWAY = np.array([0.04, 0.15])  # widens the spread of the people's placements
UNMARKED = 0.05  # the chance that a real person among the negatives is believed to be one
HIDDEN, BATCH, DROPOUT = (64, 32), 64, 0.2

# Where each feature lies in the window.
_BLOCKS = np.indices((ROWS, COLUMNS, N_CHANNELS)).reshape(3, -1)[:2] + 0.5
_Y, _X = (_BLOCKS - [[ROWS_ABOVE], [COLUMNS / 2]]) / BLOCKS_PER_UNIT


def train_finder(
    examples: Sequence[Example],
    faces: Detector,
    effort: float,
    rng: np.random.Generator,
    advance: Callable[[float], object],
) -> Finder:
    """`advance` is told of each share of the work that is done."""
    count = max(round(N_PICTURES * effort), 1)
    chosen = np.sort(rng.permutation(len(examples))[:count])
    stream = endlessly(with_bystanders([examples[number] for number in chosen], faces), rng)
    people, moves, places, others = [], [], [], list[Floats]()
    for picture, example in islice(stream, count):
        for features, move in (_person(picture, example, rng) for _ in range(N_PEOPLE)):
            people.append(features)
            moves.append(move)
        others += [_background(picture, example, rng) for _ in range(N_BACKGROUNDS)]
        others += [_texture(rng) for _ in range(N_TEXTURES)]
        places.append(placement(picture, example.window))
        advance(0.4 / count)
    template = _fit_template(np.array(people), np.array(moves), np.array(others))
    for picture, example in islice(stream, count):
        others += list(_mistakes(picture, example, template, rng))
        advance(0.35 / count)
    judge, steps = Perceptron.random((N_FEATURES, *HIDDEN, N_OUTPUTS), rng), N_STEPS * count
    for _ in judge.fit(_batches(np.array(people), np.array(moves), np.array(others), rng), steps, rate=2e-3, decay=1):
        advance(0.25 / steps)
    return Finder(template, judge, np.array([np.mean(places, axis=0), np.hypot(np.std(places, axis=0), LEEWAY)]))


def _person(picture: Picture, example: Example, rng: np.random.Generator) -> tuple[Floats, Floats]:
    """A window near a person, and the move that would put it right."""
    window = moved(example.window, rng.normal(0, MISPLACEMENT) * rng.choice([0.7, 1.8]))
    crop, pose = distorted(picture, example.joints, window, CROP, rng)
    if rng.random() < CLOSE_UPS:
        crop[round((rng.uniform(0.4, 2) - CROP.top) * CROP.pixels_per_unit) :] = 0
    return describe(crop), relative(window_of(pose), np.array([0, 0, 1.0]))


def _background(picture: Picture, example: Example, rng: np.random.Generator) -> Floats:
    """A window anywhere, of about the person's size. So few of them hit somebody that it does no harm."""
    unit = example.window[2] * np.exp(rng.normal(0, 0.5))
    window = np.array([rng.uniform(0, picture.width), rng.uniform(0, picture.height), unit])
    return describe(distorted(picture, example.joints, window, CROP, rng)[0])


def _texture(rng: np.random.Generator) -> Floats:
    """Random grain, which a few sets never show: gravel, leaves, or no picture at all."""
    size = CROP.width, CROP.height
    grain = rng.normal(128, 2 ** rng.uniform(1, 6), (*rng.integers(size[0] // 4, size[0], 2), rng.choice([1, 3, 3])))
    rgb = np.broadcast_to(np.atleast_3d(cv2.resize(grain, size)), (*size[::-1], 3))
    return describe(cv2.cvtColor(rgb.clip(0, 255).astype(np.uint8), cv2.COLOR_RGB2RGBA))


def _mistakes(picture: Picture, example: Example, template: Floats, rng: np.random.Generator) -> Floats:
    """Windows that the template likes, and that are on nobody marked."""
    windows, features = propose(picture, template, 4 * N_MISTAKES)
    wrong = np.flatnonzero(~is_same_person(windows[:, None], example.company).any(axis=1))
    return features[rng.permutation(wrong)[:N_MISTAKES]]


def _fit_template(people: Floats, moves: Floats, others: Floats) -> Floats:
    """Linear discriminant analysis against the background's statistics (Hariharan, Malik and Ramanan, 2012)."""
    weights = _aptness(moves).astype(np.float32) ** 2
    centred = others - others.mean(axis=0)
    covariance = centred.T @ centred / len(others)
    covariance += (SHRINKAGE * covariance.diagonal().mean() + 1e-3) * np.eye(N_FEATURES, dtype=np.float32)
    return solve(covariance, weights @ people / weights.sum() - others.mean(axis=0), assume_a="pos")


def _aptness(moves: Floats) -> Floats:
    return np.exp(-((moves / (2.2 * MISPLACEMENT)) ** 4).sum(axis=1))


def _batches(people: Floats, moves: Floats, others: Floats, rng: np.random.Generator) -> Iterator[Batch]:
    """A quarter of a batch shows people. They swap clothes and backgrounds, so as not to be learnt by heart."""
    dropout, placed_alike = Dropout(DROPOUT, N_FEATURES, rng), KDTree(moves).query(moves, 12)[1]
    while True:
        chosen = rng.integers(len(people), size=BATCH)
        inputs = np.concatenate([people[chosen], others[rng.integers(len(others), size=3 * BATCH)]])
        if rng.random() < 0.5:
            donors = np.concatenate([people[rng.choice(placed_alike[chosen], axis=1)], inputs[2 * BATCH : 3 * BATCH]])
            np.copyto(inputs[: 2 * BATCH], donors, where=rng.uniform(0, 1) < _Y)
        if rng.random() < 0.5:
            np.copyto(inputs[: 2 * BATCH], inputs[2 * BATCH :], where=(np.abs(_X) > rng.uniform(0.8, 1.2)) & (_Y < 0))

        def gradient(outputs: Floats, targets: Floats = moves[chosen]) -> Floats:
            chance, errors = expit(outputs[:, 0]), np.zeros_like(outputs)
            errors[:BATCH, 0] = chance[:BATCH] - _aptness(targets)
            errors[:BATCH, 1:] = 2 * np.clip((outputs[:BATCH, 1:] - targets) / MISPLACEMENT, -1, 1)
            # A negative may be an unmarked person, so its loss, -log(1 - p + UNMARKED p), levels off.
            blame = (1 - UNMARKED) * chance[BATCH:]
            errors[BATCH:, 0] = blame * (1 - chance[BATCH:]) / (1 - blame)
            return errors

        yield dropout(inputs), gradient
