"""Screenplays, transcripts and plays, in whatever format, as typed elements with their cast.

A reader in `formats` gives the lines with their layout. Unless its markup has typed them, `transcript` or `screenplay`
does. `assemble` then counts the scenes and names the speakers.
"""

import re
from dataclasses import replace

from castlink.cast import Cast
from castlink.files import StrPath
from castlink.script import Script
from castlink.text.cast import read_cast
from castlink.text.scripts.assemble import assemble
from castlink.text.scripts.formats import read_document
from castlink.text.scripts.lines import MASK, Document, split_lines
from castlink.text.scripts.margins import mask_leads, mask_margins
from castlink.text.scripts.matter import drop_matter
from castlink.text.scripts.places import with_places
from castlink.text.scripts.refusals import refuse_prose
from castlink.text.scripts.screenplay import cut_screenplay
from castlink.text.scripts.transcript import cut_transcript, find_labels

__all__ = ["read_script"]

_NARROW_BRACKETS = dict(zip("（）［］【】〔〕", "()[][][]", strict=True))
_WIDE_BRACKET = re.compile(f"[{''.join(_NARROW_BRACKETS)}]")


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
    narrow = _WIDE_BRACKET.sub(lambda bracket: _NARROW_BRACKETS[bracket[0]], document.masked)
    clear = mask_margins(narrow)
    bare = mask_leads(clear)
    lines = split_lines(bare)
    if labels := find_labels(lines):
        typed = cut_transcript(replace(document, masked=bare), lines, labels)
    else:
        typed = cut_screenplay(replace(document, masked=clear), lines if bare == clear else split_lines(clear))
    pieces, masked = with_places(typed.masked, drop_matter(typed.masked, typed.pieces)), typed.masked
    if narrow != document.masked:
        masked = "".join(now if now == MASK else written for now, written in zip(masked, document.masked, strict=True))
    return replace(typed, masked=masked, pieces=pieces)
