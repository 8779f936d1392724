"""Saved web pages. The page is read as a stream of tags, since old pages nest them by never closing any."""

import re
from dataclasses import dataclass

from lxml import etree

from castlink.files import StrPath
from castlink.text.scripts.formats.limits import MAX_LINES, too_long
from castlink.text.scripts.formats.styled import Paragraph, set_paragraphs
from castlink.text.scripts.lines import Document

MAIN_SHARE = 0.95  # of the page's text: the smallest box that holds this much is the script
QUOTE_INDENT = 4
RULE = "----"

_HIDDEN = {"title", "script", "style", "template", "svg", "nav", "aside", "footer", "select", "button", "iframe"}
_BOXES = {"article", "div", "main", "pre", "section", "td"}
_SPACED = {"p", "h1", "h2", "h3", "h4", "h5", "h6", "hr", "table", "dl", "dt", "ul", "ol", "pre", "tr"}
_BLOCKS = _BOXES | _SPACED | {"blockquote", "center", "dd", "li", "th", "header", "body"}
_MARGIN = re.compile(r"(?:margin-left|padding-left|text-indent)\s*:\s*(\d{1,4}(?:\.\d{1,9})?)(px|pt|in|cm|em|%)")
_COLUMNS_PER_UNIT = {"px": 10 / 96, "pt": 10 / 72, "in": 10, "cm": 10 / 2.54, "em": 1.7, "%": 0.6}
_LABEL_CLASS = re.compile(r"(?i)speaker|character|name|who")
_WORDS = re.compile(r" ?[^\W_a-z]| \(")
_ALIGNMENT = re.compile(r"text-align\s*:\s*(center|right)")


@dataclass(slots=True)
class _Open:
    """An element that has been opened, with what it inherits."""

    first_paragraph: int = 0
    first_letter: int = 0
    hidden: bool = False
    link: bool = False
    is_emphatic: bool = False
    preformatted: bool = False
    style: str = ""
    indent: int = 0
    alignment: str = "left"


def read_web_page(markup: str, path: StrPath) -> Document:
    page = _Page(path)
    # The encoding is given so that the page's own declaration, often wrong, is not applied a second time.
    parser = etree.HTMLParser(target=page, encoding="utf-8", no_network=True, huge_tree=True)
    return set_paragraphs(etree.fromstring(markup.encode(errors="replace"), parser))


class _Page:
    """The parser's target, which gathers the page's paragraphs."""

    def __init__(self, path: StrPath) -> None:
        self._path = path
        self._paragraphs: list[Paragraph] = []
        self._open = [_Open()]
        self._boxes: list[tuple[int, slice]] = []  # the letters and the paragraphs in each
        self._letters = 0  # outside links
        self._letters_before_line = 0
        self._runs: list[str] = []
        self._has_words = False
        self._after_break = False
        self._after_label = False
        self._spaced = False

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        outer = self._open[-1]
        if tag == "br" or tag in _BLOCKS:
            self._end_line(keep_empty=tag == "br")
            self._after_break = tag == "br"
            self._spaced |= tag in _SPACED
        if tag == "hr" and not outer.hidden:
            self._paragraphs.append(Paragraph(RULE, spaced=True))
        css = attributes.get("style", "")
        margins = sum(float(size) * _COLUMNS_PER_UNIT[unit] for size, unit in _MARGIN.findall(css))
        aligned = _ALIGNMENT.search(css)
        own_style = tag if re.fullmatch(r"h[1-6]", tag) else attributes.get("class", "")
        self._open.append(
            _Open(
                len(self._paragraphs),
                self._letters,
                hidden=outer.hidden or tag in _HIDDEN or bool(re.search(r"display\s*:\s*none", css)),
                link=outer.link or (tag == "a" and "href" in attributes),
                is_emphatic=tag in ("b", "strong") or bool(_LABEL_CLASS.search(attributes.get("class", ""))),
                preformatted=outer.preformatted or tag == "pre" or bool(re.search(r"white-space\s*:\s*pre", css)),
                style=own_style.replace("-", " ") if tag in _BLOCKS else outer.style,
                indent=outer.indent + round(margins) + QUOTE_INDENT * (tag in ("blockquote", "dd")),
                alignment=aligned[1]
                if aligned
                else attributes.get("align", outer.alignment)
                if tag != "td"
                else "left",
            )
        )

    def end(self, tag: str) -> None:
        if tag in _BLOCKS:
            self._end_line(keep_empty=False)
            self._spaced |= tag in _SPACED and tag != "dt"
        closed = self._open.pop() if len(self._open) > 1 else self._open[0]
        if closed.is_emphatic and closed.first_letter == self._letters_before_line < self._letters - 1:
            self._after_label = True
        if tag in _BOXES:
            self._boxes.append(
                (self._letters - closed.first_letter, slice(closed.first_paragraph, len(self._paragraphs)))
            )

    def data(self, text: str) -> None:
        element = self._open[-1]
        if element.hidden:
            return
        if element.preformatted:
            first, *others = re.split(r"\r\n|\r|\n", text)
            self._write(first)
            for line in others:
                self._end_line(keep_empty=True)
                self._write(line)
        elif self._after_break and not self._has_words and "\n" not in text.partition(text.strip()[:1] or "\0")[0]:
            self._write(text.replace("\r", "").replace("\n", " "))  # spaces right after <br> are a script's margin
        else:
            collapsed = re.sub(r"[ \t\r\n]+", " ", text)
            if self._after_label and self._has_words and self._runs[-1][-1:].isalnum() and _WORDS.match(collapsed):
                collapsed = "  " + collapsed.lstrip()  # With its type lost, only space can set the name off.
            self._write(collapsed if self._has_words else collapsed.lstrip(" "))
        self._after_label = False

    def close(self) -> list[Paragraph]:
        self._end_line(keep_empty=False)
        main = [box for box in self._boxes if box[0] >= MAIN_SHARE * self._letters]
        return self._paragraphs[main[0][1]] if main else self._paragraphs

    def _write(self, text: str) -> None:
        self._runs.append(text)
        self._has_words |= bool(text.strip())
        if not self._open[-1].link:
            self._letters += sum(map(str.isalnum, text))

    def _end_line(self, keep_empty: bool) -> None:
        text = "".join(self._runs).replace("\xa0", " ")
        only_links = self._letters == self._letters_before_line and any(map(str.isalnum, text))
        is_menu = only_links and not text.isupper() and not text.rstrip().endswith(":")  # a wiki links its speakers
        if (self._has_words or keep_empty) and not is_menu:
            element = self._open[-1]
            self._paragraphs.append(
                Paragraph(text, element.style, element.indent, element.alignment.lower(), self._spaced)
            )
            self._spaced = False
            if len(self._paragraphs) > MAX_LINES:
                raise too_long(self._path)
        self._runs, self._has_words, self._letters_before_line = [], False, self._letters
