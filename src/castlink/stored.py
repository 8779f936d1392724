"""The JSON files that users keep. Each carries a `format` number, which is checked before anything else."""

from pathlib import Path
from typing import TypeVar

import msgspec

from castlink.errors import InputError
from castlink.files import check_file, write_file

T = TypeVar("T")


class _Header(msgspec.Struct):
    format: int


def read_stored(path: Path, kind: type[T], newest: int, what: str) -> T:
    data = check_file(path).read_bytes()
    try:
        if (version := msgspec.json.decode(data, type=_Header).format) > newest:
            raise InputError(path, f"a newer castlink wrote this {what} (format {version}); upgrade to open it")
        return msgspec.json.decode(data, type=kind)
    except (msgspec.DecodeError, UnicodeDecodeError) as error:
        raise InputError(path, f"this is not a whole castlink {what}: {error}") from error


def write_stored(path: Path, content: object) -> None:
    write_file(path, msgspec.json.encode(content))
