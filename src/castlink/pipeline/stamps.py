"""Telling, without loading anything heavy, that a step has been done already and that its files are as it left them."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

from castlink.corrections import CORRECTIONS_FILE
from castlink.extras import EXTRAS
from castlink.models import ModelFile, Models
from castlink.pipeline.cache import code_digest, digest, fingerprint, read_entry, write_entry
from castlink.pipeline.folder import CACHE_FOLDER, MATERIAL_FILE, PORTRAITS_FOLDER, relative_to
from castlink.pipeline.request import Job
from castlink.result import ACTIONS_FILE, PAGE_FILE, RESULT_FILE

T = TypeVar("T")

PUBLISHED = (RESULT_FILE, PAGE_FILE, ACTIONS_FILE, PORTRAITS_FOLDER, MATERIAL_FILE)


@dataclass(frozen=True)
class Stamp(Generic[T]):
    """A step's receipt: the `key` of all that it read, the state of the files that it wrote, and a small value."""

    out: Path
    step: str
    key: str
    written: tuple[str | Path, ...]
    kind: type[T]

    def recall(self, models: Models) -> T | None:
        """The value, if the step need not be done again. It must be if a model that it lacked can now be had."""
        stored = read_entry(self._path, tuple[str, self.kind, list[ModelFile]])  # type: ignore[name-defined]
        if stored is None or stored[0] != self._state:
            return None
        return None if any(map(models.can_download, stored[2])) else stored[1]

    def save(self, value: T, missed: Iterable[ModelFile] = ()) -> T:
        write_entry(self._path, (self._state, value, list(missed)))
        return value

    @property
    def _path(self) -> Path:
        return self.out / CACHE_FOLDER / f"{self.step}.stamp"

    @property
    def _state(self) -> str:
        return digest((self.key, [_status(self.out / name) for name in self.written]))


def job_key(job: Job) -> str:
    """Changes with the job's files and settings, the models and extras at hand, and castlink itself."""
    files = [(relative_to(job.out, path), fingerprint(path)) for path in job.files]
    pictures = [(relative_to(job.out, path), _status(path)) for path in job.pictures]
    folder = job.models.folder
    models = [(path.name, _status(path)) for path in sorted(folder.iterdir())] if folder else []
    extras = [extra.installed for extra in EXTRAS]
    return digest((files, pictures, list(map(bool, job.sources)), job.settings, models, extras, code_digest()))


def corrections_key(out: Path) -> str:
    path = out / CORRECTIONS_FILE
    return digest(path.read_bytes() if path.exists() else None)


def _status(path: Path) -> tuple[int, int] | None:
    return (path.stat().st_size, path.stat().st_mtime_ns) if path.exists() else None
