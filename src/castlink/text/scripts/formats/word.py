"""Word files (.docx)."""

import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path

from lxml import etree

from castlink.errors import InputError
from castlink.files import MEGABYTE
from castlink.text.scripts.formats.limits import MAX_FILE_BYTES, MAX_MARKUP_BYTES
from castlink.text.scripts.formats.safe_xml import parse_xml
from castlink.text.scripts.formats.styled import TWIPS_PER_COLUMN, Paragraph, set_paragraphs
from castlink.text.scripts.lines import Document

_TEXT_PART, _STYLES_PART = "word/document.xml", "word/styles.xml"
_SPECIAL_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_NOT_SHOWN = ("del", "moveFrom", "txbxContent")  # tracked deletions, and boxes that float beside the text
MAX_STYLE_ANCESTORS = 10

Properties = dict[str, str]


def read_word(path: Path) -> Document:
    body, styles = _unpack(path)
    by_id = {_attributes(style).get("styleId", ""): _properties(style) for style in styles.iter("{*}style")}
    etree.strip_elements(body, *(f"{{*}}{name}" for name in _NOT_SHOWN))
    return set_paragraphs(_paragraphs(body, by_id))


def _unpack(path: Path) -> tuple[etree._Element, etree._Element]:
    try:
        with zipfile.ZipFile(path) as archive:
            # zipfile never unpacks more than the size that a member declares.
            sizes = {member.filename: member.file_size for member in archive.infolist()}
            if _TEXT_PART not in sizes:
                raise InputError(path, "this is a zip archive but not a Word file; export the script as PDF or text")
            if (
                sum(sizes.values()) > MAX_FILE_BYTES
                or sizes[_TEXT_PART] + sizes.get(_STYLES_PART, 0) > MAX_MARKUP_BYTES
            ):
                raise InputError(
                    path,
                    f"this Word file unpacks to {sum(sizes.values()) / MEGABYTE:,.0f} MB; the limit is "
                    f"{MAX_MARKUP_BYTES // MEGABYTE} MB of text and {MAX_FILE_BYTES // MEGABYTE} MB in all",
                )
            parts = [
                _read_part(archive, name) if name in sizes else b"<styles/>" for name in (_TEXT_PART, _STYLES_PART)
            ]
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, UnicodeError, RuntimeError) as error:
        raise InputError(path, f"this Word file is damaged or cut short ({error}); save it again") from error
    body, styles = (parse_xml(part, path, "Word") for part in parts)
    return body, styles


def _read_part(archive: zipfile.ZipFile, name: str) -> bytes:
    with archive.open(name) as part:
        return part.read(MAX_MARKUP_BYTES)


def _paragraphs(body: etree._Element, styles: dict[str, Properties]) -> Iterator[Paragraph]:
    space_above = False
    for element in body.iter("{*}p"):
        look = _properties(element)
        style = styles.get(look.get("pStyle.val", ""), {})
        for _ in range(MAX_STYLE_ANCESTORS):
            look = style | look
            style = styles.get(style.get("basedOn.val", ""), {})
        left = _twips(look, "ind.left") + _twips(look, "ind.start") + _twips(look, "ind.firstLine")
        yield Paragraph(
            "".join(_run_text(run, look) for run in element.iter("{*}r")),
            look.get("name.val", look.get("pStyle.val", "")),
            (left - _twips(look, "ind.hanging")) // TWIPS_PER_COLUMN,
            look.get("jc.val", "left"),
            space_above or _twips(look, "spacing.before") > 0,
        )
        space_above = _twips(look, "spacing.after") > 0


def _run_text(run: etree._Element, paragraph: Properties) -> str:
    look = _properties(run)
    text = "".join(
        (child.text or "") if _name(child) == "t" else _SPECIAL_CHARACTERS.get(_name(child), "")
        for child in run.iterchildren("{*}*")
    )
    if _is_on(look, "vanish"):
        return ""
    return text.upper() if _is_on(paragraph | look, "caps") else text


def _properties(element: etree._Element) -> Properties:
    """What a paragraph, run or style sets, as {"ind.left": "720", "caps": "", ...}."""
    found: Properties = {}
    for child in element.iterchildren("{*}pPr", "{*}rPr", "{*}name", "{*}basedOn"):
        for setting in (child, *child.iterchildren("{*}*")):
            found[_name(setting)] = ""
            found.update({f"{_name(setting)}.{key}": value for key, value in _attributes(setting).items()})
    return found


def _is_on(look: Properties, switch: str) -> bool:
    return switch in look and look.get(f"{switch}.val") not in ("0", "false", "off")


def _twips(look: Properties, key: str) -> int:
    value = look.get(key, "").partition(".")[0]
    return int(value) if len(value) < 9 and value.removeprefix("-").isdecimal() else 0


def _name(element: etree._Element) -> str:
    return element.tag.rpartition("}")[2]


def _attributes(element: etree._Element) -> Properties:
    return {key.rpartition("}")[2]: value for key, value in element.items()}
