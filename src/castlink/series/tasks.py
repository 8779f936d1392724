"""An episode's job, with the stamps that show which of its steps are done."""

from dataclasses import dataclass
from pathlib import Path

from castlink.gallery import GALLERY_FILE
from castlink.pipeline.cache import digest
from castlink.pipeline.folder import CACHE_FOLDER
from castlink.pipeline.known.pooling import Roster
from castlink.pipeline.request import Job
from castlink.pipeline.stamps import PUBLISHED, Stamp
from castlink.series.record import Summary

ALONE_FILE = Path(CACHE_FOLDER, "alone.msgpack")  # its material, before it meets the other episodes
LEARNED_FILE = Path(CACHE_FOLDER, "learned.json")


@dataclass(frozen=True, slots=True)
class Task:
    job: Job
    job_key: str
    corrections_key: str
    gallery_key: str = ""

    @property
    def out(self) -> Path:
        assert self.job.out
        return self.job.out

    @property
    def gallery(self) -> Path:
        return self.out.parent / GALLERY_FILE

    @property
    def read(self) -> Stamp[bool]:
        return Stamp(self.out, "read", self.job_key, (ALONE_FILE,), bool)

    @property
    def studied(self) -> Stamp[Roster]:
        key = digest((self.job_key, self.corrections_key))
        return Stamp(self.out, "studied", key, (ALONE_FILE, LEARNED_FILE), Roster)

    @property
    def completed(self) -> Stamp[Summary]:
        key = digest((self.job_key, self.corrections_key, self.gallery_key))
        return Stamp(self.out, "completed", key, (ALONE_FILE, *PUBLISHED), Summary)
