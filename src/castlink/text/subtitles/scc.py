"""Scenarist's SCC: the byte pairs of CEA-608 captions, which ttconv decodes."""

import logging
import re
from collections.abc import Iterator

from ttconv import model
from ttconv.scc.reader import to_model

from castlink.dialogue import Cue
from castlink.errors import InputError
from castlink.files import StrPath
from castlink.text.subtitles.markup import tidy
from castlink.text.subtitles.source import OPEN_END, Numbered, Source

_ROW = re.compile(r"(\d\d:[0-5]\d:[0-5]\d[:;.,][0-2]\d)\s+((?:[0-9a-fA-F]{4}\b\s*)+)")

logging.getLogger("ttconv").setLevel(logging.CRITICAL)  # It warns about layout, which we do not use.


def read_scc(source: Source) -> list[Numbered]:
    rows = []
    for number, row in enumerate(source.text.split("\n"), 1):
        if found := _ROW.fullmatch(row.strip()):
            rows.append(f"{found[1]}\t{' '.join(found[2].split())}")
        elif row.strip() and "Scenarist_SCC" not in row:
            source.skip(number, "it is not a time code and pairs of bytes")
    zero = _programme_start(rows[0]) if rows else 0.0
    return [(1, cue) for cue in decode_rows(rows, source.path, zero)]


def decode_rows(rows: list[str], path: StrPath, zero: float = 0.0) -> Iterator[Cue]:
    """The captions that rows of a time code and byte pairs put on screen, counted from `zero` seconds."""
    try:
        body = to_model("\n".join(rows)).get_body()
    except (ValueError, RuntimeError, LookupError, AttributeError, TypeError) as error:
        raise InputError(path, "its caption codes are damaged or out of order") from error
    for paragraph in body.dfs_iterator():
        if isinstance(paragraph, model.P):
            start = float(paragraph.get_begin() or 0) - zero
            end = paragraph.get_end()
            text = "".join(map(_text, paragraph.dfs_iterator()))
            yield Cue(start, start + OPEN_END if end is None else max(start, float(end) - zero), tidy(text))


def _programme_start(first_row: str) -> float:
    """Broadcast masters begin at a whole hour, 01:00:00 or 10:00:00, and their captions up to two minutes sooner."""
    hour = int(first_row[:2]) + (int(first_row[3:5]) >= 58)
    drops_frames = first_row[8] != ":"  # If none are dropped, an hour of time code lasts a thousandth longer.
    return hour * 3600 * (1 if drops_frames else 1.001)


def _text(element: model.ContentElement) -> str:
    return element.get_text() if isinstance(element, model.Text) else "\n" * isinstance(element, model.Br)
