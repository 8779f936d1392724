"""A row a speech, as data sets and dialogue lists have it: CSV, with any separator, or a Markdown table."""

import re
from collections.abc import Iterator

from castlink.files import StrPath
from castlink.tables import Row, Sheet
from castlink.text.scripts.formats.styled import Paragraph, set_paragraphs
from castlink.text.scripts.lines import Document

_COLUMNS = {
    "speaker": "speaker,character,character name,speaker name,raw character text,name,role,who,author,person,actor",
    "speech": "dialogue,dialog,line text,spoken words,utterance,speech,sentence,text,transcript,quote,line,lines",
    "scene": "scene,scene id,scene number,location,raw location text,setting",
}
_HEADINGS = {column: headings.split(",") for column, headings in _COLUMNS.items()}
_CELL_END = re.compile(r"[,;|\t]")


def has_header(head: str) -> bool:
    rows = (
        {cell.strip(' "*') for cell in _CELL_END.split(row)} for row in head.lower().replace("_", " ").splitlines()[:10]
    )
    return any(cells & {*_HEADINGS["speaker"]} and cells & {*_HEADINGS["speech"]} for cells in rows)


def read_dialogue_table(text: str, path: StrPath) -> Document | None:
    rows = Sheet(path, text).rows(_HEADINGS, required=["speaker", "speech"])
    return set_paragraphs(_paragraphs(rows), form="transcript") if rows else None


def _paragraphs(rows: list[Row]) -> Iterator[Paragraph]:
    scene = ""
    for row in rows:
        if not re.search(r"\w", row["speech"]):
            continue
        if row["scene"] not in ("", scene):
            scene = row["scene"]
            yield Paragraph(f"Scene {scene}" if scene.isdecimal() else scene, "scene heading", spaced=True)
        if re.fullmatch(r"(?i)\W*|na|nan|null|none|.*\b(?:directions?|description|action)\b.*", row["speaker"]):
            yield Paragraph(row["speech"], "action", spaced=True)
        else:
            yield Paragraph(row["speaker"], "speaker", spaced=True)
            yield Paragraph(row["speech"], "speech")
