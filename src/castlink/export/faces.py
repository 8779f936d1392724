"""A face data set: a folder of JPEGs for each name, and a table of where each came from."""

import re
from collections import deque
from collections.abc import Iterator, Sequence
from pathlib import Path

import cv2
import numpy as np

from castlink.appearances import merge
from castlink.errors import InputError
from castlink.export.tables import to_csv
from castlink.export.text import distinct_spellings, one_line
from castlink.files import check_file, replacing
from castlink.progress import progress_bar
from castlink.result import RESULT_FILE, NamedTrack, Result
from castlink.span import Span
from castlink.video import frames
from castlink.video.picture import Image, cut_out

SECONDS_PER_FACE = 1.0  # nearer frames add little but copies
CROP = 1.5  # a crop's side over its box's longer one, which takes in hair and chin
WORTH_SEEKING = 5.0  # seconds; a shorter stretch is quicker to decode through
ROUNDING = 0.002  # a result's times are rounded, so the frame that one means may lie just before it
LONGEST_NAME = 60  # characters, which fit a file name's 255 bytes
FORBIDDEN = re.compile(r'[<>:"/\\|?*]|^[.=+@-]|\.$')
RESERVED = re.compile(r"(con|prn|aux|nul|com\d|lpt\d|metadata)(\..*)?", re.IGNORECASE)  # by Windows, and for the table

Face = tuple[NamedTrack, float | None, bytes]  # with its time, where that is known, and its JPEG


def write_faces(result: Result, folder: Path, path: Path) -> None:
    if path.exists() and not (path.is_dir() and not any(path.iterdir())):
        raise InputError(path, "a face data set needs a new or empty folder")
    if path.exists() and (path.samefile(Path.cwd()) or path.is_mount()):
        raise InputError(path, "the data set would take this folder's place; name a new folder within it")
    tracks = [track for track in result.tracks if track.name]
    video = (folder / result.sources.video).resolve() if result.sources.video else None
    from_video = video and video.is_file() and not any(track.picture for track in tracks)
    faces = _cut_from_video(video, tracks) if video and from_video else _portraits(folder, tracks)
    folders = distinct_spellings((str(track.name) for track in tracks), _folder_name)

    with replacing(path.resolve()) as scratch:
        rows = []
        for number, (track, time, jpeg) in enumerate(faces):
            file = Path(folders[str(track.name)], f"{number:06}.jpg")
            (scratch / file.parent).mkdir(parents=True, exist_ok=True)
            (scratch / file).write_bytes(jpeg)
            rows.append((file.as_posix(), track.name, track.confidence, track.id, time))
        if not rows:
            raise InputError(folder / RESULT_FILE, "there are no pictures of named faces to export")
        (scratch / "metadata.csv").write_bytes(to_csv(["file_name", "name", "confidence", "track", "time"], rows))
        if path.exists():
            path.resolve().rmdir()  # Windows renames nothing onto a folder, even an empty one.


def _folder_name(name: str) -> str:
    """A name that is one ordinary folder on Linux, macOS and Windows alike."""
    spelling = FORBIDDEN.sub("_", one_line(name)[:LONGEST_NAME].strip())
    return f"_{spelling}" if not spelling or RESERVED.fullmatch(spelling) else spelling


def _portraits(folder: Path, tracks: Sequence[NamedTrack]) -> Iterator[Face]:
    for track in tracks:
        if track.portrait:
            yield track, None, check_file(folder / track.portrait).read_bytes()


def _cut_from_video(video: Path, tracks: Sequence[NamedTrack]) -> Iterator[Face]:
    samples = ((track.times[sample], track.boxes[sample], track) for track in tracks for sample in _samples(track))
    wanted = deque(sorted(samples, key=lambda sample: sample[0]))
    windows = merge((Span(max(time - ROUNDING, 0.0), time + SECONDS_PER_FACE) for time, *_ in wanted), WORTH_SEEKING)
    with progress_bar("Cutting out faces", len(wanted)) as bar:
        for window in windows:
            for frame in frames(video, window):
                while wanted and wanted[0][0] - ROUNDING <= frame.time:
                    time, box, track = wanted.popleft()
                    bar.update()
                    if time >= window.start:  # or else its own window had no frames
                        yield track, time, _crop(frame.rgb, box)


def _samples(track: NamedTrack) -> list[int]:
    """Samples spread evenly along a track, away from its ends, where the face is coming or going."""
    count = min(max(round((track.end - track.start) / SECONDS_PER_FACE), 1), len(track.times))
    return [int((part + 0.5) * len(track.times) / count) for part in range(count)]


def _crop(image: Image, box: tuple[float, float, float, float]) -> bytes:
    x, y, width, height = np.multiply(box, image.shape[1::-1] * 2)
    side = max(round(CROP * max(width, height)), 1)
    face = cut_out(image, np.array([x + (width - side) / 2, y + (height - side) / 2, side, side]), (side, side))
    return cv2.imencode(".jpg", cv2.cvtColor(face, cv2.COLOR_RGB2BGR))[1].tobytes()
