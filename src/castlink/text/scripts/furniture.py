"""What a production adds to the page: page numbers, running headers, CONTINUED, scene numbers, revision marks."""

import re
from collections import Counter, defaultdict
from itertools import pairwise

from castlink.text.scripts.conventions import MAX_PHRASE_LENGTH, cue_name, is_scene_heading
from castlink.text.scripts.lines import Line

REVISION_MARK = re.compile(r"(?<![^\s])\*+(?=\w{0,5}[ \t]{0,200}(?:[\r\n]|\Z))(?<!\*\*\*)")

MIN_PAGES = 3  # on which a line must recur to be a running header
MIN_LINES_A_PAGE = 12

_SCENE_NUMBER = r"[A-Z]{0,2}\d{1,4}(?:[.-]\d{1,3})?[A-Za-z]{0,3}\.?"
_NUMBERED = re.compile(rf"({_SCENE_NUMBER}|[A-Z](?=\)))\)?(\s+)(?=\S)")
_TRAILING_NUMBER = re.compile(rf"(?<=\s\s){_SCENE_NUMBER}$")
_PAGE_NUMBER = re.compile(
    r"(?:p(?:age|g)?\.? ?)?[-(\[ ]{0,3}\d{1,3}(?:-\d+)?[A-Z]?(?: (?:of|/) \d+)?[-.)\] ]{0,3}", re.I
)
_CONTINUED = re.compile(
    rf"(?:{_SCENE_NUMBER}\s+)?(?:\(?\s?CONTINUED\s?\)?\s?:?|\(\s?(?:MORE|more|More)\s?\)"
    r"|\(?(?:SCENES? .{1,20})?OMIT(?:TED)?\)?\.?)"
    rf"(?:\s*\(\s?\d+\s?\))?(?:\s+{_SCENE_NUMBER}){{0,2}}|[\W\d]*CONTINUED[\W\d]*"
)
_RULE = re.compile(r"([-=_*~#])(?: ?\1){3,}")
_HEADER_WITH_PAGE = re.compile(r"\s{3}(?:p\. ?|[Pp]age )?\d{1,3}[A-Z]?\.$")
_REVISION_HEADER = re.compile(r"\b(?:rev(?:\.|is\w+)|draft)\W.*\d+[/.-]\d+[/.-]\d+", re.IGNORECASE)
_DIGITS = re.compile(r"\d+")


def find_furniture(lines: list[Line]) -> set[int]:
    """The indices of the lines that belong to the page and not to the script."""
    short = {index: line for index, line in enumerate(lines) if len(line.text) <= MAX_PHRASE_LENGTH}
    numbered = {index: line for index, line in short.items() if _DIGITS.search(line.text)}
    page_tops = _counting_lines(numbered) | {index for index in numbered if _is_page_top(lines, index)}
    marks = {index for index, line in short.items() if _CONTINUED.fullmatch(line.text) or _RULE.fullmatch(line.text)}
    if len(page_tops) * MIN_LINES_A_PAGE > len(lines):  # A dialogue list numbers its speeches.
        return page_tops | marks
    return page_tops | marks | _running_titles(short, page_tops, marks)


def without_scene_numbers(line: Line) -> Line:
    """A heading or a shot without the numbers in its margins; any other line as it is."""
    if len(line.text) > 2 * MAX_PHRASE_LENGTH:
        return line
    opening = _NUMBERED.match(line.text)
    if not opening:
        closing = _TRAILING_NUMBER.search(line.text) if line.text[-1].isdigit() or line.text.isupper() else None
        return line.part(0, closing.start()) if closing and is_scene_heading(line.text[: closing.start()]) else line
    rest = line.part(opening.end())
    if len(rest.text.split()) > 1 and rest.text.split()[-1] == opening[1]:
        return rest.part(0, -len(opening[1]))
    stands_apart = opening[2] != " " and rest.text[:4].isupper()
    return rest if stands_apart or (is_scene_heading(rest.text) and rest.text[:3].isupper()) else line


def _is_page_top(lines: list[Line], index: int) -> bool:
    line, above = lines[index], lines[index - 1]
    if _PAGE_NUMBER.fullmatch(line.text):
        under_cue = above.text.endswith(")") or cue_name(above.text).isupper()
        ends_sentence = line.indent == above.indent and above.text[-1].isalpha()
        is_spoken = not line.gap and (ends_sentence or (under_cue and line.indent <= above.indent))
        return not is_spoken or bool(_CONTINUED.fullmatch(above.text))
    if is_scene_heading(without_scene_numbers(line).text):
        return False
    return bool(_HEADER_WITH_PAGE.search(line.text) or _REVISION_HEADER.search(line.text))


def _counting_lines(numbered: dict[int, Line]) -> set[int]:
    """Lines that recur a page apart, the same but for a number that goes up."""
    by_wording = defaultdict(list)
    for index, line in numbered.items():
        by_wording[" ".join(_DIGITS.sub("#", line.text).split())].append(index)
    found = set()
    for wording, indices in by_wording.items():
        if len(indices) < MIN_PAGES or not re.search(r"[^\W\d]{3}", wording):
            continue
        numbers = [[int(digits) for digits in _DIGITS.findall(numbered[index].text)] for index in indices]
        steps = sum(
            b - a >= MIN_LINES_A_PAGE and sum(after) - sum(before) == 1
            for (a, before), (b, after) in pairwise(zip(indices, numbers, strict=True))
        )
        text = without_scene_numbers(numbered[indices[0]]).text
        is_part = len(indices) < 3 * MIN_PAGES and cue_name(text).isupper()  # COP 1, COP 2, COP 3
        if steps >= max(MIN_PAGES - 1, len(indices) / 2) and not is_scene_heading(text) and not is_part:
            found.update(indices)
    return found


def _running_titles(lines: dict[int, Line], page_tops: set[int], marks: set[int]) -> set[int]:
    """Lines that recur, nearly always beside a page number."""
    beside = {index + step for index in page_tops for step in (-1, 1)} - page_tops - marks
    wordings = {index: " ".join(line.text.split()) for index, line in lines.items()}
    everywhere = Counter(wordings.values())
    at_top = Counter(wordings[index] for index in beside if index in wordings)
    titles = {
        wording
        for wording, count in at_top.items()
        if count >= max(MIN_PAGES, 0.8 * everywhere[wording]) and not re.search(r"(?i)\(cont", wording)
    }
    return {index for index in beside if wordings.get(index) in titles}
