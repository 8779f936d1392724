"""One module a file format. Each gives the script's lines with their layout, and their types if the markup has them."""

import re
from pathlib import Path

from castlink.files import StrPath, check_file, read_bytes, read_text
from castlink.tables import UNPRINTABLE
from castlink.text.scripts.formats import fountain, markdown, table
from castlink.text.scripts.formats.limits import MAX_FILE_BYTES, MAX_MARKUP_BYTES, check_length
from castlink.text.scripts.lines import Document, mask
from castlink.text.scripts.refusals import refuse_binary, refuse_subtitles

_HEAD = 4096
_TAG = re.compile(r"<(?:!doctype html|html|head|body|pre|div|p|br|table|h1)\b[^<>]*>", re.IGNORECASE)


def read_document(path: StrPath) -> Document:
    document = _read(check_file(path))
    check_length(document.text, path)
    return document


def _read(path: Path) -> Document:
    # Each branch imports its own reader, so that a text file does not pay for the libraries of the others.
    with path.open("rb") as file:
        head = file.read(_HEAD)
    refuse_binary(head, path)
    if b"%PDF-" in head[:1024]:
        from castlink.text.scripts.formats.pdf import read_pdf

        return read_pdf(read_bytes(path, MAX_FILE_BYTES), path)
    if head.startswith(b"PK\x03\x04"):
        from castlink.text.scripts.formats.word import read_word

        return read_word(check_file(path, MAX_FILE_BYTES))
    if head.lstrip(b"\xef\xbb\xbf \r\n").startswith(rb"{\rtf"):
        from castlink.text.scripts.formats.rtf import read_rtf

        return read_rtf(read_bytes(path, MAX_MARKUP_BYTES), path)
    return _read_text(read_text(path, MAX_MARKUP_BYTES), path)


def _read_text(text: str, path: Path) -> Document:
    head = text[:_HEAD].lstrip("\ufeff \t\r\n")
    refuse_subtitles(head, path)
    if head.startswith("<") and "<FinalDraft" in head:
        from castlink.text.scripts.formats.final_draft import read_final_draft

        return read_final_draft(text, path)
    if len(_TAG.findall(head)) >= (1 if head.startswith("<") else 3) or path.suffix.lower() in (".html", ".htm"):
        from castlink.text.scripts.formats.web_page import read_web_page

        if "<" in head:
            return read_web_page(text, path)
    check_length(text, path)
    if table.has_header(head) and (rows := table.read_dialogue_table(text, path)):
        return rows
    masked = mask(UNPRINTABLE, text)
    if fountain.is_fountain(masked, path.suffix):
        return fountain.read_fountain(text, masked)
    return markdown.read_plain_text(text, masked, path.suffix)
