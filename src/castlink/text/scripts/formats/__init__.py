"""One module a file format. Each gives the script's lines with their layout."""

import re

from castlink.files import MEGABYTE, StrPath, read_text
from castlink.text.scripts.lines import Document


def read_document(path: StrPath) -> Document:
    text = read_text(path, 50 * MEGABYTE)
    if re.match(r"\s*<", text):
        from castlink.text.scripts.formats.web_page import read_web_page

        text = read_web_page(text)
    return Document(text, text)
