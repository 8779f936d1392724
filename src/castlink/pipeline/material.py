"""Everything that the stages before naming found, kept so that a correction can solve again without the inputs."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from castlink.cast import Cast
from castlink.dialogue import Dialogue
from castlink.errors import InputError
from castlink.footage import Footage, Media
from castlink.mentions import Mentions
from castlink.pipeline.cache import CACHE_FOLDER, read_entry, write_entry
from castlink.result import Sources
from castlink.script import Script

MATERIAL_FILE = Path(CACHE_FOLDER, "material.msgpack")


@dataclass(frozen=True, slots=True, eq=False, kw_only=True)
class Material:
    title: str = ""
    method: str = "mixture"
    sources: Sources = field(default_factory=Sources)
    media: Media | None = None
    footage: Footage = field(default_factory=Footage)
    script: Script | None = None
    dialogue: Dialogue = field(default_factory=lambda: Dialogue(Cast(), ()))
    mentions: Mentions | None = None
    voices: NDArray[np.float32] | None = None  # a row for each line; zeros where it was not listened to
    models: dict[str, str] = field(default_factory=dict)
    notes: tuple[str, ...] = ()

    @property
    def cast(self) -> Cast:
        """The script's people, those whom only its descriptions know, and those whom only the subtitles name."""
        people = self.mentions.cast if self.mentions else Cast()
        return Cast((*people, *(person for person in self.dialogue.cast if person.name not in people.columns)))

    def save(self, out: Path) -> None:
        write_entry(out / MATERIAL_FILE, self)

    @staticmethod
    def load(out: Path) -> "Material":
        if material := read_entry(out / MATERIAL_FILE, Material):
            return material
        cause = 'the cache of this result is missing or out of date; run "castlink name" again, which keeps corrections'
        raise InputError(out, cause)
