"""A training folder: `images/`, and `sticks.csv` with a row for each part of each marked person."""

import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from castlink.errors import InputError
from castlink.files import StrPath
from castlink.pose.body import PARTS, Floats
from castlink.tables import Row, read_table

STICKS_FILE, IMAGES_FOLDER = "sticks.csv", "images"
ENDS = ("x1", "y1", "x2", "y2")
FARTHEST = 100_000  # pixels
SPLITS = {"": "train", "train": "train", "training": "train"} | dict.fromkeys(
    ("test", "testing", "val", "valid", "validation", "dev"), "test"
)


@dataclass(frozen=True, slots=True, eq=False)
class Marked:
    """One person's sticks."""

    image: Path
    split: str  # "train" or "test"
    sticks: Floats  # (6, 2, 2), in the order of PARTS; the two ends in any order
    table: Path
    line: int  # of its first row


def read_sticks(folder: StrPath) -> list[Marked]:
    """Everyone marked in a folder, by image. An optional column `person` tells apart several in one image."""
    if not Path(folder).is_dir():
        raise InputError(folder, f"this is not a folder; give the one that holds {STICKS_FILE} and {IMAGES_FOLDER}/")
    table = Path(folder) / STICKS_FILE
    people: dict[tuple[str, str], dict[str, Row]] = {}
    for row in read_table(table, ("image", "part", *ENDS), ("split", "person")):
        _check_row(row)
        parts = people.setdefault((row["image"].replace("\\", "/"), row["person"]), {})
        if earlier := parts.get(_part(row)):
            raise row.error(
                f"{row['image']} already has a {_part(row)}, on line {earlier.line}; "
                'if several people are marked, number them in a column "person"'
            )
        parts[_part(row)] = row
    return [_marked(table, image, parts) for (image, _), parts in sorted(people.items())]


def _part(row: Row) -> str:
    return re.sub(r"[\s-]+", "_", row["part"].casefold())


def _check_row(row: Row) -> None:
    if not row["image"]:
        raise row.error("the image's name is missing")
    if _part(row) not in PARTS:
        raise row.error(f'"{row["part"]}" is no part; the parts are {", ".join(PARTS)}')
    if row["split"].casefold() not in SPLITS:
        raise row.error(f'"split" should be train or test, not "{row["split"]}"')
    x1, y1, x2, y2 = map(row.number, ENDS)
    if max(map(abs, (x1, y1, x2, y2))) > FARTHEST:
        raise row.error("this stick ends far beyond any picture")
    if (x1, y1) == (x2, y2):
        raise row.error("the two ends of this stick are one point")


def _marked(table: Path, image: str, parts: dict[str, Row]) -> Marked:
    first, *others = parts.values()
    path = table.parent / IMAGES_FOLDER / image.removeprefix(f"{IMAGES_FOLDER}/")
    split = SPLITS[first["split"].casefold()]
    if missing := [part for part in PARTS if part not in parts]:
        raise first.error(f"{image} has no row for {', '.join(missing)}")
    for row in others:
        if SPLITS[row["split"].casefold()] != split:
            raise row.error(f"{image} is in another split on line {first.line}")
    sticks = np.array([[parts[part].number(end) for end in ENDS] for part in PARTS]).reshape(-1, 2, 2)
    return Marked(path, split, sticks, table, first.line)
