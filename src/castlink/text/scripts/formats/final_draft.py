"""Final Draft's XML (.fdx)."""

from castlink.files import StrPath
from castlink.text.scripts.formats.safe_xml import parse_xml
from castlink.text.scripts.formats.styled import Paragraph, set_paragraphs
from castlink.text.scripts.lines import Document

# Notes and scene summaries hold paragraphs too, so only these two paths are the script.
_PARAGRAPHS = "Content/Paragraph | Content/Paragraph/DualDialogue/Paragraph"
_INDENTS = {"Dialogue": 10, "Parenthetical": 15, "Character": 20, "Transition": 45}
_PLANNING = ("Outline", "Note", "Summary")


def read_final_draft(text: str, path: StrPath) -> Document:
    root = parse_xml(text.lstrip("\ufeff \t\r\n").encode(), path, "Final Draft", encoding="utf-8")
    paragraphs = []
    for element in root.xpath(_PARAGRAPHS):
        style = element.get("Type", "")
        words = "".join(run.text or "" for run in element.findall("Text"))
        if words.strip() and not style.startswith(_PLANNING):
            spaced = style not in ("Dialogue", "Parenthetical")
            paragraphs.append(Paragraph(words, style, _INDENTS.get(style, 0), spaced=spaced))
    return set_paragraphs(paragraphs)
