"""Reading face tracks from another tracker: JSON Lines, gzipped or not."""

import gzip
import io
import json
import zlib
from pathlib import Path

import msgspec
import numpy as np

from castlink.errors import InputError
from castlink.files import MEGABYTE, StrPath, check_file, decode
from castlink.footage import Footage, Track

SIZE_LIMIT = 1000 * MEGABYTE  # unpacked; a feature film at every frame takes about 20 MB
EMBEDDING_LIMIT = 8192
GZIP_SIGNATURE = b"\x1f\x8b"


class _Record(msgspec.Struct):
    id: int | str
    times: list[float]
    boxes: list[tuple[float, float, float, float]]
    embedding: list[float]
    mouth: list[float | None] | None = None
    group: int | str | None = None


def read_tracks(path: StrPath) -> Footage:
    path = check_file(path, SIZE_LIMIT)
    tracks: dict[int | str, Track] = {}
    groups: dict[int | str, int] = {}
    size = None
    for number, line in enumerate(io.StringIO(decode(_unpack(path), path), newline=None), start=1):
        if not line.strip():
            continue
        try:
            record = _parse(line)
            size = size or len(record.embedding)
            if len(record.embedding) != size:
                raise ValueError(f"this embedding has {len(record.embedding)} numbers, but the first has {size}")
            if record.id in tracks:
                raise ValueError(f"the id {record.id!r} is used twice")
            group = None if record.group is None else groups.setdefault(record.group, len(groups))
            tracks[record.id] = _track(record, group)
        except ValueError as error:
            raise InputError(path, str(error), number) from error
    return Footage(tuple(sorted(tracks.values(), key=lambda track: track.times[0])))


def _unpack(path: Path) -> bytes:
    with path.open("rb") as file:
        packed = file.read(2) == GZIP_SIGNATURE
    try:
        with (gzip.open if packed else open)(path, "rb") as file:
            data = file.read(SIZE_LIMIT + 1)
    except (EOFError, gzip.BadGzipFile, zlib.error) as error:
        raise InputError(path, "the gzip file is cut short or damaged") from error
    if len(data) > SIZE_LIMIT:
        raise InputError(path, f"the file unpacks to over the limit of {SIZE_LIMIT // MEGABYTE} MB")
    return data


def _parse(line: str) -> _Record:
    try:
        # json reads the NaN that Python's own trackers write, and pandas writes the id 1 as 1.0.
        return msgspec.convert(json.loads(line), _Record, strict=False)
    except msgspec.ValidationError as error:
        raise ValueError(f"this is not a track: {error}") from error
    except (json.JSONDecodeError, RecursionError) as error:
        raise ValueError("expected a whole track as one line of JSON") from error


def _track(record: _Record, group: int | None) -> Track:
    times, boxes = np.array(record.times), np.array(record.boxes)
    if not times.size:
        raise ValueError("the track has no times")
    for field, values in (("boxes", record.boxes), ("mouth values", record.mouth)):
        if values is not None and len(values) != len(times):
            raise ValueError(f"the track has {len(times)} times but {len(values)} {field}")
    if not 0 < len(record.embedding) <= EMBEDDING_LIMIT:
        raise ValueError(f"an embedding needs from 1 to {EMBEDDING_LIMIT} numbers")
    for field, numbers in (("embedding", record.embedding), ("times", times), ("boxes", boxes)):
        if not np.abs(numbers).max() <= np.finfo(np.float32).max:
            raise ValueError(f"there is NaN or an infinite number in the {field}")
    # A face may reach a little past the frame's edge, but not by a whole frame.
    if np.abs(boxes).max() > 2 or boxes[:, 2:].min() < 0:
        raise ValueError("boxes must be [x, y, width, height] in fractions of the frame, not pixels")
    order = np.argsort(times, kind="stable")
    mouth = None if record.mouth is None else np.array(record.mouth, dtype=np.float64)[order]
    return Track(record.id, times[order], boxes[order], np.array(record.embedding, dtype=np.float32), mouth, group)
