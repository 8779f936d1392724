"""The marked people that training draws on. Pictures are read as they are needed, so memory does not grow with them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path

import numpy as np

from castlink.errors import InputError
from castlink.pose.body import Floats, joints_of_sticks
from castlink.pose.sticks import Marked
from castlink.pose.window import Picture, window_of
from castlink.video.analysis import read_picture

SMALLEST_UNIT = 4  # pixels


@dataclass(frozen=True, slots=True, eq=False)
class Example:
    image: Path
    joints: Floats
    window: Floats
    company: Floats  # (n, 3): the windows of everyone marked in the image


def examples_of(people: Sequence[Marked]) -> list[Example]:
    """Every picture is opened here, so that a fault in one shows before training starts."""
    for person in people:
        if not person.image.is_file():
            raise InputError(person.table, f"there is no image {person.image}", person.line)
    examples = []
    for image, group in groupby(people, lambda person: person.image):
        picture, marked = Picture(read_picture(image)), list(group)
        joints = [joints_of_sticks(person.sticks) for person in marked]
        windows = np.array([window_of(one) for one in joints])
        for person, own, window in zip(marked, joints, windows, strict=True):
            if window[2] < SMALLEST_UNIT or not picture.holds(own).any():
                size = f"{picture.width} by {picture.height}"
                cause = f"these sticks are tiny or lie outside {image.name}; give them in its pixels ({size})"
                raise InputError(person.table, cause, person.line)
            examples.append(Example(image, own, window, windows))
    return examples


def endlessly(examples: Sequence[Example], rng: np.random.Generator) -> Iterator[tuple[Picture, Example]]:
    """Round after round of the examples, each in a new order."""
    while True:
        for number in rng.permutation(len(examples)):
            yield Picture(read_picture(examples[number].image)), examples[number]
