"""Plain text, Markdown, and the source of a wiki page or a forum post.

The marks are masked rather than removed, so that spans count the file's characters.
"""

import re

from castlink.text.scripts.lines import LINE_START, Document, mask, split_lines

SUFFIXES = (".md", ".markdown")

_EMPHASIS = {
    "*": re.compile(r"(?<![\\*\w])(\*{1,3})(?![ \t*])[^*\r\n]+(?<![ \t\\])(\1)(?!\*)"),
    "_": re.compile(r"(?<![\\_])(_{1,3})(?![ \t_])[^_\r\n]+(?<![ \t\\])(\1)(?![^\W])"),
}
_MARKED_LINE = re.compile(rf"{LINE_START}(?:#{{1,6}} |\*\*\w|> )")
_TITLE = re.compile(rf"{LINE_START}#{{1,6}} ")
_MARKS = [
    re.compile(rf"{LINE_START}(?:#{{1,6}} |(?:> ?)+|[-*+] |```\w*)"),
    re.compile(r"</?(?:b|i|u|em|strong|br|center|p|div|span)\b[^<>]{0,200}>|&nbsp;"),
    re.compile(r"(!?\[)[^\[\]\r\n]{0,200}(\]\((?:https?:|[/#.])[^()\s]{0,500}\))"),
    re.compile(r"(\\)(?=[\r\n*_#.!()\[\]-])"),
]
_FORUM_TAG = re.compile(r"\[/?(?:[biu]|center|color|size|font)(?:=[^\[\]\r\n]{1,30})?\]")
_WIKI_TITLE = re.compile(r"={2,6}[^=]+={2,6}$")
_WIKI_MARKS = [
    re.compile(rf"{LINE_START}[:;*]+|'{{2,5}}|={{2,6}}|</?\w+(?: [^<>]{{0,200}})?/?>|\{{\{{[^{{}}]{{0,500}}\}}\}}"),
    re.compile(r"(\[\[(?:[^\[\]|\r\n]{1,200}\|)?)[^\[\]\r\n]{1,200}(\]\])"),
]
_STARRED_ASIDE = re.compile(r"(?<=[:.?!] )\*[a-z][^*\r\n]{1,80}\*(?= [^\W\d_a-z]|[\r\n]|\Z)")  # "Ana: *sighs* Fine."


def mask_emphasis(text: str) -> str:
    """Without the marks around *italic*, **bold** and _underlined_ words, which may nest."""
    for mark, pattern in [*_EMPHASIS.items()] * 2:
        text = mask(pattern, text) if mark in text else text
    return text


def read_plain_text(text: str, masked: str, suffix: str) -> Document:
    masked = mask(_FORUM_TAG, masked)
    often = max(2, masked.count("\n") / 10)
    if masked.count("'''") >= 2 * often:
        return _unmarked(text, masked, _WIKI_TITLE, _WIKI_MARKS)
    if suffix.lower() in SUFFIXES or len(_MARKED_LINE.findall(masked)) >= often:
        return _unmarked(text, mask_emphasis(masked), _TITLE, _MARKS)
    return Document(text, mask_emphasis(mask(_STARRED_ASIDE, masked) if "*" in masked else masked))


def _unmarked(text: str, masked: str, title: re.Pattern[str], marks: list[re.Pattern[str]]) -> Document:
    titles = frozenset(line.number for line in split_lines(masked) if title.match(line.text))
    for pattern in marks:
        masked = mask(pattern, masked)
    return Document(text, masked, titles=titles)
