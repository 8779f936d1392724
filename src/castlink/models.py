"""Finding pretrained models: in the user's folder first, then in Hugging Face's cache, then on the hub."""

import hashlib
import logging
import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from castlink.errors import InputError
from castlink.files import StrPath

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True)
class ModelFile:
    """A model that is one file. `sha256` pins it, where we could test that very file."""

    repository: str
    filename: str
    sha256: str | None = None

    @property
    def name(self) -> str:
        return self.filename


@dataclass(frozen=True, slots=True)
class ModelFolder:
    """A model that is several files, by path, each with its checksum where we could test it."""

    repository: str
    files: Mapping[str, str | None]

    @property
    def name(self) -> str:
        return self.repository.rpartition("/")[2]


@dataclass(frozen=True, slots=True)
class Models:
    """Where models come from. A lookup gives None when a model is nowhere to be had."""

    folder: Path | None = None
    download: bool = True
    missed: set[ModelFile] = field(default_factory=set, compare=False, repr=False)  # what the hub did not give

    @classmethod
    def at(cls, folder: StrPath | None = None, *, download: bool = True) -> "Models":
        """Look in `folder`, or in the one that `CASTLINK_MODELS` names."""
        folder = folder or os.environ.get("CASTLINK_MODELS") or None
        if folder is not None and not Path(folder).is_dir():
            raise InputError(folder, "there is no such folder of models")
        return cls(None if folder is None else Path(folder), download)

    def file(self, model: ModelFile) -> Path | None:
        if self.folder and (self.folder / model.filename).is_file():
            return verified(self.folder / model.filename, model.sha256)
        return self._from_hub(model)

    def directory(self, model: ModelFolder) -> Path | None:
        if self.folder and (root := self.folder / model.name).is_dir():
            for filename, sha256 in model.files.items():
                verified(root / filename, sha256)
            return root
        for filename, sha256 in model.files.items():
            if not (path := self._from_hub(ModelFile(model.repository, filename, sha256))):
                return None
            root = path.parents[filename.count("/")]
        return root

    def can_download(self, model: ModelFile) -> bool:
        """Whether the hub gives a file now. It is asked once."""
        return model not in self.missed and self._from_hub(model) is not None

    def _from_hub(self, model: ModelFile) -> Path | None:
        """A damaged copy in the hub's cache is fetched again."""
        import huggingface_hub as hub

        found = hub.try_to_load_from_cache(model.repository, model.filename)
        cached = Path(found) if isinstance(found, str) else None
        if cached and _is_whole(cached, model.sha256):
            return cached
        if self.download and model not in self.missed:
            try:
                path = hub.hf_hub_download(model.repository, model.filename, token=False, force_download=bool(cached))
            except Exception as error:  # The client lets the errors of its HTTP library through, which vary by version.
                log.debug("%s/%s did not download: %s", model.repository, model.filename, error)
            else:
                return verified(Path(path), model.sha256)
        if self.download:
            self.missed.add(model)
        return None


def verified(path: Path, sha256: str | None) -> Path:
    if not path.is_file():
        raise InputError(path, "this file of the model is missing")
    if not _is_whole(path, sha256):
        raise InputError(path, "this model file is damaged or another version; delete it and run again")
    return path


def _is_whole(path: Path, sha256: str | None) -> bool:
    with path.open("rb") as file:
        return sha256 is None or hashlib.file_digest(file, "sha256").hexdigest() == sha256
