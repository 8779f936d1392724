"""Fountain, as fountain.io/syntax defines it."""

import re
from collections.abc import Iterator
from itertools import pairwise

from castlink.script import ElementType
from castlink.text.scripts.conventions import is_capitals, is_scene_heading, is_transition
from castlink.text.scripts.formats.markdown import mask_emphasis
from castlink.text.scripts.formats.styled import mend_types
from castlink.text.scripts.lines import LINE, MASK, Document, Line, mask, plain, split_lines

SUFFIXES = (".fountain", ".spmd")

Typed = tuple[ElementType | None, int, int]

_TITLE_KEY = re.compile(r"\s*(?:title|credit|authors?|source|draft date|date|contact|copyright|notes):", re.IGNORECASE)
_COMMENT = re.compile(r"/\*(?:(?!/\*).)*?\*/|\[\[(?:(?!\[\[).)*?\]\]", re.DOTALL)
_OUTLINE = re.compile(r"(?<![^\r\n])[ \t]{0,40}[#=][^\r\n]*")
_ESCAPE = re.compile(r"(\\)(?=[*_])")
_FORCING_MARK = re.compile(r"[\r\n](?:\.[^\W\d_a-z]{2}|@\w|![A-Z]|>[^\r\n]{1,80}(?:<|TO:))")
_DUAL_MARK = re.compile(r"\^(?![^\r\n])(?:(?<=[A-Z)].)|(?<=[A-Z)] .))")
_SCENE_NUMBER = re.compile(r"#[\w.-]{1,10}#$")
_SETTING = re.compile(r"(?:int|ext|est|int\.?/ext|i/e)[. ]", re.IGNORECASE)


def is_fountain(text: str, suffix: str) -> bool:
    """By its name, or by marks that no other format has."""
    if suffix.lower() in SUFFIXES:
        return True
    marks = len(_FORCING_MARK.findall("\n" + text)) + len(_DUAL_MARK.findall(text))
    has_title_page = bool(_TITLE_KEY.match(text))
    if not (has_title_page or marks >= 2):
        return False
    lines = split_lines(text)
    flush_left = sum(not line.indent for line in lines) > 0.8 * len(lines)
    cues = sum(bool(a.gap) and not b.gap and _is_cue(a.text) for a, b in pairwise(lines))
    return flush_left and cues >= len(lines) / 10 and (has_title_page or marks >= len(lines) / 200)


def read_fountain(text: str, masked: str) -> Document:
    masked = mask(_ESCAPE, mask_emphasis(mask(_OUTLINE, mask(_COMMENT, masked))))
    typed: list[Typed] = []
    for block in _blocks(text, masked):
        if not typed and _TITLE_KEY.match(block[0].text):
            typed.append(("other", block[0].begin, block[-1].end))
        else:
            typed += _type_block(block)
    typed = [(kind, begin, end) for kind, begin, end in typed if plain(masked[begin:end])]
    if not any(kind == "speaker" for kind, _, _ in typed):
        return Document(text, masked)  # perhaps a transcript under another name
    return Document(text, masked, pieces=mend_types(masked, typed))


def _blocks(text: str, masked: str) -> Iterator[list[Line]]:
    """Runs of lines between empty ones. Two spaces, or a note, keep a line from being empty."""
    originals = [match[1] for match in LINE.finditer(text)]
    block: list[Line] = []
    for line in split_lines(masked):
        between = originals[line.number - 1 - line.gap : line.number - 1]
        is_held_open = all(row == "  " or row.lstrip().startswith("[[") for row in between)
        if block and not is_held_open:
            yield block
            block = []
        block.append(line)
    if block:
        yield block


def _type_block(block: list[Line]) -> Iterator[Typed]:
    first, *rest = block
    text = first.text.replace(MASK, "")
    if re.match(r"\.\w", text) or _SETTING.match(text) or (not rest and text[0] != "!" and is_scene_heading(text)):
        number = _SCENE_NUMBER.search(first.text)
        yield "heading", first.begin + (text[0] == "."), first.begin + number.start() if number else first.end
        yield from (
            _type_block(rest) if rest and not _SETTING.match(rest[0].text) and rest[0].text[0] != "." else _action(rest)
        )
    elif not rest and (
        _is_forced_transition(text) or (text.isupper() and (text.endswith("TO:") or is_transition(text)))
    ):
        yield "transition", first.begin + (text[0] == ">"), first.end
    elif rest and (text[0] == "@" or _is_cue(text)):
        yield "speaker", first.begin + (text[0] == "@"), first.end - text.endswith("^")
        yield "speech", rest[0].begin + rest[0].text.startswith("~"), rest[-1].end
    else:
        yield from _action(block)


def _action(lines: list[Line]) -> Iterator[Typed]:
    if any(line.text[0] in ">~!" for line in lines):
        for line in lines:
            yield "description", line.begin + (line.text[0] in ">~!"), line.end - line.text.endswith("<")
    elif lines:
        yield "description", lines[0].begin, lines[-1].end


def _is_forced_transition(text: str) -> bool:
    return text.startswith(">") and not text.endswith("<")


def _is_cue(text: str) -> bool:
    return text[0] not in "!>~" and is_capitals(text.partition("(")[0]) and not is_transition(text)
