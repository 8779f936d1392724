"""From the paths that a user gives to the results under them."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from castlink.errors import InputError
from castlink.files import StrPath
from castlink.result import RESULT_FILE

DEEPEST = 3  # shows, seasons, episodes

Folders = StrPath | Iterable[StrPath]


def result_folders(paths: Folders) -> list[Path]:
    """Each result once. A path is a result's folder, its `names.json`, or a folder of results such as a series'."""
    found: dict[tuple[int, int], Path] = {}
    for path in map(Path, [paths] if isinstance(paths, str | os.PathLike) else paths):
        if not path.exists():
            raise InputError(path, "there is no such folder")
        results = list(_results_under(path.parent if path.name == RESULT_FILE else path, DEEPEST))
        if not results:
            raise InputError(path, f'there is no result here: no {RESULT_FILE}, which "castlink name" writes')
        for folder in results:
            status = folder.stat()
            found.setdefault((status.st_dev, status.st_ino), folder)
    return list(found.values())


def _results_under(folder: Path, depth: int) -> Iterator[Path]:
    if (folder / RESULT_FILE).is_file():
        yield folder
    elif depth and folder.is_dir() and os.access(folder, os.R_OK | os.X_OK):
        for name in sorted(entry.name for entry in os.scandir(folder) if entry.is_dir() and entry.name[0] != "."):
            yield from _results_under(folder / name, depth - 1)
