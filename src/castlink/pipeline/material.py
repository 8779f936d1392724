"""Everything that the stages before naming found, kept so that a correction can solve again without the inputs."""

from dataclasses import dataclass, field
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from castlink.cast import Cast
from castlink.dialogue import Dialogue, Scene
from castlink.errors import InputError
from castlink.footage import Footage, Media
from castlink.gallery import Gallery
from castlink.mentions import Mentions
from castlink.pipeline.cache import read_entry, write_entry
from castlink.pipeline.folder import MATERIAL_FILE
from castlink.result import Sources
from castlink.script import Script
from castlink.span import Span

FACE_JOB, WEAK_FACE_MODEL = "face recognition", "eigenfaces"


@dataclass(frozen=True, slots=True, eq=False, kw_only=True)
class Material:
    title: str = ""
    method: str = "mixture"
    sources: Sources = field(default_factory=Sources)
    media: Media | None = None
    window: Span | None = None
    scenes: tuple[Scene, ...] = ()  # as the editing shows them, for want of a script's
    footage: Footage = field(default_factory=Footage)
    script: Script | None = None
    dialogue: Dialogue = field(default_factory=lambda: Dialogue(Cast(), ()))
    mentions: Mentions | None = None
    voices: NDArray[np.float32] | None = None  # a row for each line; zeros where it was not listened to
    listed: tuple[str, ...] = ()  # the names of the user's cast list
    gallery: Gallery | None = None  # under this episode's own names
    renames: dict[str, str] = field(default_factory=dict)  # from those to the series' names
    models: dict[str, str] = field(default_factory=dict)
    notes: tuple[str, ...] = ()

    @property
    def cast(self) -> Cast:
        """The script's people, those whom only its descriptions know, and those whom only the subtitles name."""
        people = self.mentions.cast if self.mentions else Cast()
        return Cast((*people, *(person for person in self.dialogue.cast if person.name not in people.columns)))

    @property
    def face_model(self) -> str:
        return self.footage.models.get(FACE_JOB, "")

    @property
    def faces_travel(self) -> bool:
        """Whether its faces can be known in another video. Eigenfaces lean on light and clothes."""
        return self.face_model != WEAK_FACE_MODEL

    def save(self, out: Path) -> None:
        write_entry(out / MATERIAL_FILE, self)

    @staticmethod
    def load(out: Path) -> "Material":
        if material := read_entry(out / MATERIAL_FILE, Material):
            return material
        cause = 'the cache of this result is missing or out of date; run "castlink name" again, which keeps corrections'
        raise InputError(out, cause)
