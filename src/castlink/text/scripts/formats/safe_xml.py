"""XML parsed without expanding entities or fetching anything."""

from lxml import etree

from castlink.errors import InputError
from castlink.files import StrPath


def parse_xml(data: bytes, path: StrPath, kind: str, encoding: str | None = None) -> etree._Element:
    parser = etree.XMLParser(resolve_entities=False, no_network=True, load_dtd=False, encoding=encoding)
    try:
        root = etree.fromstring(data, parser)
    except etree.XMLSyntaxError as error:
        cause = "is nested more than 256 deep" if "depth" in error.msg else f"is damaged or cut short ({error.msg})"
        raise InputError(path, f"this {kind} file {cause}; save it again, or export it as PDF or text") from error
    declarations = root.getroottree().docinfo.internalDTD
    if declarations is not None and declarations.entities():
        raise InputError(path, f"this file declares XML entities, which {kind} never writes and castlink does not read")
    return root
