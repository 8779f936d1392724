"""What the user asks for: a job's files and settings."""

import math
from dataclasses import dataclass, replace
from pathlib import Path

from castlink.errors import CastlinkError, InputError
from castlink.files import StrPath, check_file
from castlink.models import Models
from castlink.span import Span

PLAIN_STEMS = frozenset({"video", "audio", "tracks", "script", "subtitles"})  # the folder's name says more


@dataclass(frozen=True, slots=True, kw_only=True)
class Job:
    video: Path | None = None
    tracks: Path | None = None
    script: Path | None = None
    subtitles: Path | None = None
    cast: Path | None = None
    gallery: Path | None = None
    portraits: Path | None = None  # a folder
    pictures: tuple[Path, ...] = ()  # stills, whose captions are the script
    out: Path | None = None
    method: str = "mixture"
    models: Models
    window: Span | None = None
    subtitle_track: int | str | None = None
    audio_track: int | str | None = None
    sync: bool = True
    voices: bool = True
    in_series: bool = False  # then every speaker's voice is sampled, for the other episodes

    @property
    def sources(self) -> tuple[Path | None, ...]:
        """The files, in the order of a result's `Sources`."""
        return self.video, self.tracks, self.script, self.subtitles, self.cast, self.gallery

    @property
    def files(self) -> list[Path]:
        portraits = sorted(path for path in self.portraits.rglob("*") if path.is_file()) if self.portraits else []
        return [*filter(None, self.sources), *portraits]

    @property
    def settings(self) -> str:
        """All that can change the result, but for the files."""
        files = dict.fromkeys(("video", "tracks", "script", "subtitles", "cast", "gallery", "portraits", "out"))
        return repr(replace(self, models=Models(download=self.models.download), pictures=(), **files))  # type: ignore[arg-type]

    def check_files(self) -> None:
        """The quickest of the checks, which needs no reader."""
        for path in filter(None, self.sources):
            check_file(path)
        if self.portraits and not self.portraits.is_dir():
            raise InputError(self.portraits, "there is no such folder of portraits")


def window_between(start: float | None, end: float | None) -> Span | None:
    window = None if start is None and end is None else Span(start or 0.0, math.inf if end is None else end)
    if window and not 0 <= window.start < window.end:
        raise CastlinkError(
            f"the start ({window.start:g} s) must be zero or more, and before the end ({window.end:g} s)"
        )
    return window


def check_method(method: str) -> None:
    """Called after the other checks, since it loads the solvers."""
    from castlink.naming.methods import find_method

    find_method(method)


def optional_path(path: StrPath | None) -> Path | None:
    return None if path is None else Path(path)
