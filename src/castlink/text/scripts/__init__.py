"""Screenplays, transcripts and plays, in whatever format, as typed elements with their cast.

A reader in `formats` gives the lines with their layout. Unless its markup has typed them, `transcript` or `screenplay`
does. `assemble` then counts the scenes and names the speakers.
"""

from dataclasses import replace

from castlink.cast import Cast
from castlink.files import StrPath
from castlink.script import Script
from castlink.text.cast import read_cast
from castlink.text.scripts.assemble import assemble
from castlink.text.scripts.formats import read_document
from castlink.text.scripts.lines import Document, split_lines
from castlink.text.scripts.matter import drop_matter
from castlink.text.scripts.refusals import refuse_prose
from castlink.text.scripts.screenplay import cut_screenplay
from castlink.text.scripts.transcript import cut_transcript, find_labels

__all__ = ["read_script"]


def read_script(path: StrPath, cast: StrPath | Cast | None = None) -> Script:
    """Read a script. The format is recognised by content.

    `cast`, a cast list or its path, overrides names, aliases and genders. Speakers that it leaves out stay.
    Raises InputError for a file that is not a script.
    """
    listed = cast if cast is None or isinstance(cast, Cast) else read_cast(cast)
    document = read_document(path)
    script = assemble(document if document.pieces else _typed_by_look(document), listed)
    refuse_prose(script, path)
    return script


def _typed_by_look(document: Document) -> Document:
    lines = split_lines(document.masked)
    labels = find_labels(lines)
    typed = cut_transcript(document, lines, labels) if labels else cut_screenplay(document)
    return replace(typed, pieces=drop_matter(typed.masked, typed.pieces))
