"""What every format's reader is given."""

import logging
from dataclasses import dataclass, field

from castlink.dialogue import Cue
from castlink.errors import InputError
from castlink.files import StrPath

log = logging.getLogger(__name__)

PICTURES = (
    "these subtitles are pictures, not text. Turn them into SRT with an OCR tool such as Subtitle Edit, "
    "or find text subtitles"
)
OPEN_END = 3.0  # seconds on screen for a cue whose end is missing
DAMAGE_LIMIT = 2_000
MOST_REPORTED = 10  # damaged cues that get a warning each; the rest share one


@dataclass(slots=True)
class Source:
    """A subtitle file's text, the caller's choices, and a list of the damage found in it."""

    path: StrPath
    text: str  # with "\n" for every line end
    frame_rate: float | None = None
    language: str | None = None
    damage: list[tuple[int, str]] = field(default_factory=list)  # line number and cause

    def skip(self, line: int, cause: str = "its times cannot be read") -> None:
        if len(self.damage) >= DAMAGE_LIMIT:
            raise InputError(self.path, f"more than {DAMAGE_LIMIT:,} cues are damaged, from here on", self.damage[0][0])
        self.damage.append((line, f"a cue is left out: {cause}"))

    def report(self) -> None:
        self.damage.sort()
        for line, cause in self.damage[:MOST_REPORTED]:
            log.warning("%s, line %d: %s", self.path, line, cause)
        if rest := self.damage[MOST_REPORTED:]:
            log.warning("%s: more damaged cues, at lines %s", self.path, ", ".join(str(line) for line, _ in rest))


# A cue with the number of the line where it begins.
Numbered = tuple[int, Cue]
