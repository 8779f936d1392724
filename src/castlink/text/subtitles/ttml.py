"""TTML, under any of its namespaces (DFXP, IMSC, EBU-TT). lxml reads the tree and ttconv the time expressions."""

import re
from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction

from lxml import etree
from ttconv.imsc.attributes import TemporalAttributeParsingContext, parse_time_expression

from castlink.dialogue import Cue
from castlink.errors import InputError
from castlink.text.subtitles.languages import choose_language
from castlink.text.subtitles.markup import tidy
from castlink.text.subtitles.source import OPEN_END, PICTURES, Numbered, Source

_XML = "{http://www.w3.org/XML/1998/namespace}"
_LOOSE_CLOCK = re.compile(r"^(?=\d:\d\d:\d\d)")  # an hour with one digit


def read_ttml(source: Source) -> list[Numbered]:
    root = _parse(source)
    try:
        rates = _rates(root)
    except (ValueError, ZeroDivisionError) as error:
        raise InputError(source.path, "its frame rate or tick rate cannot be read", root.sourceline) from error
    agents = {agent.get(f"{_XML}id"): _text(name) for agent in root.iter("{*}agent") for name in agent.iter("{*}name")}
    tracks: dict[str, list[Numbered]] = defaultdict(list)
    for paragraph, start, end in _paragraphs(root, 0.0, None, rates, source):
        agent = _inherited(paragraph, "agent")
        speaker = tidy(agents.get(agent, agent)) or None
        if text := tidy(_text(paragraph)):
            cue = Cue(start, start + OPEN_END if end is None else end, text, speaker)
            tracks[_inherited(paragraph.getparent(), "lang")].append((paragraph.sourceline, cue))
    if not tracks and re.search(r"backgroundImage|<(?:\w+:)?image\b", source.text):
        raise InputError(source.path, PICTURES)
    return choose_language(source, tracks)


def _parse(source: Source) -> etree._Element:
    """Entities are never expanded or fetched. What follows broken markup is read as far as it can be."""
    parser = etree.XMLParser(encoding="utf-8", recover=True, resolve_entities=False, remove_comments=True)
    blank_lines = len(source.text) - len(source.text.lstrip())
    text = re.sub(r"\A(\s*)<\?xml[^>]*>", r"\1", source.text, count=1) if blank_lines else source.text
    root = etree.fromstring(text.replace("&nbsp;", " ").encode(errors="replace"), parser)
    if root is None:
        raise InputError(source.path, "its XML cannot be read")
    for line in {error.line for error in parser.error_log.filter_from_fatals()}:
        source.damage.append((line, "the XML is broken, and text may be lost"))
    return root


def _rates(root: etree._Element) -> TemporalAttributeParsingContext:
    """TTML 2, section 7.2: ticks default to frames where a frame rate is given, and to seconds otherwise."""
    settings = _attributes(root)
    multiplier = Fraction("/".join(settings.get("frameRateMultiplier", "1").split()))
    frames = Fraction(settings.get("frameRate", 30)) * multiplier
    ticks = Fraction(settings.get("tickRate", frames if "frameRate" in settings else 1))
    return TemporalAttributeParsingContext(frame_rate=frames, tick_rate=ticks)


def _paragraphs(
    parent: etree._Element, origin: float, limit: float | None, rates: TemporalAttributeParsingContext, source: Source
) -> Iterator[tuple[etree._Element, float, float | None]]:
    """Times count from the parent's start, or in a sequence from the end of the element before."""
    for element in parent.iterchildren("{*}body", "{*}div", "{*}p"):
        try:
            start, end = _interval(element, origin, rates)
        except (ValueError, ArithmeticError):
            source.skip(element.sourceline)
            continue
        if etree.QName(element).localname != "p":
            yield from _paragraphs(element, start, limit if end is None else end, rates, source)
        elif end is None and limit is None and "begin" not in element.attrib and start == 0:
            source.skip(element.sourceline, "it has no times")
        else:
            yield element, start, limit if end is None else end
        if parent.get("timeContainer") == "seq" and end is not None:
            origin = end


def _interval(
    element: etree._Element, origin: float, rates: TemporalAttributeParsingContext
) -> tuple[float, float | None]:
    times = {
        name: float(parse_time_expression(rates, _LOOSE_CLOCK.sub("0", value.strip().replace(",", ".")), strict=False))
        for name in ("begin", "end", "dur")
        if (value := element.get(name)) is not None
    }
    if not times and (spans := [_interval(span, origin, rates) for span in element.iterfind("{*}span[@begin]")]):
        return spans[0][0], spans[-1][1]
    start = origin + times.get("begin", 0)
    ends = [base + times[name] for name, base in (("end", origin), ("dur", start)) if name in times]
    return start, min(ends, default=None)


def _text(element: etree._Element) -> str:
    parts = [(element.text or "").replace("\n", " ")]
    for child in element:
        name = child.tag.rpartition("}")[2] if isinstance(child.tag, str) else ""
        if name == "br":
            parts.append("\n")
        elif name == "span" and _attributes(child).get("ruby") != "text":
            parts.append(_text(child))
        parts.append((child.tail or "").replace("\n", " "))
    return "".join(parts)


def _attributes(element: etree._Element) -> dict[str, str]:
    return {re.split("[}:]", name)[-1]: value for name, value in element.attrib.items()}


def _inherited(element: etree._Element, name: str) -> str:
    return next(
        (value for holder in (element, *element.iterancestors()) if (value := _attributes(holder).get(name))), ""
    )
