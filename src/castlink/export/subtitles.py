"""Subtitles with speakers' names: SubRip, WebVTT and Advanced SubStation."""

import html
import re
from collections.abc import Iterable

import pysubs2

from castlink.dialogue import Line
from castlink.export.text import milliseconds, one_line

# SubRip and SubStation have no escapes. An invisible word joiner keeps "<b>", "\N" and "-->" from being markup.
JOINER = "\u2060"
SRT_MARKUP = re.compile(r"(<(?=/?\s*[A-Za-z])|\\|--(?=>))")
WIDE_BRACES = str.maketrans("{}", "｛｝")  # Players hide whatever stands in plain ones.


def srt(lines: Iterable[Line]) -> str:
    cues = []
    for number, line in enumerate(_in_order(lines), start=1):
        text = f"{one_line(line.speaker)}: {_text(line)}" if line.speaker else _text(line)
        text = SRT_MARKUP.sub(rf"\1{JOINER}", text).translate(WIDE_BRACES)
        cues.append(f"{number}\n{_times(line).replace('.', ',')}\n{text}\n\n")
    return "".join(cues)


def vtt(lines: Iterable[Line]) -> str:
    cues = []
    for line in _in_order(lines):
        voice = f"<v {html.escape(one_line(line.speaker), quote=False)}>" if line.speaker else ""
        cues.append(f"{_times(line)}\n{voice}{html.escape(_text(line), quote=False)}\n\n")
    return "WEBVTT\n\n" + "".join(cues)


def ass(lines: Iterable[Line]) -> str:
    file = pysubs2.SSAFile()
    for line in _in_order(lines):
        name = one_line(line.speaker or "")
        shown = rf"{{\b1}}{_ass_text(name)}:{{\b0}} " if name else ""
        text = shown + _ass_text(_text(line))
        # A comma would end the actor's field.
        actor = name.replace(",", ";")
        file.append(pysubs2.SSAEvent(milliseconds(line.start), milliseconds(line.end), text, name=actor))
    return file.to_string("ass")


def _ass_text(text: str) -> str:
    return text.replace("\\", "\\" + JOINER).translate(WIDE_BRACES).replace("\n", r"\N")


def _in_order(lines: Iterable[Line]) -> list[Line]:
    return sorted(lines, key=lambda line: line.start)


def _text(line: Line) -> str:
    """Its rows without the blank ones, which would end a cue."""
    return "\n".join(filter(None, map(one_line, line.text.splitlines())))


def _times(line: Line) -> str:
    stamps = (pysubs2.time.ms_to_times(milliseconds(time)) for time in (line.start, line.end))
    return " --> ".join("{:02}:{:02}:{:02}.{:03}".format(*stamp) for stamp in stamps)
