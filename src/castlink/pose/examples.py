"""The marked people that training draws on. Pictures are read as they are needed, so memory does not grow with them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, groupby
from pathlib import Path

import numpy as np

from castlink.errors import InputError
from castlink.pose.body import Floats, joints_of_sticks
from castlink.pose.candidates import face_candidates
from castlink.pose.sticks import Marked
from castlink.pose.window import AT_REST, Picture, apart, in_pixels, window_of
from castlink.threads import in_threads
from castlink.video.analysis import read_picture
from castlink.video.faces import Detector

SMALLEST_UNIT = 4  # pixels
CLEAR_FACE = 0.7  # log odds
ANOTHER = 0.9  # units from everyone marked
SMALLEST_BYSTANDER = 1 / 3  # of the size of those marked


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
        windows = window_of(np.array(joints))
        for person, own, window in zip(marked, joints, windows, strict=True):
            if window[2] < SMALLEST_UNIT or not picture.holds(own).any():
                size = f"{picture.width} by {picture.height}"
                cause = f"these sticks are tiny or lie outside {image.name}; give them in its pixels ({size})"
                raise InputError(person.table, cause, person.line)
            examples.append(Example(image, own, window, windows))
    return examples


def with_bystanders(examples: Sequence[Example], faces: Detector) -> list[Example]:
    """Also the unmarked people whose faces show, at rest. A finder would otherwise learn them as background."""

    def everyone(group: list[Example]) -> list[Example]:
        image, marked = group[0].image, group[0].company
        found = face_candidates(Picture(read_picture(image)), faces)
        others = [one.window for one in found if one.odds > CLEAR_FACE and apart(one.window, marked).min() > ANOTHER]
        company = np.vstack([marked, *others])
        large = (window for window in others if window[2] > SMALLEST_BYSTANDER * np.median(marked[:, 2]))
        added = [Example(image, in_pixels(AT_REST, window), window, company) for window in large]
        return [replace(example, company=company) for example in group] + added

    groups = (list(group) for _, group in groupby(examples, lambda example: example.image))
    return list(chain.from_iterable(in_threads(everyone, groups)))


def endlessly(examples: Sequence[Example], rng: np.random.Generator) -> Iterator[tuple[Picture, Example]]:
    """Round after round of the examples, each in a new order."""
    while True:
        for number in rng.permutation(len(examples)):
            yield Picture(read_picture(examples[number].image)), examples[number]
