"""The output folder: what belongs in it, and who may write to it."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from castlink.corrections import CORRECTIONS_FILE
from castlink.errors import InputError
from castlink.files import SCRATCH_PREFIX, check_file, check_spelling, remove_scratches
from castlink.gallery import GALLERY_FILE
from castlink.result import ACTIONS_FILE, PAGE_FILE, RESULT_FILE, SERIES_FILE, Result, load

CACHE_FOLDER = "cache"
PORTRAITS_FOLDER = "portraits"
MATERIAL_FILE = Path(CACHE_FOLDER, "material.msgpack")
RESULT_FILES = (RESULT_FILE, PAGE_FILE, CORRECTIONS_FILE)
SERIES_FILES = (SERIES_FILE, PAGE_FILE, GALLERY_FILE)
_LOCK_FILE = Path(CACHE_FOLDER, "lock")


def holds_results(folder: Path) -> bool:
    return any((folder / name).is_file() for name in (RESULT_FILE, SERIES_FILE, _LOCK_FILE))


def check_output(out: Path, inputs: Iterable[Path], *, series: bool = False) -> None:
    """Refuse a folder in which a result would take the place of an input, or of anything that is not ours."""
    own = [out / name for name in (SERIES_FILES if series else RESULT_FILES) if (out / name).exists()]
    for path in inputs:
        if any(path.exists() and path.samefile(file) for file in own):
            raise InputError(path, "the result would take this file's place; move it, or choose another folder")
    if (out / (RESULT_FILE if series else SERIES_FILE)).exists():
        raise InputError(out, f"this folder holds {'a single result' if series else 'a series'}; choose another")
    if not (out / _LOCK_FILE).exists() and (page := out / PAGE_FILE).exists() and own[0] == page:
        raise InputError(page, "castlink did not write this page, and would replace it; choose another folder")


@contextmanager
def writing_to(out: Path, wait: float = 0.0) -> Iterator[None]:
    """Hold the folder against other castlink processes. The system frees the lock if this one dies."""
    from filelock import FileLock, Timeout

    if out.exists() and not out.is_dir():
        raise InputError(out, "this is a file, but the output needs a folder")
    (out / CACHE_FOLDER).mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(out / _LOCK_FILE).acquire(timeout=wait)
    except Timeout as error:
        raise InputError(out, "another castlink is working in this folder; wait for it, or choose another") from error
    with lock:
        _clear_up(out)
        yield


@contextmanager
def holding_result(out: Path) -> Iterator[Result]:
    """The result in a folder, which is held as by `writing_to`. Nothing is written to a folder that has none."""
    check_file(out / RESULT_FILE)
    with writing_to(out):
        yield load(out)


def _clear_up(out: Path) -> None:
    """After a killed run. Only the scratch of our own files: an export may be writing into the folder right now."""
    for name in {*RESULT_FILES, *SERIES_FILES, ACTIONS_FILE}:
        remove_scratches(out / name)
    for folder in (CACHE_FOLDER, PORTRAITS_FOLDER):
        for scratch in list((out / folder).glob(f"{SCRATCH_PREFIX}*")):
            scratch.unlink(missing_ok=True)


def relative_to(out: Path | None, path: Path | None) -> str | None:
    """A path as a result stores it, so that a folder of inputs and results can move as a whole."""
    if path is None:
        return None
    path = check_spelling(path.parent.resolve() / path.name)
    if out is None or out.resolve().anchor != path.anchor:
        return path.as_posix()
    return Path(os.path.relpath(path, out.resolve())).as_posix()
