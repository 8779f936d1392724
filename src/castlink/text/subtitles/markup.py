"""Taking the styling out of a cue's text."""

import html
import re

from castlink.tables import UNPRINTABLE

# Only the tags that players obey, so that "<sighs>" and "x < y" stay as they were written.
_TAG = re.compile(
    r"<\s*/?\s*(?:[ibuscvp]|em|strong|font|span|div|lang|ruby)(?:[.\s][^<>]*)?/?>|<\d[\d:.]{4,}>", re.IGNORECASE
)
_OTHER_TAG = re.compile(r"<\w+ [^<>=]*=[^<>]*>|</\w+>|<(\w+)>(?=[^<>]*</\1>)")  # closed, or with attributes
_READING_AID = re.compile(r"<(r[tp])>[^<]*(?:</\1>)?", re.IGNORECASE)
_OVERRIDE = re.compile(r"\{(?:\\|[A-Za-z]:)[^{}]*\}")  # {\an8} from SubStation, {y:i} from MicroDVD
_LINE_BREAK = re.compile(r"<\s*/?br\s*/?>|\[br\]|\\[Nn]", re.IGNORECASE)
_ENTITY = re.compile(r"&#?\w{1,31};|&nbsp")


def plain(text: str) -> str:
    """The text that a viewer sees. Files mix the markup of several formats, so all of it goes."""
    text = _LINE_BREAK.sub("\n", _OVERRIDE.sub("", text)).replace("\\h", " ")
    text = _OTHER_TAG.sub("", _TAG.sub("", _READING_AID.sub("", text)))
    return tidy(_ENTITY.sub(lambda entity: html.unescape(entity[0]), text))


def tidy(text: str) -> str:
    """Single spaces, and no empty rows."""
    rows = (" ".join(row.split()) for row in UNPRINTABLE.sub("", text).split("\n"))
    return "\n".join(row for row in rows if row)
