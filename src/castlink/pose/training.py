"""`castlink pose train`: from a folder of marked pictures to a model."""

import os
from collections.abc import Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from pathlib import Path
from threading import Event

import numpy as np
from threadpoolctl import threadpool_limits

from castlink.errors import InputError
from castlink.files import StrPath
from castlink.models import Models
from castlink.pose.blazepose import BlazePose, load_blazepose
from castlink.pose.candidates import face_detector
from castlink.pose.examples import Example, examples_of
from castlink.pose.finder_training import train_finder
from castlink.pose.model import PoseModel
from castlink.pose.sticks import IMAGES_FOLDER, STICKS_FILE, read_sticks
from castlink.pose.structure_training import train_structure
from castlink.progress import progress_bar
from castlink.video.faces import Detector

FEWEST_PEOPLE = 2
CASCADE_HEIGHT = 192  # pixels
FINDER_SHARE = 0.25  # of the time


def train(
    folder: StrPath,
    *,
    out: StrPath | None = None,
    effort: float = 1.0,
    pretrained: bool = True,
    models: StrPath | None = None,
    seed: int = 0,
) -> PoseModel:
    """Learn from the folder's rows outside the test split. Time goes with `effort`, not with their number."""
    source = Models.at(models)
    if out is not None:
        _check_output(Path(out), Path(folder))
    examples = examples_of([person for person in read_sticks(folder) if person.split == "train"])
    if len(examples) < FEWEST_PEOPLE:
        cause = f"training needs at least {FEWEST_PEOPLE} people outside the test split, and there are {len(examples)}"
        raise InputError(Path(folder) / STICKS_FILE, cause)
    model = _fit(
        examples, face_detector(source, CASCADE_HEIGHT), load_blazepose(source) if pretrained else None, effort, seed
    )
    if out is not None:
        model.save(out)
    return model


def _check_output(out: Path, folder: Path) -> None:
    """Before the minutes of training, not after them."""
    if out.exists() and not out.is_file():
        raise InputError(out, "this is a folder or a device; give the name of a file for the model")
    if out.resolve() == (folder / STICKS_FILE).resolve() or (folder / IMAGES_FOLDER).resolve() in out.resolve().parents:
        raise InputError(out, "this belongs to the training set; choose another name for the model")
    nearest = next(parent for parent in out.resolve().parents if parent.exists())
    if not nearest.is_dir() or not os.access(nearest, os.W_OK):
        raise InputError(out, f"nothing can be written in {nearest}; choose another place for the model")


def _fit(
    examples: Sequence[Example], faces: Detector, network: BlazePose | None, effort: float, seed: int
) -> PoseModel:
    """The finder is trained beside the structure, on a second core."""
    first, second = np.random.default_rng(seed).spawn(2)
    is_over = Event()

    def advance_finder(share: float) -> None:
        if is_over.is_set():  # The structure has failed, or Ctrl-C was pressed.
            raise CancelledError
        bar.update(share * FINDER_SHARE)

    # The matrices are small: more threads for them gain nothing, and lose much on a busy machine.
    with threadpool_limits(1), progress_bar("Training", 1.0) as bar, ThreadPoolExecutor(1) as pool:
        finder = pool.submit(train_finder, examples, faces, effort, first, advance_finder)
        try:
            structure, weights = train_structure(
                examples, network, effort, second, lambda share: bar.update(share * (1 - FINDER_SHARE))
            )
            return PoseModel(finder.result(), structure, weights, len(examples))
        finally:
            is_over.set()
