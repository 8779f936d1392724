"""How large a script may be. A feature has about 0.25 MB of text on 8,000 lines and 120 pages."""

from castlink.errors import InputError
from castlink.files import MEGABYTE, StrPath

MAX_FILE_BYTES = 200 * MEGABYTE  # PDF and Word files, which may hold pictures; a Word file also when unpacked
MAX_MARKUP_BYTES = 30 * MEGABYTE  # any other file, and the text part of a Word file
MAX_CHARACTERS = 6_000_000
MAX_LINES = 250_000
MAX_PAGES = 2000
MAX_NESTING = 256  # of RTF groups; libxml2 has the same limit for XML elements


def check_length(text: str, path: StrPath) -> None:
    if len(text) > MAX_CHARACTERS or max(text.count("\n"), text.count("\r")) > MAX_LINES:
        raise too_long(path)


def too_long(path: StrPath) -> InputError:
    limit = f"{MAX_CHARACTERS:,} characters or {MAX_LINES:,} lines"
    return InputError(path, f"the text is over the limit of {limit}; give one film or episode at a time")
