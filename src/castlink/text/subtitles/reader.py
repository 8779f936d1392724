"""Recognising a subtitle file by its content, and what is done to the cues of every format."""

import re
from collections.abc import Iterable
from dataclasses import replace
from pkgutil import resolve_name

from castlink.dialogue import Cue
from castlink.errors import InputError
from castlink.files import MEGABYTE, StrPath, check_file, read_text
from castlink.text.subtitles.blocks import TIMES
from castlink.text.subtitles.rolling import drop_repeats
from castlink.text.subtitles.source import OPEN_END, PICTURES, Numbered, Source

SIZE_LIMIT = 50 * MEGABYTE  # a feature's subtitles have 0.1 MB; SubStation files with fonts inside have tens
CUE_LIMIT = 100_000  # about four days of talk
LINE_LIMIT = 1_000_000
TEXT_LIMIT = 10_000  # characters in a cue
TIME_LIMIT = 1000 * 3600

_BINARY_FILES = [
    (rb"PG.{8}[\x14-\x17\x80]|\x00\x00\x01\xba|# VobSub index|SP.{8}\x00", PICTURES),  # Blu-ray and DVD
    (rb"PK\x03\x04|Rar!\x1a|7z\xbc\xaf|\x1f\x8b", "this is an archive. Unpack it, and give the subtitle file inside"),
    (
        rb"\x1a\x45\xdf\xa3|.{4}ftyp|RIFF",
        "this is a video or sound file. Give it as the video, and its text track is used",
    ),
]
_FORMAT_NAMES = "SRT, WebVTT, ASS, SSA, MicroDVD, SubViewer, MPL2, SAMI, TTML, SCC, SBV and Whisper's JSON"

# Each format's mark and reader; the first mark found decides. A reader and its libraries are imported on first use.
_READERS = [
    (re.compile(r"\A\s*WEBVTT"), "blocks:read_blocks"),
    (re.compile(r"\A\s*Scenarist_SCC"), "scc:read_scc"),
    (re.compile(r'\A\s*(?:\[\s*)?\{\s*"'), "whisper:read_whisper"),
    (re.compile(r"<sync\s+(?:\w+=\S+\s+)?start\b", re.I), "sami:read_sami"),
    (re.compile(r"\A\s*(?=<).{0,5000}?<(?:\w+:)?tt(?:\s+xml|\s+\w+:|>\s*<)", re.S), "ttml:read_ttml"),
    (re.compile(r"^\[(?:Script Info|Events)\]", re.M | re.I), "rows:read_substation"),
    (re.compile(r"^ *\{\d+\}\{\d*\}", re.M), "rows:read_microdvd"),
    (re.compile(r"^ *\[\d+\]\[\d*\]", re.M), "rows:read_mpl2"),
    (TIMES, "blocks:read_blocks"),
]
_NOBODY = re.compile(r"ntp|default|n/?a|none|unknown|name|comment|signs?|titles?|text|\W*", re.IGNORECASE)


def read_subtitles(path: StrPath, *, frame_rate: float | None = None, language: str | None = None) -> list[Cue]:
    """Every cue of a subtitle file that has text, in order of time. Damaged cues are reported as warnings.

    `frame_rate` is the video's, for a MicroDVD file that states none. `language`, such as "en", chooses among the
    languages of a SAMI or TTML file that has several; the first is the default.
    """
    _refuse_binary(path)
    text = read_text(path, SIZE_LIMIT).lstrip("\ufeff")
    source = Source(path, re.sub(r"\r\r?\n|\r", "\n", text), frame_rate, language)
    if source.text.count("\n") > LINE_LIMIT:
        raise InputError(path, f"the file has more than the limit of {LINE_LIMIT:,} lines")
    reader = next((reader for mark, reader in _READERS if mark.search(source.text)), None)
    if reader is None:
        raise InputError(path, _describe(text))
    cues = _check(resolve_name(f"{__package__}.{reader}")(source), source)
    if not cues:
        line, cause = min(source.damage, default=(None, ""))
        raise InputError(path, f"no cue can be read ({cause})" if cause else "the file has no cue with text", line)
    source.report()
    return finish(cues)


def finish(cues: list[Cue]) -> list[Cue]:
    """Put cues in order, and take out rolling repeats and the placeholders that editors leave in the actor field."""
    cues = [replace(cue, speaker=None) if cue.speaker and _NOBODY.fullmatch(cue.speaker) else cue for cue in cues]
    return drop_repeats(sorted(cues, key=lambda cue: cue.start))


def _check(numbered: Iterable[Numbered], source: Source) -> list[Cue]:
    cues = []
    for count, (line, cue) in enumerate(numbered):
        if count >= CUE_LIMIT:
            raise InputError(source.path, f"the file has more than the limit of {CUE_LIMIT:,} cues")
        if len(cue.text) > TEXT_LIMIT:
            source.skip(line, f"it is longer than the limit of {TEXT_LIMIT:,} characters")
        elif not (abs(cue.start) < TIME_LIMIT and abs(cue.end) < TIME_LIMIT):
            source.skip(line)
        elif cue.text:
            start, end = max(cue.start, 0.0), max(cue.end, 0.0)
            if end < start:
                source.damage.append((line, f"a cue ends before it starts; it is given {OPEN_END:.0f} seconds"))
                end = start + OPEN_END
            cues.append(Cue(start, end, cue.text, cue.speaker))
    return cues


def _refuse_binary(path: StrPath) -> None:
    with check_file(path).open("rb") as file:
        head = file.read(32)
    for mark, cause in _BINARY_FILES:
        if re.match(mark, head, re.S):
            raise InputError(path, cause)


def _describe(text: str) -> str:
    """Why a text that no reader takes is of no use."""
    if re.match(r"\s*<BDN\b|<\?xml[^>]*>\s*<BDN\b", text):
        return PICTURES
    if re.search(r"<!doctype html|<html\b", text[:2000], re.I):
        return "this is a web page, not subtitles. Download the subtitle file that it links to"
    return f"no timed cues were found. Give subtitles in one of {_FORMAT_NAMES}"
