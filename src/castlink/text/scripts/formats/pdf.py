"""PDF: the words of each page, set again in columns of typewriter text."""

import ctypes
import logging
import math
import re
import unicodedata
from itertools import pairwise
from statistics import median, mode
from typing import NamedTuple

import pypdfium2
from pypdfium2 import raw

from castlink.errors import InputError
from castlink.files import StrPath
from castlink.text.scripts.formats.limits import MAX_CHARACTERS, MAX_PAGES, too_long
from castlink.text.scripts.lines import Document

MIN_WORDS_A_PAGE = 5  # a scanned page may still have a stamp or a number as text
MAX_COLUMNS = 250
SAME_ROW = 0.6  # in character widths: baselines nearer than this are one row
WORD_SPACE = 1.9  # in character widths: a wider gap is layout

_BROKEN_AT_HYPHEN = "\x02\ufffe"  # how PDFium reports a hyphen at the end of a line
_WORD = re.compile(rf"[^\s{_BROKEN_AT_HYPHEN}]+[{_BROKEN_AT_HYPHEN}]?")
_RIGHT_TO_LEFT = re.compile("[\u0590-\u06ff\ufb1d-\ufefc]")
_SPELLING = str.maketrans(dict.fromkeys(_BROKEN_AT_HYPHEN + "\xad", "-") | {"\0": "", "ﬁ": "fi", "ﬂ": "fl", "ﬀ": "ff"})

logger = logging.getLogger(__name__)


class Word(NamedTuple):
    """In points, along and across the direction of writing, so that a rotated page reads the same."""

    text: str
    left: float
    last: float  # where its last character starts
    down: float
    angle: int  # in degrees


def read_pdf(data: bytes, path: StrPath) -> Document:
    pages, scanned = _read_pages(data, path)
    words = [word for page in pages for word in page]
    if scanned > len(pages) / 2 or not words:
        raise InputError(
            path, "this PDF is scanned: it holds pictures of pages and no text. Run it through OCR (OCRmyPDF, for one)"
        )
    if scanned > 1:
        logger.warning("%s: %d of its %d pages are scanned pictures, which are not read", path, scanned, len(pages))
    widths = [(word.last - word.left) / (len(word.text) - 1) for word in words if len(word.text) > 1]
    width = max(1.0, median(widths or [1.0]))
    rows_by_page = [_rows(page, width) for page in pages]
    steps = sorted(below[0].down - above[0].down for rows in rows_by_page for above, below in pairwise(rows))
    # Rows stand one line apart or more. On a page of short speeches, most stand two.
    leading = steps[len(steps) // 8] if steps else 1.0
    margin = min(word.left for word in words)
    lines = []
    for rows in rows_by_page:
        for above, row in zip([None, *rows], rows, strict=False):
            blank = 1 if above is None else min(3, math.floor((row[0].down - above[0].down) / leading - 0.3))
            lines += [""] * blank + [_typewritten(row, margin, width)]
    text = "\n".join(lines) + "\n"
    return Document(text, text)


def _read_pages(data: bytes, path: StrPath) -> tuple[list[list[Word]], int]:
    """The words of each page, and how many pages are only pictures."""
    pages, scanned, characters = [], 0, 0
    try:
        with pypdfium2.PdfDocument(data) as pdf:
            if len(pdf) > MAX_PAGES:
                raise InputError(path, f"this PDF has {len(pdf):,} pages, over the limit of {MAX_PAGES:,}")
            for page in pdf:
                text_page = page.get_textpage()
                characters += text_page.count_chars()
                if characters > MAX_CHARACTERS:
                    raise too_long(path)
                pages.append(_words(text_page))
                if len(pages[-1]) < MIN_WORDS_A_PAGE:
                    scanned += any(True for _ in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]))
                page.close()
    except pypdfium2.PdfiumError as error:
        if error.err_code == raw.FPDF_ERR_PASSWORD:
            raise InputError(path, "this PDF needs a password; save a copy without one") from error
        raise InputError(path, "this PDF is damaged or cut short; save or download it again") from error
    return pages, scanned


def _words(page: pypdfium2.PdfTextPage) -> list[Word]:
    """The words that run in the page's main direction; a slanted watermark does not."""
    handle, count = page.raw, page.count_chars()
    text = page.get_text_range(errors="replace")
    if len(text) != count:  # PDFium's text leaves out some characters that it counts, so the indices would not fit.
        codes = (raw.FPDFText_GetUnicode(handle, index) for index in range(count))
        text = "".join(chr(code) if code < 0xD800 or 0xDFFF < code < 0x110000 else "\ufffd" for code in codes)
    x, y, matrix = ctypes.c_double(), ctypes.c_double(), raw.FS_MATRIX()
    mirror = -1 if 2 * len(_RIGHT_TO_LEFT.findall(text)) > len(text) else 1

    def along(index: int) -> float:
        raw.FPDFText_GetCharOrigin(handle, index, x, y)
        return mirror * (x.value * cos + y.value * sin)

    words = []
    for word in _WORD.finditer(text):
        raw.FPDFText_GetMatrix(handle, word.start(), matrix)
        angle = math.atan2(matrix.b, matrix.a)
        cos, sin = math.cos(angle), math.sin(angle)
        spelling, indices = word[0], [word.start(), word.end() - 1]
        if mirror < 0 and _RIGHT_TO_LEFT.search(spelling):  # Programs store such letters in either order.
            indices = sorted(range(*word.span()), key=along)
            spelling = unicodedata.normalize("NFKC", "".join(text[index] for index in indices))
            spelling = re.sub(r"\((?!\w)", ")", re.sub(r"^\)(?=\w)", "(", spelling))  # and brackets either way round
        ends = along(indices[0]), along(indices[-1])
        down = x.value * sin - y.value * cos
        if math.isfinite(sum(ends) + down):
            words.append(Word(spelling.translate(_SPELLING), min(ends), max(ends), down, round(math.degrees(angle))))
    direction = mode(word.angle for word in words) if words else 0
    return [word for word in words if abs((word.angle - direction + 180) % 360 - 180) <= 5]


def _rows(words: list[Word], width: float) -> list[list[Word]]:
    rows: list[list[Word]] = []
    for word in sorted(words, key=lambda word: word.down):
        if rows and word.down - rows[-1][-1].down < SAME_ROW * width:
            rows[-1].append(word)
        else:
            rows.append([word])
    return rows


def _typewritten(row: list[Word], margin: float, width: float) -> str:
    parts: list[str] = []
    length, right = 0, -math.inf
    for word in sorted(row, key=lambda word: word.left):
        spaces = 1
        if word.left - right > WORD_SPACE * width:
            column = min(MAX_COLUMNS, round((word.left - margin) / width))
            spaces = max(column - length, 2 if parts else 0)
        parts += [" " * spaces, word.text]
        length, right = length + spaces + len(word.text), word.last + width
    return "".join(parts)
