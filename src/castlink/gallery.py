"""People who are known from elsewhere, by face and by voice, and the file that keeps them."""

from dataclasses import dataclass
from pathlib import Path

import msgspec
import numpy as np
from numpy.typing import NDArray

from castlink.cast import Cast, Person
from castlink.errors import InputError
from castlink.files import StrPath
from castlink.stored import read_stored, write_stored

FORMAT = 1
GALLERY_FILE = "gallery.json"
STORED_NUMBER = np.dtype("<f2")

Vectors = NDArray[np.float32]  # rows of unit length; there may be none


@dataclass(frozen=True, slots=True, eq=False)
class Sighting:
    """One person, as one episode or one portrait showed them."""

    name: str
    source: str
    faces: Vectors
    voices: Vectors
    confirmed: bool = False  # by the user


@dataclass(frozen=True, slots=True, eq=False)
class Gallery:
    people: tuple[Person, ...] = ()
    sightings: tuple[Sighting, ...] = ()
    face_model: str = ""  # empty for the vectors of a tracks file, whose model is not known

    @property
    def cast(self) -> Cast:
        return Cast(self.people)

    @property
    def face_length(self) -> int:
        """The numbers in a face's vector; zero if there is no face."""
        return next((sighting.faces.shape[1] for sighting in self.sightings if len(sighting.faces)), 0)

    def suits(self, face_model: str, face_length: int) -> bool:
        """Whether faces from this model can be compared with the gallery's. What is not known passes."""
        pairs = (self.face_model, face_model), (self.face_length, face_length)
        return all(own == other or not (own and other) for own, other in pairs)

    def save(self, path: StrPath) -> None:
        sightings = [
            _Sighting(one.name, one.source, one.confirmed, _pack(one.faces), _pack(one.voices))
            for one in self.sightings
        ]
        write_stored(Path(path), _File(FORMAT, self.face_model, self.people, sightings))


class _Sighting(msgspec.Struct):
    name: str
    source: str
    confirmed: bool
    faces: list[bytes]
    voices: list[bytes]


class _File(msgspec.Struct):
    format: int
    face_model: str
    people: tuple[Person, ...]
    sightings: list[_Sighting]


def gallery_path(path: StrPath) -> Path:
    """The gallery's file, given it or the folder of a series' results."""
    return Path(path) / GALLERY_FILE if Path(path).is_dir() else Path(path)


def load_gallery(path: StrPath) -> Gallery:
    path = gallery_path(path)
    stored = read_stored(path, _File, FORMAT, "gallery")
    try:
        sightings = [
            Sighting(one.name, one.source, _unpack(one.faces), _unpack(one.voices), one.confirmed)
            for one in stored.sightings
        ]
        for vectors in ([one.faces for one in sightings], [one.voices for one in sightings]):
            if len({rows.shape[1] for rows in vectors if len(rows)}) > 1:
                raise ValueError("its vectors differ in length")
        if strangers := {one.name for one in sightings} - {person.name for person in stored.people}:
            raise ValueError(f"{min(strangers)} is not among its people")
    except ValueError as error:
        raise InputError(path, f"this is not a whole castlink gallery: {error}") from error
    return Gallery(stored.people, tuple(sightings), stored.face_model)


def no_vectors() -> Vectors:
    return np.zeros((0, 0), np.float32)


def thinned(vectors: NDArray[np.floating], most: int) -> Vectors:
    """At most `most` of the rows, evenly spread."""
    return vectors[np.linspace(0, len(vectors) - 1, min(len(vectors), most)).round().astype(int)].astype(np.float32)


def _pack(vectors: Vectors) -> list[bytes]:
    return [row.tobytes() for row in vectors.astype(STORED_NUMBER)]


def _unpack(rows: list[bytes]) -> Vectors:
    if not rows:
        return no_vectors()
    if len(set(map(len, rows))) > 1:
        raise ValueError("its vectors differ in length")
    vectors = np.frombuffer(b"".join(rows), STORED_NUMBER).reshape(len(rows), -1).astype(np.float32)
    if not np.isfinite(vectors).all():
        raise ValueError("a vector holds NaN or an infinite number")
    return vectors
