"""The results of costly stages, kept in the output folder under a key of their inputs, settings and model."""

import hashlib
import io
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import msgspec
import numpy as np

import castlink
from castlink.files import MEGABYTE, write_file
from castlink.pipeline.notes import collect_notes, repeat_notes

T = TypeVar("T")

CACHE_FOLDER = "cache"
ENTRIES_KEPT = 4  # for each stage, so that trying a part of a film does not throw the whole away
_ARRAY = 1  # MessagePack extension code


class Cache:
    def __init__(self, out: Path) -> None:
        self._folder = out / CACHE_FOLDER

    def fetch(self, stage: str, package: str, inputs: object, kind: type[T], compute: Callable[[], T]) -> T:
        """What `compute` gives, from disk if the `inputs` and the code of `package` are as before.

        A damaged entry counts as missing. The stage's warnings are stored with it, and given again.
        """
        key = hashlib.sha256(_encode((inputs, _code_digest(package)))).hexdigest()[:24]
        entry = self._folder / f"{stage}-{key}.msgpack"
        try:
            decoder = msgspec.msgpack.Decoder(tuple[kind, list[str]], ext_hook=_unpack_array, dec_hook=_as_is)  # type: ignore[valid-type]
            value, notes = decoder.decode(zlib.decompress(entry.read_bytes()))
        except (FileNotFoundError, zlib.error, msgspec.DecodeError):
            with collect_notes() as notes:
                value = compute()
            write_file(entry, zlib.compress(_encode((value, notes)), level=1))
            for old in sorted(self._folder.glob(f"{stage}-*"), key=lambda path: -path.stat().st_mtime)[ENTRIES_KEPT:]:
                old.unlink(missing_ok=True)
        else:
            repeat_notes(notes)
        return value


def fingerprint(path: Path) -> tuple[int, int, str]:
    """Tell a video's versions apart without reading gigabytes: by size, time of change and its first megabyte."""
    with path.open("rb") as file:
        return path.stat().st_size, path.stat().st_mtime_ns, hashlib.sha256(file.read(MEGABYTE)).hexdigest()


def _code_digest(package: str) -> str:
    """A stage's settings are constants in its code, so the code is part of the key."""
    root = Path(castlink.__file__).parent / package
    files = sorted(path for path in root.rglob("*") if path.is_file() and "__pycache__" not in path.parts)
    return hashlib.sha256(b"".join(path.read_bytes() for path in files)).hexdigest()


def _encode(value: object) -> bytes:
    return msgspec.msgpack.encode(value, enc_hook=_pack_numpy)


def _pack_numpy(value: Any) -> Any:
    if isinstance(value, np.generic):
        return value.item()
    buffer = io.BytesIO()
    np.save(buffer, value, allow_pickle=False)
    return msgspec.msgpack.Ext(_ARRAY, buffer.getvalue())


def _unpack_array(code: int, data: memoryview) -> Any:
    return np.load(io.BytesIO(data), allow_pickle=False)


def _as_is(kind: type, value: Any) -> Any:
    return value
