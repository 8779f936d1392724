"""A series' result, field for field as `series.json` stores it: who appears where, and with whom."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

from castlink.appearances import Presence, merge, presences
from castlink.files import StrPath
from castlink.result import SERIES_FILE, Result
from castlink.series.pairing import EpisodeFiles
from castlink.span import Span
from castlink.stored import read_stored, write_stored

FORMAT = 1


@dataclass(frozen=True, slots=True)
class Part:
    """One person in one episode."""

    name: str
    shared: bool  # whether the name means one person in all episodes, which "Guard" does not
    screen_time: float
    speaking_time: float
    tracks: int
    lines: int
    first: float  # when they are first seen or heard
    portrait: str | None  # relative to the episode's folder

    @property
    def seconds(self) -> float:
        """Screen time, or speaking time for somebody who is only heard."""
        return self.screen_time or self.speaking_time


@dataclass(frozen=True, slots=True)
class Summary:
    parts: tuple[Part, ...] = ()
    together: tuple[tuple[str, str, float], ...] = ()  # the seconds for which two people share the screen
    tracks: int = 0
    notes: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class SeriesEpisode:
    name: str  # of its result's folder
    files: EpisodeFiles
    error: str | None = None  # why it has no result
    summary: Summary = Summary()


@dataclass(frozen=True, slots=True, kw_only=True)
class Series:
    format: int = FORMAT
    title: str = ""
    episodes: tuple[SeriesEpisode, ...] = ()

    @property
    def failures(self) -> dict[str, str]:
        return {episode.name: episode.error for episode in self.episodes if episode.error}

    def save(self, folder: StrPath) -> None:
        write_stored(Path(folder) / SERIES_FILE, self)


def load_series(folder: StrPath) -> Series:
    return read_stored(Path(folder) / SERIES_FILE, Series, FORMAT, "series")


def summarise(result: Result, shared: Collection[str]) -> Summary:
    people = [person for person in presences(result) if person.name and (person.tracks or person.lines)]
    pairs = (
        (one.label, other.label, round(_shared_seconds(one.on_screen, other.on_screen), 2))
        for one, other in combinations(people, 2)
    )
    parts = tuple(_part(person, person.label in shared) for person in people)
    return Summary(parts, tuple(pair for pair in pairs if pair[2]), len(result.tracks), result.notes)


def _part(person: Presence, shared: bool) -> Part:
    times = round(person.screen_time, 2), round(person.speaking_time, 2)
    first = min(span.start for span in (*person.on_screen, *person.speaking))
    face = person.best_face
    return Part(person.label, shared, *times, len(person.tracks), person.lines, first, face.portrait if face else None)


def _shared_seconds(one: Sequence[Span], other: Sequence[Span]) -> float:
    """What the two have, less what their union has."""
    return sum(span.duration for span in (*one, *other)) - sum(span.duration for span in merge([*one, *other]))
