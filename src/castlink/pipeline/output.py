"""The output folder: who may write to it, and what a result puts there."""

import hashlib
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from filelock import FileLock, Timeout

from castlink.errors import InputError
from castlink.files import replacing
from castlink.pipeline.cache import CACHE_FOLDER
from castlink.pipeline.solving import Solution
from castlink.result import Result
from castlink.web.page import write_page

PORTRAITS_FOLDER = "portraits"
PORTRAIT_NAME = re.compile(r"[0-9a-f]{20}\.jpg")


@contextmanager
def writing_to(out: Path, wait: float = 0.0) -> Iterator[None]:
    """Hold the folder against other castlink processes. The system frees the lock if this one dies."""
    if out.exists() and not out.is_dir():
        raise InputError(out, "this is a file, but the output needs a folder")
    (out / CACHE_FOLDER).mkdir(parents=True, exist_ok=True)
    try:
        lock = FileLock(out / CACHE_FOLDER / "lock").acquire(timeout=wait)
    except Timeout as error:
        raise InputError(out, "another castlink is working in this folder; wait for it, or choose another") from error
    with lock:
        for folder in (out, out / CACHE_FOLDER, out / PORTRAITS_FOLDER):
            for scratch in folder.glob(".partial-*"):  # left by a killed run
                scratch.unlink()
        yield


def publish(solution: Solution, out: Path) -> Result:
    """Write the portraits, `names.json` and the page. Until `names.json` is replaced, the earlier result is whole."""
    portraits = [track.portrait and _save_portrait(track.portrait, out) for track in solution.episode.tracks]
    tracks = zip(solution.result.tracks, portraits, strict=True)
    result = replace(solution.result, tracks=tuple(replace(track, portrait=path or None) for track, path in tracks))
    result.save(out)
    write_page(result, out)
    kept = set(portraits)
    for path in (out / PORTRAITS_FOLDER).glob("*.jpg"):
        if PORTRAIT_NAME.fullmatch(path.name) and f"{PORTRAITS_FOLDER}/{path.name}" not in kept:
            path.unlink()
    return result


def relative_to(out: Path | None, path: Path | None) -> str | None:
    """A path as a result stores it, so that a folder of inputs and results can move as a whole."""
    if path is None:
        return None
    path = path.parent.resolve() / path.name
    if out is None or out.resolve().anchor != path.anchor:
        return path.as_posix()
    return Path(os.path.relpath(path, out.resolve())).as_posix()


def _save_portrait(jpeg: bytes, out: Path) -> str:
    """Named by its content, so that a new run never changes an earlier result's picture."""
    name = f"{PORTRAITS_FOLDER}/{hashlib.sha256(jpeg).hexdigest()[:20]}.jpg"
    if not (out / name).exists():
        with replacing(out / name) as scratch:
            scratch.write_bytes(jpeg)
    return name
