"""The user's corrections, as `corrections.json` stores them: anchored to time, place and words, never to numbers."""

from pathlib import Path

import msgspec

from castlink.files import StrPath
from castlink.stored import read_stored, write_stored

FORMAT = 1
CORRECTIONS_FILE = "corrections.json"


class FacePoint(msgspec.Struct, frozen=True, array_like=True):
    """The middle of a face at one time, in fractions of the frame. In a still picture, that picture's path."""

    time: float
    x: float
    y: float
    picture: str | None = None


Face = tuple[FacePoint, ...]  # points along one track


class NameFaces(msgspec.Struct, frozen=True, tag="faces"):
    faces: tuple[Face, ...]
    name: str | None


class FalseFaces(msgspec.Struct, frozen=True, tag="false faces"):
    faces: tuple[Face, ...]


class NameLine(msgspec.Struct, frozen=True, tag="line"):
    time: float  # its middle
    text: str
    name: str | None


class NameMention(msgspec.Struct, frozen=True, tag="mention"):
    before: str  # the words around it
    text: str
    after: str
    offset: int  # tells equal passages apart
    name: str | None


class Rename(msgspec.Struct, frozen=True, tag="rename"):
    old: str
    new: str


Correction = NameFaces | FalseFaces | NameLine | NameMention | Rename


class _File(msgspec.Struct):
    format: int
    corrections: list[Correction]


def read_corrections(folder: StrPath) -> list[Correction]:
    """Oldest first. A later one overrules an earlier one."""
    path = Path(folder) / CORRECTIONS_FILE
    return read_stored(path, _File, FORMAT, "corrections file").corrections if path.exists() else []


def write_corrections(folder: StrPath, corrections: list[Correction]) -> None:
    write_stored(Path(folder) / CORRECTIONS_FILE, _File(FORMAT, corrections))
