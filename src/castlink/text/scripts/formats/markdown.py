"""Plain text and Markdown. The marks are masked rather than removed, so that spans count the file's characters."""

import re

from castlink.text.scripts.lines import Document, mask, split_lines

SUFFIXES = (".md", ".markdown")

_START = r"(?<![^\r\n])"
_EMPHASIS = [
    re.compile(r"(?<![\\*\w])(\*{1,3})(?![ \t*])[^*\r\n]+(?<![ \t\\])(\1)(?!\*)"),
    re.compile(r"(?<![\\_])(_{1,3})(?![ \t_])[^_\r\n]+(?<![ \t\\])(\1)(?![^\W])"),
]
_MARKED_LINE = re.compile(rf"{_START}(?:#{{1,6}} |\*\*\w|> )")
_TITLE = re.compile(rf"{_START}#{{1,6}} ")
_MARKS = [
    re.compile(rf"{_START}(?:#{{1,6}} |(?:> ?)+|[-*+] |```\w*)"),
    re.compile(r"</?(?:b|i|u|em|strong|br|center|p|div|span)\b[^<>]{0,200}>|&nbsp;"),
    re.compile(r"(!?\[)[^\[\]\r\n]{0,200}(\]\((?:https?:|[/#.])[^()\s]{0,500}\))"),
    re.compile(r"(\\)(?=[\r\n*_#.!()\[\]-])"),
]
_CLOCK = re.compile(rf"{_START}[\[(]?\d{{1,2}}:\d\d(?::\d\d)?[\])]?[ \t]+(?=[^:\r\n]{{1,40}}:)")


def mask_emphasis(text: str) -> str:
    """Without the marks around *italic*, **bold** and _underlined_ words, which may nest."""
    for pattern in _EMPHASIS * 2:
        text = mask(pattern, text)
    return text


def read_plain_text(text: str, masked: str, suffix: str) -> Document:
    masked = mask(_CLOCK, masked)
    is_markdown = suffix.lower() in SUFFIXES or len(_MARKED_LINE.findall(masked)) >= max(2, masked.count("\n") / 10)
    if not is_markdown:
        return Document(text, mask_emphasis(masked))
    titles = frozenset(line.number for line in split_lines(masked) if _TITLE.match(line.text))
    masked = mask_emphasis(masked)
    for pattern in _MARKS:
        masked = mask(pattern, masked)
    return Document(text, masked, titles=titles)
