"""Reading users' files with clear errors, and writing ours atomically."""

import logging
import os
import re
import secrets
import shutil
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from castlink.errors import InputError

log = logging.getLogger(__name__)

StrPath = str | os.PathLike[str]

MEGABYTE = 1_000_000
SCRATCH_PREFIX = ".partial-"
PICTURE_SUFFIXES = frozenset({".jpg", ".jpeg", ".png", ".webp", ".gif", ".bmp", ".avif", ".tif", ".tiff"})


def check_file(path: StrPath, limit: int | None = None) -> Path:
    """Refuse a file that is missing, unreadable, empty or larger than `limit` bytes."""
    path = Path(path)
    if path.is_dir():
        raise InputError(path, "this is a folder, not a file")
    try:
        with path.open("rb") as file:
            size = os.fstat(file.fileno()).st_size
    except OSError as error:
        raise InputError(path, (error.strerror or "cannot be read").lower()) from error
    if size == 0:
        raise InputError(path, "the file is empty")
    if limit is not None and size > limit:
        raise InputError(path, f"the file has {size / MEGABYTE:,.0f} MB, over the limit of {limit // MEGABYTE} MB")
    return path


def check_spelling(path: Path) -> Path:
    """Refuse a path that no result could store: Linux allows names that are no text."""
    if re.search("[\ud800-\udfff]", str(path)):
        raise InputError(os.fsencode(path).decode(errors="replace"), "this name is not UTF-8; rename it")
    return path


def files_under(folder: Path, skip: Callable[[Path], bool] = lambda folder: False) -> list[Path]:
    """The files in a folder and those below it, in natural order, without hidden ones. Links are followed once."""
    found, waiting, visited = [], [folder], {check_spelling(folder.resolve())}
    while waiting:
        for path in sorted(waiting.pop().iterdir()):
            if path.name.startswith((".", "~$")):
                continue
            try:
                check_spelling(path)
            except InputError as error:
                log.warning("Left out %s.", error)
                continue
            if not path.is_dir():
                found.append(path)
            elif path.resolve() not in visited and not skip(path):
                visited.add(path.resolve())
                waiting.append(path)
    return sorted(found, key=lambda path: natural_order(path.as_posix()))


def natural_order(text: str) -> tuple[str, str]:
    """A key that puts "2" before "10"."""
    return re.sub(r"\d+", lambda number: number[0].zfill(20), text.casefold()), text


def read_bytes(path: StrPath, limit: int) -> bytes:
    return check_file(path, limit).read_bytes()


def decode(data: bytes, path: StrPath) -> str:
    """The text in `data`, in whatever encoding, with its line ends as they stand."""
    import chardet

    encoding = chardet.detect(data, max_bytes=len(data), prefer_superset=True)["encoding"]
    if encoding is None:
        raise InputError(path, "this is not a text file")
    return data.decode(encoding, errors="replace")


def read_text(path: StrPath, limit: int) -> str:
    return decode(read_bytes(path, limit), path)


@contextmanager
def replacing(path: StrPath) -> Iterator[Path]:
    """Yield a scratch path with the same suffix, which takes the place of `path` once the block succeeds."""
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    scratch = path.with_name(f"{_scratch_stem(path)}{secrets.token_hex(6)}{path.suffix}")
    try:
        yield scratch
        scratch.replace(path)
    except OSError as error:
        if error.errno and (error.filename is None or scratch.name in str(error.filename)):
            raise OSError(error.errno, error.strerror, str(path)) from error
        raise
    finally:
        _remove(scratch)


def remove_scratches(path: Path) -> None:
    """Delete the unfinished versions of a file or a folder, which a killed process leaves behind."""
    for scratch in list(path.parent.glob(f"{_scratch_stem(path)}*")):
        _remove(scratch)


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    elif path.exists():
        path.unlink()


def _scratch_stem(path: Path) -> str:
    return f"{SCRATCH_PREFIX}{zlib.crc32(os.fsencode(path.name)):08x}-"


def write_file(path: StrPath, content: str | bytes) -> None:
    """Write all of `content` or nothing; text is saved as UTF-8."""
    with replacing(path) as scratch, scratch.open("wb") as file:
        file.write(content.encode() if isinstance(content, str) else content)
        file.flush()
        os.fsync(file.fileno())
