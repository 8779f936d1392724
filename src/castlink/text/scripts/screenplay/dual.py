"""Dual dialogue: two speeches side by side."""

import re
from collections import Counter
from collections.abc import Iterator

from castlink.script import ElementType
from castlink.text.scripts.conventions import MAX_PHRASE_LENGTH, cue_name, is_capitals, is_scene_heading
from castlink.text.scripts.lines import Line, Piece

MIN_COLUMN_DISTANCE = 15  # from one cue to the other
_GUTTER = re.compile(r"(?<=\S)(?:\s{2,}|\t)")
_CUE_GUTTER = re.compile(r"(?<=\S)(?:\s{4,}|\t\s*)(?=\w)")


def find_dual_dialogue(lines: list[Line]) -> Iterator[tuple[range, list[Piece]]]:
    """The indices of each such block, and its pieces: the whole left column, then the right."""
    solo_cues = Counter(cue_name(line.text) for line in lines if line.text[:2].isupper())
    index = 0
    while index < len(lines) - 1:
        cues = _two_cues(lines[index], solo_cues)
        rows = _rows(lines, index + 1, cues) if cues else []
        if cues and any(left and right and not (left.text + right.text).isupper() for left, right in rows):
            sides = zip(cues, zip(*rows, strict=True), strict=True)
            yield range(index, index + len(rows) + 1), [piece for cue, side in sides for piece in _column(cue, side)]
            index += len(rows)
        index += 1


def _two_cues(line: Line, solo_cues: Counter[str]) -> tuple[Line, Line] | None:
    gutter = _CUE_GUTTER.search(line.text) if len(line.text) <= MAX_PHRASE_LENGTH else None
    if not gutter or is_scene_heading(line.text):
        return None
    left, right = line.part(0, gutter.start()), line.part(gutter.end())
    names = [cue_name(left.text), cue_name(right.text)]
    far_apart = _column_of(line, gutter.end()) - line.indent >= MIN_COLUMN_DISTANCE or all(map(solo_cues.get, names))
    return (left, right) if far_apart and all(map(is_capitals, names)) else None


def _rows(lines: list[Line], start: int, cues: tuple[Line, Line]) -> list[tuple[Line | None, Line | None]]:
    """The left and right halves of the lines under two cues."""
    rows: list[tuple[Line | None, Line | None]] = []
    top = lines[start - 1]
    right_cue = _column_of(top, cues[1].begin - top.begin)
    middle = (top.indent + right_cue) / 2
    for index in range(start, len(lines)):
        line = lines[index]
        if (line.gap and rows) or len(line.text) > MAX_PHRASE_LENGTH or (rows and cue_name(line.text).isupper()):
            break
        gutters = [gutter.end() for gutter in _GUTTER.finditer(line.text) if _column_of(line, gutter.end()) > middle]
        if line.indent > middle:
            rows.append((None, line))
        elif gutters:
            at = min(gutters, key=lambda end: abs(_column_of(line, end) - (middle + right_cue) / 2))
            rows.append((line.part(0, at), line.part(at)))
        elif line.indent + len(line.text) <= right_cue:
            rows.append((line, None))
        else:
            break
    return rows


def _column(cue: Line, halves: tuple[Line | None, ...]) -> Iterator[Piece]:
    yield Piece("speaker", cue.begin, cue.end)
    in_brackets = False
    for half in filter(None, halves):
        in_brackets |= half.text.startswith("(")
        kind: ElementType = "parenthetical" if in_brackets else "speech"
        yield Piece(kind, half.begin, half.end)
        in_brackets &= ")" not in half.text


def _column_of(line: Line, offset: int) -> int:
    return len((" " * line.indent + line.text[:offset]).expandtabs())
