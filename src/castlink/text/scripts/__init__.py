"""Screenplays, transcripts and plays, in whatever format, as typed elements with their cast."""

from castlink.cast import Cast
from castlink.files import StrPath
from castlink.script import Script
from castlink.text.cast import read_cast
from castlink.text.scripts.assemble import assemble
from castlink.text.scripts.formats import read_document
from castlink.text.scripts.lines import split_lines
from castlink.text.scripts.screenplay import cut_screenplay
from castlink.text.scripts.transcript import LABEL, cut_transcript

__all__ = ["read_script"]


def read_script(path: StrPath, cast: StrPath | Cast | None = None) -> Script:
    listed = cast if cast is None or isinstance(cast, Cast) else read_cast(cast)
    document = read_document(path)
    lines = split_lines(document.masked)
    if sum(bool(LABEL.match(line.text)) for line in lines) > len(lines) / 5:
        return assemble(document, cut_transcript(lines), "transcript", listed)
    return assemble(document, cut_screenplay(lines), "screenplay", listed)
