"""A result's `poses.json`: the body under each face track."""

from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from castlink.actions.sightings import footage_stamp
from castlink.errors import InputError
from castlink.files import StrPath
from castlink.pose.body import JOINTS, N_JOINTS
from castlink.result import POSES_FILE, NamedTrack, Result, load
from castlink.stored import read_stored, write_stored

FORMAT = 1


@dataclass(frozen=True, slots=True, kw_only=True)
class PoseTrack:
    id: int | str  # the face track's
    name: str | None
    face: tuple[float, float]  # when that track starts and ends
    times: list[float]
    joints: list[list[tuple[float, float]]]  # at each time, JOINTS in fractions of the displayed frame
    visible: list[list[float]]  # the chance that each shows
    pans: list[tuple[float, float]]  # how fast the whole picture slides, in its fractions a second

    def is_whole(self) -> bool:
        counts = {len(self.times), len(self.joints), len(self.visible), len(self.pans)}
        is_rising = bool((np.diff(self.times) > 0).all())
        return len(counts) == 1 and is_rising and all(len(row) == N_JOINTS for row in self.joints + self.visible)


@dataclass(frozen=True, slots=True, kw_only=True)
class Poses:
    format: int = FORMAT
    footage: int  # see `footage_stamp`
    parser: str  # see `Parser.name`
    joints: tuple[str, ...] = JOINTS
    tracks: tuple[PoseTrack, ...]

    def save(self, folder: Path) -> None:
        write_stored(folder / POSES_FILE, self)


def read_poses(folder: StrPath) -> list[PoseTrack]:
    """The poses of a result's tracks, under the names that they have now."""
    result = load(folder)
    if not (poses := stored_poses(Path(folder), result)):
        raise InputError(folder, 'this result has no poses yet; run "castlink pose tracks" on it')
    return list(poses.tracks)


def stored_poses(folder: Path, result: Result) -> Poses | None:
    """As far as they still fit the result, which may have been corrected or made anew."""
    if not (path := folder / POSES_FILE).exists():
        return None
    poses = read_stored(path, Poses, FORMAT, "file of poses")
    if not all(track.is_whole() for track in poses.tracks):
        raise InputError(path, "the lists of a track do not fit one another; delete this file and run again")
    if poses.footage != footage_stamp(result):
        return None
    faces: dict[object, NamedTrack] = {(face.id, (face.start, face.end)): face for face in result.tracks}
    named = (replace(one, name=faces[key].name) for one in poses.tracks if (key := (one.id, one.face)) in faces)
    return replace(poses, tracks=tuple(named))
