"""A saved model: one NumPy archive in a folder, with a JSON header and no pickled object in it."""

import json
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO, NamedTuple

import numpy as np

from castlink.bitext.model import Arrays, Stored
from castlink.errors import InputError
from castlink.files import StrPath, check_file, replacing

# What the readers raise depends on which byte went wrong.
DAMAGE = (zipfile.BadZipFile, zlib.error, OSError, EOFError, ValueError, LookupError, TypeError, RuntimeError)


class Archive(NamedTuple):
    kind: str  # which names the file
    format: int

    def save(self, folder: StrPath, header: dict, arrays: Arrays) -> None:
        text = json.dumps({"format": self.format} | header)
        with replacing(Path(folder) / f"{self.kind}.npz") as scratch:
            np.savez(scratch, header=np.frombuffer(text.encode(), np.uint8), **arrays)  # type: ignore[arg-type]

    @contextmanager
    def open(self, folder: StrPath) -> Iterator[tuple[dict, Stored]]:
        """Yield the header and the arrays. Whatever the block finds amiss in them is reported as damage."""
        path = Path(folder) if Path(folder).is_file() else Path(folder) / f"{self.kind}.npz"
        if not path.exists():
            raise InputError(folder, f"there is no saved {self.kind} here (no {path.name})")
        with check_file(path).open("rb") as file:
            try:
                stored = _read_arrays(file)
                header = json.loads(stored["header"].tobytes())
                if header["format"] != self.format:
                    cause = f"the model has format {header['format']}, and this castlink reads {self.format}"
                    raise InputError(path, cause)
                yield header, stored
            except InputError:
                raise
            except DAMAGE as error:
                cause = f"the model is damaged, or is not a castlink {self.kind}; train and save it again"
                raise InputError(path, cause) from error


def _read_arrays(file: BinaryIO) -> Stored:
    stored = Stored()
    with zipfile.ZipFile(file) as archive:
        if archive.testzip():  # Checksums first, so that no damaged header is parsed.
            raise ValueError("a checksum fails")
        for member in archive.namelist():
            with archive.open(member) as content:
                stored[member.removesuffix(".npy")] = np.lib.format.read_array(content, allow_pickle=False)
    return stored
