"""Reading captions: a table, JSON, or what the pictures themselves carry."""

import json
import logging
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePath, PurePosixPath
from typing import Any

from castlink.errors import InputError
from castlink.files import PICTURE_SUFFIXES
from castlink.tables import SEPARATORS, UNPRINTABLE, Sheet

log = logging.getLogger(__name__)

COLUMNS = {
    "picture": ("picture", "file", "file name", "image", "photo", "path", "image path", "image file", "name", "id"),
    "caption": ("caption", "text", "description", "captions", "title"),
}
LONGEST_CAPTION = 5000  # characters
_IPTC_CAPTION, _EXIF_DESCRIPTION, _EXIF_MAKER = (2, 120), 270, 271
_XMP_DESCRIPTION = ".//{http://purl.org/dc/elements/1.1/}description//{*}li"

Entry = tuple[str, str, int | None]  # a picture as the file spells it, its caption, and the line


def read_captions(path: Path, pictures: Sequence[PurePath]) -> dict[PurePath, str]:
    """Each picture's caption. The file may name it by path, by file name or by stem, in any letter case."""
    by_ending = defaultdict(list)
    for picture in pictures:
        for ending in {*_endings(picture), *_endings(picture.with_suffix(""))}:
            by_ending[ending].append(picture)
    captions: dict[PurePath, str] = {}
    strays = []
    for written, caption, line in _entries(Sheet(path)):
        if len(caption) > LONGEST_CAPTION:
            raise InputError(path, f"this caption is over the limit of {LONGEST_CAPTION:,} characters", line)
        endings = list(_endings(PurePosixPath(written.replace("\\", "/"))))
        found = next(filter(None, map(by_ending.get, endings)), [])
        found = [picture for picture in found if len(picture.parts) <= len(endings)] or found
        if len(found) > 1:
            raise InputError(path, f'"{written}" may be {found[0]} or {found[1]}; give its whole path', line)
        if found:
            captions[found[0]] = " ".join(f"{captions.get(found[0], '')} {caption}".split())
        else:
            strays.append(written)
    if not captions:
        raise InputError(path, "it names none of the folder's pictures" + (f', but "{strays[0]}"' if strays else ""))
    if strays:
        log.warning("The folder lacks %d of the captions' pictures, such as %s.", len(strays), strays[0])
    return captions


def embedded_caption(picture: Path) -> str:
    """What a news agency or a photo library wrote into the file, or nothing."""
    from PIL import Image, IptcImagePlugin

    try:
        with Image.open(picture) as image:
            iptc = (IptcImagePlugin.getiptcinfo(image) or {}).get(_IPTC_CAPTION)
            xmp, exif = image.info.get("xmp", b""), image.getexif()
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError):
        return ""  # It is reported when its faces are looked for.
    described, maker = (_text(exif.get(tag)) for tag in (_EXIF_DESCRIPTION, _EXIF_MAKER))
    # Cameras write "OLYMPUS DIGITAL CAMERA" or "SONY DSC" where a description belongs.
    is_stamp = described.isupper() and described.split()[:1] == maker.upper().split()[:1]
    return (_text(_xmp_description(xmp)) or _text(iptc) or ("" if is_stamp else described))[:LONGEST_CAPTION]


def _xmp_description(packet: bytes) -> bytes:
    from lxml import etree

    parser = etree.XMLParser(resolve_entities=False)
    try:
        return (etree.fromstring(packet.rstrip(b"\0"), parser).findtext(_XMP_DESCRIPTION) or "").encode()
    except etree.XMLSyntaxError:
        return b""


def _text(field: object) -> str:
    """Pillow reads EXIF as Latin-1, whatever it holds. Newer programs write UTF-8, and older ones Windows-1252."""
    written = field.encode("latin-1", "replace") if isinstance(field, str) else field
    if not isinstance(written, bytes):
        return ""
    try:
        text = written.decode()
    except UnicodeDecodeError:
        text = written.decode("cp1252", "replace")
    return " ".join(text.replace("\0", " ").split())


def _endings(path: PurePath) -> Iterator[str]:
    """Longest first: "a/b.jpg", "b.jpg"."""
    parts = [unicodedata.normalize("NFC", part).casefold() for part in path.parts]
    return ("/".join(parts[start:]) for start in range(len(parts)))


def _entries(sheet: Sheet) -> list[Entry]:
    if sheet.text.lstrip().startswith(("{", "[")):
        return list(_json_entries(sheet))
    if (rows := sheet.rows(COLUMNS, list(COLUMNS))) is not None:
        return [(row["picture"], row["caption"], row.line) for row in rows]
    # With no header, the caption is the rest of the row.
    tables = (
        [(cells[0], f"{separator} ".join(filter(None, cells[1:])), line) for line, cells in sheet.records(separator)]
        for separator in f"{SEPARATORS}:"
    )
    if entries := max(([one for one in table if _is_picture(one[0])] for table in tables), key=len):
        return list(entries)
    raise InputError(sheet.path, "expected a row for each picture, with the columns file and caption")


def _is_picture(written: str) -> bool:
    return PurePosixPath(written).suffix.lower() in PICTURE_SUFFIXES


def _json_entries(sheet: Sheet) -> Iterator[Entry]:
    """A list of records, a record a line, or one object from pictures to captions."""
    text, decoder = sheet.text.strip(), json.JSONDecoder()
    try:
        whole, end = decoder.raw_decode(text)
        values = [whole] if end == len(text) else [json.loads(line) for line in text.split("\n") if line.strip()]
    except (ValueError, RecursionError) as error:
        raise InputError(sheet.path, "this is neither whole JSON nor JSON Lines") from error
    for record in whole if isinstance(whole, list) else values:
        if not isinstance(record, dict):
            raise InputError(sheet.path, 'expected records such as {"file": "1.jpg", "caption": "Ada waves."}')
        picture, caption = (_field(record, headings) for headings in COLUMNS.values())
        for written, value in record.items() if picture is None else [(str(picture), caption)]:
            if not isinstance(value, str):
                raise InputError(sheet.path, f'the caption of "{written}" is missing, or is no text')
            yield written, UNPRINTABLE.sub("", value.encode(errors="replace").decode()), None


def _field(record: dict[str, Any], headings: Sequence[str]) -> Any:
    fields = {key.casefold().replace("_", "").replace(" ", ""): value for key, value in record.items()}
    found = (fields[key] for heading in headings if (key := heading.replace(" ", "")) in fields)
    return next(("" if value is None else value for value in found), None)  # pandas writes an empty cell as null
