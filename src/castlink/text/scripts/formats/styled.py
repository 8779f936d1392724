"""Paragraphs with styles, as word processors and web pages have them, set as lines of text."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache

from castlink.script import ElementType
from castlink.tables import UNPRINTABLE
from castlink.text.scripts.asides import cut_speech
from castlink.text.scripts.conventions import cue_name, is_act_title, is_scene_heading, is_shot, is_transition
from castlink.text.scripts.lines import Document, Piece, plain

TWIPS_PER_COLUMN = 144  # ten characters to the inch, as screenplays are typed
PAGE_COLUMNS = 60
MAX_INDENT = 80

# The names that screenwriting programs and templates give their styles. The first match counts.
_STYLES: dict[str, ElementType] = {
    r"scene ?head|slug": "heading",
    r"paren|wryl": "parenthetical",
    r"^(?!default)(?:.*[ _-])?(?:character|speaker)(?: ?(?:name|cue))?s?$": "speaker",
    r"dialog|speech|lyric": "speech",
    r"transition": "transition",
    r"\baction|description|direction|^shot": "description",
    r"\bact\b|cast list": "other",
}


@dataclass(slots=True)
class Paragraph:
    text: str = ""  # a line break within it is "\n"
    style: str = ""
    indent: int = 0  # in columns
    alignment: str = "left"
    spaced: bool = False  # has space above it

    @property
    def is_title(self) -> bool:
        return bool(re.fullmatch(r"(?i)(?:h|heading ?)[1-6]", self.style))


def set_paragraphs(paragraphs: Iterable[Paragraph], form: str = "screenplay") -> Document:
    """The text of the paragraphs, typed if their styles name the parts of a script."""
    rows: list[str] = []
    styled: list[tuple[ElementType | None, int, int]] = []
    titles = set()
    offset = 0
    for paragraph in paragraphs:
        lines = re.split(r"\r\n|[\r\n\v\u2028\u2029]", UNPRINTABLE.sub("", paragraph.text))
        if paragraph.spaced and rows and rows[-1].strip():
            rows.append("")
            offset += 1
        if paragraph.is_title:
            titles.add(len(rows) + 1)
        begin = offset
        for line in lines:
            rows.append((" " * _margin(paragraph, line) + line).rstrip())
            offset += len(rows[-1]) + 1
        if any(map(str.strip, lines)):
            styled.append((_type_of_style(paragraph.style), begin, offset - 1))
    text = "\n".join(rows) + "\n"
    types = [kind for kind, _, _ in styled]
    if "speaker" in types and "speech" in types and 2 * types.count(None) < len(types):
        return Document(text, text, form, pieces=mend_types(text, styled))
    return Document(text, text, titles=frozenset(titles))


def mend_types(masked: str, styled: list[tuple[ElementType | None, int, int]]) -> list[Piece]:
    """Pieces from typed paragraphs, with the writer's slips put right and the untyped ones filled in."""
    pieces: list[Piece] = []
    in_speech = False
    for (kind, begin, end), below in zip(styled, [*(kind for kind, _, _ in styled[1:]), "other"], strict=True):
        text = plain(masked[begin:end])
        if kind in (None, "description") and below in ("speech", "parenthetical") and cue_name(text).isupper():
            kind = "speaker"
        elif kind == "speaker" and (below not in ("speech", "parenthetical", None) or is_act_title(text)):
            kind = "other" if is_act_title(text) else "description"
        elif kind is None:
            kind = "speech" if in_speech and not is_scene_heading(text) else _type_of_text(text)
        in_speech = kind == "speaker" or (in_speech and kind in ("speech", "parenthetical"))
        if kind == "speech":
            pieces += cut_speech(masked, begin, end)
        else:
            opens_scene = not is_shot(text) if kind == "heading" else kind == "other" and is_act_title(text)
            pieces.append(Piece(kind, begin, end, opens_scene))
    return pieces


@lru_cache(maxsize=256)
def _type_of_style(style: str) -> ElementType | None:
    return next((kind for names, kind in _STYLES.items() if re.search(names, style[:100].lower())), None)


def _type_of_text(text: str) -> ElementType:
    return "heading" if is_scene_heading(text) else "transition" if is_transition(text) else "description"


def _margin(paragraph: Paragraph, line: str) -> int:
    room = max(0, PAGE_COLUMNS - len(line))
    aligned = {"center": room // 2, "right": room}.get(paragraph.alignment, paragraph.indent)
    return min(max(0, aligned), MAX_INDENT)
