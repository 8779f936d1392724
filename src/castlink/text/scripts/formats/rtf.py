"""Rich Text Format. Libraries for it give the words alone, and a script's types lie in its styles and margins."""

import codecs
import re
from dataclasses import dataclass, replace

from castlink.errors import InputError
from castlink.files import StrPath
from castlink.text.scripts.formats.limits import MAX_LINES, MAX_NESTING, too_long
from castlink.text.scripts.formats.styled import TWIPS_PER_COLUMN, Paragraph, set_paragraphs
from castlink.text.scripts.lines import Document

_TOKEN = re.compile(
    rb"\\(?P<word>[a-zA-Z]{1,32})(?P<number>-?\d{1,10})? ?|(?P<hex>(?:\\'[0-9a-fA-F]{2})+)|\\(?P<symbol>.)"
    rb"|(?P<brace>[{}])|(?P<text>[^\\{}\r\n]+)",
    re.DOTALL,
)
_SKIPPED = re.compile(r"\*|(?:font|color)tbl|info|pict|object|(?:header|footer)[lrf]?|footnote|fldinst|listtext|pntext")
_CHARACTERS = {
    **{"line": "\n", "tab": "\t", "emdash": "—", "endash": "–", "bullet": "•", "~": " ", "_": "-"},
    **{"lquote": "‘", "rquote": "’", "ldblquote": "“", "rdblquote": "”", "\\": "\\", "{": "{", "}": "}"},
}
_PARAGRAPH_ENDS = ("par", "cell", "sect", "page", "\n", "\r")
_ALIGNMENTS = {"ql": "left", "qj": "left", "qc": "center", "qr": "right"}


@dataclass(slots=True)
class _Look:
    """What the control words have set within one group."""

    skipped: bool = False
    in_stylesheet: bool = False
    hidden: bool = False
    capitals: bool = False
    fallback_length: int = 1  # the characters that stand in after each \uN
    style: int = 0
    left: int = 0
    first_line: int = 0
    spaced: bool = False
    alignment: str = "left"


def read_rtf(data: bytes, path: StrPath) -> Document:
    reader = _Reader()
    groups: list[_Look] = []
    for token in _TOKEN.finditer(data):
        if token["brace"] == b"{":
            groups.append(reader.look)
            reader.look = replace(reader.look)
            if len(groups) > MAX_NESTING:
                raise InputError(path, f"this RTF file is nested more than {MAX_NESTING} deep; save it again")
        elif token["brace"] and groups:
            reader.look = groups.pop()
        elif groups and not reader.look.skipped:
            reader.take(token)
            if len(reader.paragraphs) > MAX_LINES:
                raise too_long(path)
    if groups:
        raise InputError(path, "this RTF file is cut short; save or download it again")
    reader.end_paragraph()
    return set_paragraphs(reader.paragraphs)


class _Reader:
    def __init__(self) -> None:
        self.look = _Look()
        self.paragraphs: list[Paragraph] = []
        self._style_names: dict[int, str] = {}
        self._encoding = "cp1252"
        self._runs: list[str] = []
        self._paragraph_look = self.look
        self._fallback_left = 0

    def take(self, token: re.Match[bytes]) -> None:
        if written := token["text"] or bytes.fromhex((token["hex"] or b"").replace(b"\\'", b"").decode()):
            skipped = min(self._fallback_left, len(written))
            self._fallback_left -= skipped
            self._write(written[skipped:].decode(self._encoding, errors="replace"))
        elif word := token["word"] or token["symbol"]:
            self._obey(word.decode("latin-1"), int(token["number"] or 1))

    def end_paragraph(self) -> None:
        look = self._paragraph_look
        # A character outside the basic plane comes as two \uN, a surrogate each.
        text = "".join(self._runs).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        indent = (look.left + look.first_line) // TWIPS_PER_COLUMN
        self.paragraphs.append(
            Paragraph(text, self._style_names.get(look.style, ""), indent, look.alignment, look.spaced)
        )
        self._runs = []

    def _write(self, text: str) -> None:
        look = self.look
        if look.in_stylesheet:
            self._style_names[look.style] = (self._style_names.get(look.style, "") + text).strip("; ")[:100]
        elif text and not look.hidden:
            if not self._runs:
                self._paragraph_look = replace(look)
            self._runs.append(text.upper() if look.capitals else text)

    def _obey(self, word: str, number: int) -> None:
        look = self.look
        if word in _CHARACTERS:
            self._write(_CHARACTERS[word])
        elif word in _PARAGRAPH_ENDS:
            self.end_paragraph()
        elif word in _ALIGNMENTS:
            look.alignment = _ALIGNMENTS[word]
        elif _SKIPPED.fullmatch(word):
            look.skipped = True
        match word:
            case "u":
                self._write(chr(number % 0x10000))
                self._fallback_left = look.fallback_length
            case "uc":
                look.fallback_length = max(0, number)
            case "ansicpg" | "mac":
                self._encoding = _codec("mac-roman" if word == "mac" else f"cp{number}")
            case "stylesheet":
                look.in_stylesheet = True
            case "pard":
                look.style, look.left, look.first_line, look.spaced, look.alignment = 0, 0, 0, False, "left"
            case "plain":
                look.capitals = look.hidden = False
            case "caps":
                look.capitals = bool(number)
            case "v" | "deleted":
                look.hidden = bool(number)
            case "s":
                look.style = number
            case "li":
                look.left = number
            case "fi":
                look.first_line = number
            case "sb":
                look.spaced = number > 0


def _codec(name: str) -> str:
    try:
        return codecs.lookup(name).name
    except LookupError:
        return "cp1252"
