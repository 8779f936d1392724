"""`castlink pose predict`: the people in some image files."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import cv2

from castlink.errors import InputError
from castlink.files import PICTURE_SUFFIXES, StrPath, check_file, files_under, write_file
from castlink.pose.body import Body
from castlink.pose.drawing import draw
from castlink.pose.parser import Parser
from castlink.progress import progress_bar
from castlink.threads import in_threads
from castlink.video.analysis import read_picture


def image_files(paths: Sequence[StrPath]) -> list[str]:
    """Files as they were written, and the pictures in any folders."""
    images = []
    for path in paths:
        if not Path(path).is_dir():
            check_file(path)
            images.append(str(path))
        elif found := [str(file) for file in files_under(Path(path)) if file.suffix.lower() in PICTURE_SUFFIXES]:
            images += found
        else:
            raise InputError(path, "there is no picture in this folder")
    return images


def predict(parser: Parser, images: Sequence[StrPath], drawings: Path | None = None) -> list[list[Body]]:
    """The people in each image. With `drawings`, each image is also written to that folder with its sticks."""
    targets = _targets(images, drawings) if drawings else []

    def parse(number: int) -> list[Body]:
        people = parser(rgb := read_picture(images[number]))
        if targets:
            write_file(targets[number], cv2.imencode(".png", draw(rgb, people)[..., ::-1])[1].tobytes())
        return people

    found = []
    with progress_bar("Parsing bodies", len(images)) as bar:
        for people in in_threads(parse, range(len(images))):
            found.append(people)
            bar.update()
    return found


def _targets(images: Sequence[StrPath], folder: Path) -> list[Path]:
    if folder.exists() and not folder.is_dir():
        raise InputError(folder, "this is a file, but the drawings need a folder")
    targets, times, inputs = [], Counter[str](), {Path(image).resolve() for image in images}
    for stem in (Path(image).stem for image in images):
        times[stem.casefold()] += 1
        count = times[stem.casefold()]
        targets.append(folder / f"{stem}.pose{count if count > 1 else ''}.png")
        if targets[-1].resolve() in inputs:
            raise InputError(targets[-1], "a drawing would take this image's place; choose another folder")
    return targets
