"""A saved model: one NumPy archive in a folder, with no pickled object in it."""

import json
import zipfile
import zlib
from pathlib import Path
from typing import BinaryIO, get_args

import numpy as np

from castlink.bitext.choices import ModelName
from castlink.bitext.model import Model, Stored
from castlink.errors import InputError
from castlink.files import StrPath, check_file, replacing

FORMAT = 1
FILE_NAME = "aligner.npz"
# What the readers raise depends on which byte went wrong.
DAMAGE = (zipfile.BadZipFile, zlib.error, OSError, EOFError, ValueError, LookupError, TypeError, RuntimeError)


def save(folder: StrPath, name: ModelName, model: Model) -> None:
    header = json.dumps({"format": FORMAT, "model": name, "words": model.words})
    with replacing(Path(folder) / FILE_NAME) as scratch:
        np.savez(scratch, header=np.frombuffer(header.encode(), np.uint8), **model.arrays())  # type: ignore[arg-type]


def load(folder: StrPath) -> tuple[ModelName, Model]:
    path = Path(folder) if Path(folder).is_file() else Path(folder) / FILE_NAME
    if not path.exists():
        raise InputError(folder, f"there is no saved aligner here (no {FILE_NAME})")
    with check_file(path).open("rb") as file:
        try:
            stored = _read_arrays(file)
            header = json.loads(stored["header"].tobytes())
            if header["format"] != FORMAT:
                raise InputError(path, f"the model has format {header['format']}, and this castlink reads {FORMAT}")
            return header["model"], _restore(header, stored)
        except InputError:
            raise
        except DAMAGE as error:
            raise InputError(path, "the model is damaged, or is not castlink's; train and save it again") from error


def _read_arrays(file: BinaryIO) -> Stored:
    stored = Stored()
    with zipfile.ZipFile(file) as archive:
        if archive.testzip():  # Checksums first, so that no damaged header is parsed.
            raise ValueError("a checksum fails")
        for member in archive.namelist():
            with archive.open(member) as content:
                stored[member.removesuffix(".npy")] = np.lib.format.read_array(content, allow_pickle=False)
    return stored


def _restore(header: dict, stored: Stored) -> Model:
    source, target = header["words"]
    stored.require(header["model"] in get_args(ModelName) and {*map(type, source), *map(type, target)} == {str})
    if header["model"] == "agreement":
        from castlink.bitext.agreement.model import AgreementModel

        return AgreementModel.restore((source, target), stored)
    from castlink.bitext.classic.model import ClassicModel

    return ClassicModel.restore(header["model"], (source, target), stored)
