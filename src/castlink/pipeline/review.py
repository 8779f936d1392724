"""Correcting a result. Each correction is saved at once, and the model solves again around it."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import msgspec

from castlink.corrections import Correction, FalseFaces, NameFaces, Rename, read_corrections, write_corrections
from castlink.errors import CastlinkError
from castlink.files import StrPath
from castlink.naming.mixture import Memory
from castlink.naming.questions import rank_questions
from castlink.pipeline import anchors
from castlink.pipeline.folder import MATERIAL_FILE, writing_to
from castlink.pipeline.material import Material
from castlink.pipeline.output import publish
from castlink.pipeline.solving import solve_material
from castlink.result import Result, load

T = TypeVar("T")
TrackId = int | str

LONGEST_NAME = 200  # characters
WAIT = 5.0  # seconds, for another writer to finish


@dataclass(frozen=True, slots=True)
class Changes:
    """What has another name than before: tracks by id, lines and mentions by index."""

    tracks: tuple[TrackId, ...] = ()
    lines: tuple[int, ...] = ()
    mentions: tuple[int, ...] = ()


class Review:
    """A result's folder, open for corrections. Others' corrections to the same folder are never lost."""

    result: Result

    def __init__(self, folder: StrPath) -> None:
        self.folder = Path(folder)
        load(self.folder)  # refuses a folder that holds no result, before anything is written to it
        self._loaded: int | None = None
        with writing_to(self.folder, WAIT):
            self._solve(read_corrections(self.folder))

    @property
    def revision(self) -> str:
        """Changes whenever the corrections or the material do."""
        return hashlib.sha256(msgspec.json.encode((self._loaded, self.corrections))).hexdigest()[:16]

    @property
    def misfits(self) -> tuple[str, ...]:
        """The corrections that fit nothing in this result, in words. They are kept."""
        return self._solution.misfits

    def questions(self, limit: int = 20) -> list[TrackId]:
        """The tracks whose names are most worth checking, the most useful first."""
        episode = self._solution.episode
        return [episode.tracks[index].id for index in rank_questions(episode, self._solution.beliefs)[:limit]]

    def name_tracks(self, ids: Iterable[TrackId], name: str | None) -> Changes:
        """`None` says that they show nobody of the cast. A new name joins the cast."""
        return self._add(NameFaces(self._faces(ids), _clean(name)))

    def mark_false(self, ids: Iterable[TrackId]) -> Changes:
        """These tracks show no face, and leave the result."""
        return self._add(FalseFaces(self._faces(ids)))

    def name_line(self, index: int, name: str | None) -> Changes:
        return self._add(anchors.mark_line(_item(self.result.lines, index, "line"), _clean(name)))

    def name_mention(self, index: int, name: str | None) -> Changes:
        episode = self._solution.episode
        mention = _item(episode.mentions, index, "mention")
        return self._add(anchors.mark_mention(mention, episode.script.text if episode.script else "", _clean(name)))

    def rename(self, old: str, new: str) -> Changes:
        """Rename a person, or a stranger such as "Unknown 1". Onto a name that the cast has, it merges the two."""
        if not (name := _clean(new)):
            raise CastlinkError("the new name is empty")
        if old in self._solution.episode.cast.columns:
            return self._add(Rename(old, name))
        if ids := [track.id for track in self.result.tracks if track.stranger == old]:
            return self.name_tracks(ids, name)
        raise CastlinkError(f'there is nobody called "{old}"')

    def undo(self) -> Changes:
        """Take back the last correction, if there is one."""
        with writing_to(self.folder, WAIT):
            return self._save(read_corrections(self.folder)[:-1])

    def _faces(self, ids: Iterable[TrackId]) -> tuple:
        tracks = {track.id: track for track in self._solution.episode.tracks}
        ids = list(ids)
        if not ids:
            raise CastlinkError("no track was given")
        if missing := [id_ for id_ in ids if id_ not in tracks]:
            raise CastlinkError(f"there is no track {missing[0]!r}")
        return tuple(anchors.mark_face(tracks[id_]) for id_ in ids)

    def _add(self, correction: Correction) -> Changes:
        with writing_to(self.folder, WAIT):
            return self._save([*read_corrections(self.folder), correction])

    def _save(self, corrections: list[Correction]) -> Changes:
        write_corrections(self.folder, corrections)
        before = self.result
        self._solve(corrections)
        return _changes(before, self.result)

    def _solve(self, corrections: list[Correction]) -> None:
        path = self.folder / MATERIAL_FILE
        if not path.exists() or path.stat().st_mtime_ns != self._loaded:
            self._material, self._loaded = Material.load(self.folder), path.stat().st_mtime_ns
            self._memory = Memory()
        self.corrections = corrections
        self._solution = solve_material(self._material, corrections, self._memory)
        self.result = publish(self._solution, self.folder)


def _clean(name: str | None) -> str | None:
    name = " ".join((name or "").split())
    if len(name) > LONGEST_NAME:
        raise CastlinkError(f"a name has at most {LONGEST_NAME} characters")
    return name or None


def _item(items: tuple[T, ...], index: int, what: str) -> T:
    if not 0 <= index < len(items):
        raise CastlinkError(f"there is no {what} {index}")
    return items[index]


def _changes(before: Result, after: Result) -> Changes:
    old, new = ({(track.id, track.name) for track in result.tracks} for result in (before, after))
    lines = enumerate(zip(before.lines, after.lines, strict=False))
    mentions = enumerate(zip(before.mentions, after.mentions, strict=False))
    changed = {id_ for id_, _ in old ^ new}
    return Changes(
        tuple(id_ for id_ in dict.fromkeys(track.id for track in (*after.tracks, *before.tracks)) if id_ in changed),
        tuple(index for index, (was, now) in lines if was.speaker != now.speaker),
        tuple(index for index, (was, now) in mentions if was.name != now.name),
    )
