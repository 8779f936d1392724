"""A result as tables: plain rows for pandas, and CSV for spreadsheets."""

import csv
import io
from collections.abc import Iterable, Sequence
from typing import Any

from castlink.appearances import presences
from castlink.errors import CastlinkError
from castlink.export.choices import TableKind
from castlink.result import Result

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
DIGITS = 3


def table(result: Result, kind: TableKind = "appearances") -> list[dict[str, Any]]:
    """Rows that `pandas.DataFrame` takes. Times are in seconds, and an unknown name is None."""
    columns, rows = _table(result, kind)
    return [dict(zip(columns, row, strict=True)) for row in rows]


def csv_table(result: Result, kind: TableKind) -> bytes:
    return to_csv(*_table(result, kind))


def to_csv(columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> bytes:
    buffer = io.StringIO()
    csv.writer(buffer).writerows([columns, *(map(_cell, row) for row in rows)])
    text = buffer.getvalue()
    # Excel reads UTF-8 only after a byte-order mark, which other readers trip on, so it is there only when needed.
    return text.encode("ascii" if text.isascii() else "utf-8-sig")


def _cell(value: Any) -> Any:
    if isinstance(value, float):
        return round(value, DIGITS)
    if isinstance(value, str) and (value.startswith(FORMULA_STARTS) or value.lstrip().startswith(FORMULA_STARTS)):
        return "'" + value
    return value


def _table(result: Result, kind: TableKind) -> tuple[list[str], list[tuple[Any, ...]]]:
    match kind:
        case "appearances" if any(track.picture for track in result.tracks):
            return ["name", "picture", "x", "y", "width", "height", "confidence", "track", "stranger"], [
                (face.name, face.picture, *face.boxes[0], face.confidence, face.id, face.stranger)
                for face in result.tracks
            ]
        case "appearances":
            return ["name", "start", "end", "duration", "confidence", "track", "stranger"], [
                (one.name, one.start, one.end, one.end - one.start, one.confidence, one.id, one.stranger)
                for one in result.tracks
            ]
        case "lines":
            return ["speaker", "start", "end", "text", "confidence"], [
                (line.speaker, line.start, line.end, line.text, line.confidence) for line in result.lines
            ]
        case "people":
            return ["name", "screen_time", "speaking_time", "tracks", "lines", "mentions", "stranger"], [
                (one.name, one.screen_time, one.speaking_time, len(one.tracks), one.lines, one.mentions, one.stranger)
                for one in presences(result)
            ]
        case "mentions":
            return ["name", "begin", "end", "text", "kind", "confidence", "track"], [
                (one.name, *one.span, one.text, one.kind, one.confidence, one.track) for one in result.mentions
            ]
    raise CastlinkError(f"there is no table {kind!r}; choose from appearances, lines, people and mentions")
