"""The JSON that Whisper and its relatives write."""

import json
import re
from collections.abc import Iterator
from typing import Any

from castlink.dialogue import Cue
from castlink.errors import InputError
from castlink.text.subtitles.markup import tidy
from castlink.text.subtitles.source import OPEN_END, Numbered, Source

_LISTS = ("segments", "chunks", "transcription")  # Whisper and WhisperX; Transformers; whisper.cpp
_TEXT_KEY = re.compile(r'"text"\s*:\s*')


def read_whisper(source: Source) -> Iterator[Numbered]:
    try:
        document = json.loads(source.text)
    except json.JSONDecodeError as error:
        raise InputError(source.path, f"its JSON is broken ({error.msg.lower()})", error.lineno) from error
    except (RecursionError, ValueError) as error:
        raise InputError(source.path, "its JSON is nested too deeply, or has a number too long to read") from error
    segments = (
        next((document[key] for key in _LISTS if key in document), None) if isinstance(document, dict) else document
    )
    if not isinstance(segments, list):
        raise InputError(source.path, 'this JSON is not from Whisper: it has no list of "segments"')
    lines = _lines_of_texts(source.text)
    for segment in segments:
        text = segment.get("text") if isinstance(segment, dict) else None
        line = next((line for line, found in lines if found == text), 1) if isinstance(text, str) else 1
        try:
            start, end = _times(segment)
            speaker = segment.get("speaker")
            yield line, Cue(start, end, tidy(segment["text"]), None if speaker is None else str(speaker))
        except (KeyError, TypeError, ValueError, OverflowError):
            source.skip(line, "it lacks a start, an end or a text")


def _times(segment: Any) -> tuple[float, float]:
    if "offsets" in segment:
        return segment["offsets"]["from"] / 1000, segment["offsets"]["to"] / 1000
    start, end = segment["timestamp"] if "timestamp" in segment else (segment["start"], segment["end"])
    return float(start), float(start) + OPEN_END if end is None else float(end)


def _lines_of_texts(text: str) -> Iterator[tuple[int, object]]:
    """The line of each "text" value, since the parser keeps no places."""
    decoder, line, position = json.JSONDecoder(), 1, 0
    for key in _TEXT_KEY.finditer(text):
        line += text.count("\n", position, key.start())
        position = key.start()
        if text.startswith('"', key.end()) and text[position - 1] != "\\":
            yield line, decoder.raw_decode(text, key.end())[0]
