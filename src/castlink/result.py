"""The result of naming, field for field as `names.json` stores it."""

from dataclasses import dataclass, field
from pathlib import Path

from castlink.cast import Person
from castlink.dialogue import Line, Scene
from castlink.errors import InputError
from castlink.files import StrPath
from castlink.footage import Media, Shot
from castlink.script import ElementType, MentionKind
from castlink.span import Span
from castlink.stored import read_stored, write_stored

FORMAT = 1
RESULT_FILE = "names.json"
PAGE_FILE = "index.html"
ACTIONS_FILE = "actions.sqlite"
POSES_FILE = "poses.json"
SERIES_FILE = "series.json"  # in a folder that holds a result for each episode


@dataclass(frozen=True, slots=True)
class Reason:
    """How far one kind of evidence speaks for a track's name (above zero) or against it."""

    cue: str
    weight: float


@dataclass(frozen=True, slots=True)
class NamedTrack:
    id: int | str
    name: str | None  # None is "unknown"
    confidence: float
    times: list[float]
    boxes: list[tuple[float, float, float, float]]
    stranger: str | None = None  # "Unknown 1": unnamed tracks of one face share it
    portrait: str | None = None  # a JPEG, relative to the result's folder
    picture: str | None = None  # for a face in a still picture: that picture, relative to the result's folder
    evidence: tuple[Reason, ...] = ()

    @property
    def start(self) -> float:
        return self.times[0]

    @property
    def end(self) -> float:
        return self.times[-1]


@dataclass(frozen=True, slots=True)
class NamedMention:
    span: tuple[int, int]
    text: str
    kind: MentionKind
    name: str | None
    confidence: float
    track: int | str | None = None  # the id of the track that shows it


@dataclass(frozen=True, slots=True)
class Passage:
    """An element of the script, with its window of time if the video holds it."""

    type: ElementType
    span: tuple[int, int]
    speaker: str | None = None
    start: float | None = None
    end: float | None = None


@dataclass(frozen=True, slots=True)
class TimedScript:
    text: str  # what every span counts in
    passages: tuple[Passage, ...]
    matched: float  # the share of the subtitles' words that were found in it


@dataclass(frozen=True, slots=True)
class Ambiguity:
    """An edge of the ambiguity network: the share of `name`'s tracks for which the text offers `other` too."""

    name: str
    other: str
    share: float


@dataclass(frozen=True, slots=True)
class Sources:
    """The files that a result was made from: in `names.json`, relative to its folder."""

    video: str | None = None
    tracks: str | None = None
    script: str | None = None
    subtitles: str | None = None
    cast: str | None = None
    gallery: str | None = None
    captions: str | None = None


@dataclass(frozen=True, slots=True, kw_only=True)
class Result:
    format: int = FORMAT
    title: str = ""
    cast: tuple[Person, ...] = ()
    scenes: tuple[Scene, ...] = ()
    shots: tuple[Shot, ...] = ()
    tracks: tuple[NamedTrack, ...] = ()
    lines: tuple[Line, ...] = ()
    mentions: tuple[NamedMention, ...] = ()
    ambiguity: tuple[Ambiguity, ...] = ()
    script: TimedScript | None = None
    sources: Sources = Sources()
    media: Media | None = None
    window: Span | None = None  # the part that was named, if that is not the whole
    method: str = ""
    models: dict[str, str] = field(default_factory=dict)
    notes: tuple[str, ...] = ()  # what the user should know of this run

    def save(self, folder: StrPath) -> None:
        write_stored(Path(folder) / RESULT_FILE, self)


def load(path: StrPath) -> Result:
    """Open a result, given its folder or its `names.json`."""
    if (Path(path) / SERIES_FILE).is_file():
        raise InputError(path, "this is a series; give the folder of one of its episodes, which lie within it")
    return read_stored(Path(path) / RESULT_FILE if Path(path).is_dir() else Path(path), Result, FORMAT, "result")
