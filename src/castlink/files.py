"""Reading users' files with clear errors, and writing ours atomically."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from castlink.errors import InputError

StrPath = str | os.PathLike[str]

MEGABYTE = 1_000_000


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
    scratch = path.with_name(f".partial-{secrets.token_hex(6)}{path.suffix}")
    try:
        yield scratch
        scratch.replace(path)
    except OSError as error:
        if error.filename in (None, str(scratch)):
            error.filename = str(path)
        raise
    finally:
        scratch.unlink(missing_ok=True)


def write_file(path: StrPath, content: str | bytes) -> None:
    """Write all of `content` or nothing; text is saved as UTF-8."""
    with replacing(path) as scratch, scratch.open("wb") as file:
        file.write(content.encode() if isinstance(content, str) else content)
        file.flush()
        os.fsync(file.fileno())
