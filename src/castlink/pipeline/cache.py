"""The results of costly stages, kept in the output folder under a key of their inputs, settings and model."""

import hashlib
import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import numpy as np

import castlink
from castlink.files import MEGABYTE, write_file
from castlink.pipeline.folder import CACHE_FOLDER
from castlink.pipeline.notes import collect_notes, repeat_notes

T = TypeVar("T")

ENTRIES_KEPT = 4  # for each stage, so that trying a part of a film does not throw the whole away
_ARRAY = 1  # MessagePack extension code


class Cache:
    """With no output folder, nothing is kept."""

    def __init__(self, out: Path | None) -> None:
        self._folder = out and out / CACHE_FOLDER

    def fetch(self, stage: str, package: str, inputs: object, kind: type[T], compute: Callable[[], T]) -> T:
        """What `compute` gives, from disk if the `inputs` and the code of `package` are as before.

        The stage's warnings are stored with it, and given again.
        """
        if not self._folder:
            return compute()
        key = digest((inputs, code_digest(package)))
        entry = self._folder / f"{stage}-{key}.msgpack"
        if stored := read_entry(entry, tuple[kind, list[str]]):  # type: ignore[valid-type]
            repeat_notes(stored[1])
            return stored[0]
        with collect_notes() as notes:
            value = compute()
        write_entry(entry, (value, notes))
        for old in sorted(self._folder.glob(f"{stage}-*"), key=lambda path: -path.stat().st_mtime)[ENTRIES_KEPT:]:
            old.unlink()
        return value


def read_entry(path: Path, kind: type[T]) -> T | None:
    """None if the entry is missing or damaged, which zlib's checksum shows."""
    try:
        data = zlib.decompress(path.read_bytes())
        return msgspec.msgpack.decode(data, type=kind, ext_hook=_unpack_array, dec_hook=_as_is)
    except (FileNotFoundError, NotADirectoryError, zlib.error, msgspec.DecodeError):
        return None


def write_entry(path: Path, value: object) -> None:
    write_file(path, zlib.compress(_encode(value), level=1))


def fingerprint(path: Path) -> tuple[int, int, str]:
    """Tell a video's versions apart without reading gigabytes: by size, time of change and its first megabyte."""
    with path.open("rb") as file:
        return path.stat().st_size, path.stat().st_mtime_ns, hashlib.sha256(file.read(MEGABYTE)).hexdigest()


def digest(value: object) -> str:
    return hashlib.sha256(_encode(value)).hexdigest()[:24]


@cache
def code_digest(package: str = "") -> str:
    """A stage's settings are constants in its code, so the code is part of the key."""
    root = Path(castlink.__file__).parent / package
    files = sorted(path for path in root.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()


def _encode(value: object) -> bytes:
    return msgspec.msgpack.encode(value, enc_hook=_pack_numpy)


def _pack_numpy(value: Any) -> Any:
    if isinstance(value, np.generic):
        return value.item()
    return msgspec.msgpack.Ext(_ARRAY, msgspec.msgpack.encode((value.dtype.str, value.shape, value.tobytes())))


def _unpack_array(code: int, data: memoryview) -> Any:
    dtype, shape, content = msgspec.msgpack.decode(data, type=tuple[str, list[int], bytearray])
    return np.frombuffer(content, dtype).reshape(shape)


def _as_is(kind: type, value: Any) -> Any:
    return value
