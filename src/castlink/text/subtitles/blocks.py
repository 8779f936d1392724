"""SRT, WebVTT, SBV and SubViewer: a line of times, then rows of text.

The libraries for these formats pass over a damaged cue, or join it to the one before, without a word.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from castlink.dialogue import Cue
from castlink.text.subtitles.markup import plain
from castlink.text.subtitles.source import Numbered, Source

# Either hours or a fraction may be missing, and hand-edited files have stray spaces and any mark before the fraction.
_TIME = r"(-?)(?=\d+: ?\d+(?:[,.]|: ?)\d)(?:(\d{1,4}): ?)?(\d{1,2}): ?(\d{1,2})(?:[,.:] ?(\d{1,6}))?"
TIMES = re.compile(rf"^[ \t\ufeff]*(?:\d+[ \t]+)?{_TIME} *(?:[-–—][- ]*(?:>+|&gt;)|→|,(?= ?\d+:)) *{_TIME}(?!\S)", re.M)
_DAMAGED_TIMES = re.compile(r"\d:\S*\s*-+ ?>|-+ ?>\s*\S*:\d|^\W*\d+:\d\d:\d\d[,.]\d")
_NOT_A_CUE = re.compile(r"(?:NOTE|STYLE|REGION|WEBVTT)(?:\s|$)")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?[ \t\xa0]([^<>\n]+)>")


@dataclass(slots=True)
class _Block:
    line: int
    times: re.Match[str] | None  # None when damaged
    rows: list[str] = field(default_factory=list)


def read_blocks(source: Source) -> Iterator[Numbered]:
    for block in _split(source.text):
        if block.times is None:
            source.skip(block.line)
            continue
        groups = block.times.groups()
        text, speaker = read_text_and_voice("\n".join(block.rows))
        yield block.line, Cue(_seconds(*groups[:5]), _seconds(*groups[5:]), text, speaker)


def _split(text: str) -> list[_Block]:
    raw = text.split("\n")
    rows = [row.replace("\xa0", " ").strip(" \t\ufeff\x1a") for row in raw] + [""]
    is_vtt = text.lstrip().startswith("WEBVTT")
    times = [TIMES.match(row) for row in rows]
    opens = [bool(times[index]) or _is_damaged(row, rows[index - 1]) for index, row in enumerate(rows)]
    blocks: list[_Block] = []
    current = None  # and so it is in a header or a note
    for index, row in enumerate(rows[:-1]):
        after_blank = not rows[index - 1]
        is_number = row.isdecimal()
        if opens[index]:
            blocks.append(current := _Block(index + 1, times[index]))
        elif not row or (opens[index + 1] and (is_number or (is_vtt and after_blank and not raw[index - 1]))):
            continue  # a cue's number or name
        elif is_vtt and after_blank and _NOT_A_CUE.match(row):
            current = None
        elif after_blank and is_number and (not current or current.rows or rows[index + 1]):
            blocks.append(current := _Block(index + 2, None))  # The times should have come next.
        elif is_vtt and current and current.rows and not raw[index - 1]:  # Only SRT allows an empty row in a cue.
            blocks.append(current := _Block(index + 1, None))
        elif current:
            current.rows.append(row)
    return blocks


def _is_damaged(row: str, above: str) -> bool:
    """Whether a row that cannot be read as times was meant to be, and is not text such as "9:00 -> 10:00"."""
    return bool(_DAMAGED_TIMES.search(row[:80])) and (not above or above.isdecimal() or row.count(":") > 3)


def _seconds(sign: str, hours: str | None, minutes: str, seconds: str, fraction: str | None) -> float:
    whole = int(hours or 0) * 3600 + int(minutes) * 60 + int(seconds)
    return float(f"{sign}{whole}.{fraction or 0}")


def read_text_and_voice(text: str) -> tuple[str, str | None]:
    """A cue's plain text, and its one voice. Where it has several, each stays in the text as a label."""
    voices = {plain(voice) for voice in _VOICE.findall(text)}
    if len(voices) == 1 and not plain(_VOICE.split(text)[0]).strip("- "):
        return plain(text), voices.pop() or None
    return plain(_VOICE.sub(lambda voice: f"\n{voice[1].strip().upper()}: ", text)), None
