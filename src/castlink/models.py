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
        local = self.folder / model.filename if self.folder else None
        path = local if local and local.is_file() else self._from_hub(model.repository, model.filename)
        if path:
            _verify(path, model.sha256)
        return path

    def directory(self, model: ModelFolder) -> Path | None:
        root = self.folder / model.name if self.folder else None
        if not (root and root.is_dir()):
            for filename in model.files:
                if not (path := self._from_hub(model.repository, filename)):
                    return None
                root = path.parents[filename.count("/")]
        assert root is not None
        for filename, sha256 in model.files.items():
            _verify(root / filename, sha256)
        return root

    def can_download(self, model: ModelFile) -> bool:
        """Whether the hub gives a file now. It is asked once."""
        return model not in self.missed and self._from_hub(model.repository, model.filename) is not None

    def _from_hub(self, repository: str, filename: str) -> Path | None:
        import huggingface_hub as hub

        if isinstance(cached := hub.try_to_load_from_cache(repository, filename), str):
            return Path(cached)
        if not self.download:
            return None
        try:
            return Path(hub.hf_hub_download(repository, filename, token=False))
        except OSError as error:  # The hub's refusals and failed connections are all OSErrors.
            log.debug("%s/%s did not download: %s", repository, filename, error)
            self.missed.add(ModelFile(repository, filename))
            return None


def _verify(path: Path, sha256: str | None) -> None:
    if not path.is_file():
        raise InputError(path, "this file of the model is missing")
    if sha256:
        with path.open("rb") as file:
            if hashlib.file_digest(file, "sha256").hexdigest() != sha256:
                raise InputError(path, "this model file is damaged or another version; delete it and run again")
