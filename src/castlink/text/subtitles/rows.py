"""SubStation Alpha, MicroDVD and MPL2: a cue to a line. pysubs2 reads each line alone, so damage has a number."""

import logging
import re
import warnings
from collections.abc import Iterator
from typing import TYPE_CHECKING

from castlink.dialogue import Cue
from castlink.text.subtitles.markup import plain
from castlink.text.subtitles.source import OPEN_END, Numbered, Source

if TYPE_CHECKING:
    from pysubs2 import SSAEvent

log = logging.getLogger(__name__)

FILM_RATE = 24000 / 1001

_RATE_CUE = re.compile(r"\s*\{[01]\}\{[01]\} *([1-9]\d{0,2}(?:[.,]\d+)?) *$", re.M)
_OPEN_ENDED = re.compile(r"^([{\[]\d+[}\]])(?:\{\}|\[\])")
_ITALIC_MARK = re.compile(r"^/", re.M)
_DRAWING = re.compile(r"\{[^{}]*\\p[1-9]")


def read_substation(source: Source) -> Iterator[Numbered]:
    for number, row in enumerate(source.text.split("\n"), 1):
        if row.lstrip().startswith("Dialogue"):
            if row.count(",") < 9 or (event := _parse(f"[Events]\n{row}", "ass")) is None:
                source.skip(number, "its fields cannot be read")
            else:
                yield (
                    number,
                    Cue(event.start / 1000, event.end / 1000, event_text(event.text), event.name.strip() or None),
                )


def event_text(text: str) -> str:
    """What a SubStation event says. Braces hold styling or comments, and a drawing says nothing."""
    return "" if _DRAWING.search(text) else plain(re.sub(r"\{[^{}]*\}", "", text))


def read_microdvd(source: Source) -> Iterator[Numbered]:
    """The file's own frame rate comes first: it is the one that its frames were counted in."""
    stated = _RATE_CUE.match(source.text)
    rate = float(stated[1].replace(",", ".")) if stated else source.frame_rate
    if rate is None:
        log.warning("%s: the file counts frames and gives no frame rate; %.3f is assumed", source.path, FILM_RATE)
    rate_line = stated[0].count("\n") + 1 if stated else None
    yield from (cue for cue in _read_rows(source, "microdvd", rate or FILM_RATE) if cue[0] != rate_line)


def read_mpl2(source: Source) -> Iterator[Numbered]:
    return _read_rows(source, "mpl2")


def _read_rows(source: Source, form: str, rate: float | None = None) -> Iterator[Numbered]:
    for number, row in enumerate(source.text.split("\n"), 1):
        row, is_open = _OPEN_ENDED.subn(r"\1\1", row.strip(" \t\x1a"))
        if not row or row.startswith("{DEFAULT}"):
            continue
        if (event := _parse(row + " ", form, rate)) is None:
            source.skip(number)
        else:
            start, end = event.start / 1000, event.end / 1000 + is_open * OPEN_END
            yield number, Cue(start, end, _ITALIC_MARK.sub("", plain(event.text)))


def _parse(row: str, form: str, rate: float | None = None) -> "SSAEvent | None":
    from pysubs2 import SSAFile

    try:
        with warnings.catch_warnings(action="ignore"):  # about margins and layers, which we do not use
            events = SSAFile.from_string(row, form, fps=rate).events
    except (ValueError, OverflowError):
        return None
    return events[0] if events else None
