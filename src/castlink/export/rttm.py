"""Who speaks when, as NIST's RTTM, which diarisation tools read."""

import re

from castlink.appearances import label
from castlink.export.text import distinct_spellings, one_line
from castlink.result import Result


def rttm(result: Result) -> str:
    recording = _field(result.title or "recording")
    speakers = distinct_spellings((label(line.speaker) for line in result.lines), _field)
    return "".join(
        f"SPEAKER {recording} 1 {line.start:.3f} {line.end - line.start:.3f} "
        f"<NA> <NA> {speakers[label(line.speaker)]} <NA> <NA>\n"
        for line in result.lines
    )


def _field(text: str) -> str:
    """Spaces part the fields, and readers built on CSV parsers take a double quote to join them."""
    return re.sub(r'[ "]', "_", one_line(text)) or "_"
