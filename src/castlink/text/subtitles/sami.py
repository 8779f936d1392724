"""SAMI: HTML in which each SYNC replaces what its language shows."""

import re
from collections import defaultdict
from collections.abc import Iterator

from castlink.dialogue import Cue
from castlink.text.subtitles.languages import choose_language
from castlink.text.subtitles.markup import plain
from castlink.text.subtitles.source import OPEN_END, Numbered, Source

# Tags are seldom closed in these files, and HTML parsers then nest every cue inside the one before.
_SYNC = re.compile(r"<sync\b([^<>]*)>", re.I)
_PARAGRAPH = re.compile(r"<p\b([^<>]*)>", re.I)
_START = re.compile(r"""start\s*=\s*["']?(-?\d{1,12})(?:\.\d*)?(?:ms)?(?![^\s"'/])""", re.I)
_CLASS = re.compile(r"""class\s*=\s*["']?([\w-]+)""", re.I)
_SPEAKER = re.compile(r"""id\s*=\s*["']?source""", re.I)
_STYLE = re.compile(r"\.([\w-]{1,40})\s*\{[^{}]{0,200}?\blang\s*:\s*([\w-]+)", re.I)
_COMMENT = re.compile(r"<!--.*?(?:-->|\Z)", re.S)
_STRUCTURE = re.compile(r"</?(?:sync|body|sami)>", re.I)


def read_sami(source: Source) -> list[Numbered]:
    languages = {name.casefold(): tag for name, tag in _STYLE.findall(source.text)}
    screens: dict[str, list[Numbered]] = defaultdict(list)
    for line, start, content in _syncs(source):
        for name, (text, speaker) in _paragraphs(content).items():
            # Text with no class, most often the blank that ends a cue, is for every language.
            for key in [name] if name else list(screens) or [""]:
                screens[key].append((line, Cue(start, start, text, speaker)))
    tracks: dict[str, list[Numbered]] = {}
    for name, changes in screens.items():
        if cues := list(_shown(changes)):
            tracks.setdefault(languages.get(name, name), cues)
    return choose_language(source, tracks)


def _syncs(source: Source) -> Iterator[tuple[int, float, str]]:
    head, *parts = _SYNC.split(source.text)
    line = head.count("\n") + 1
    for attributes, content in zip(parts[::2], parts[1::2], strict=True):
        if start := _START.search(attributes):
            yield line, int(start[1]) / 1000, _STRUCTURE.sub("", _COMMENT.sub("", content))
        else:
            source.skip(line)
        line += attributes.count("\n") + content.count("\n")


def _paragraphs(content: str) -> dict[str, tuple[str, str | None]]:
    """The text and the speaker for each class."""
    bare, *parts = _PARAGRAPH.split(content.replace("\n", " "))
    found: dict[str, tuple[str, str | None]] = {} if parts else {"": (plain(bare), None)}
    for attributes, markup in zip(parts[::2], parts[1::2], strict=True):
        name = named[1].casefold() if (named := _CLASS.search(attributes)) else ""
        text, speaker = found.get(name, ("", None))
        if _SPEAKER.search(attributes):
            found[name] = text, plain(markup).rstrip(":") or None
        else:
            found[name] = f"{text}\n{plain(markup)}".strip(), speaker
    return found


def _shown(changes: list[Numbered]) -> Iterator[Numbered]:
    changes = sorted(changes, key=lambda change: change[1].start)
    ends = [after.start for _, after in changes[1:]] + [changes[-1][1].start + OPEN_END]
    for (line, cue), end in zip(changes, ends, strict=True):
        if cue.text:
            yield line, Cue(cue.start, end, cue.text, cue.speaker)
