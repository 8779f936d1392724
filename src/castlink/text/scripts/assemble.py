"""From typed pieces to a script: scenes counted, speakers named."""

from bisect import bisect_right
from collections import Counter

from castlink.script import Element, Script
from castlink.text.cast import Label, gather_cast, parse_label
from castlink.text.scripts.lines import LINE, Document, Piece, plain


def assemble(document: Document, pieces: list[Piece], form: str) -> Script:
    texts = [plain(document.masked[piece.begin : piece.end]) for piece in pieces]
    labels = {i: parse_label(texts[i]) for i, piece in enumerate(pieces) if piece.type == "speaker"}
    cast, names = gather_cast(Counter(name for label in labels.values() for name in label.names))
    starts = [line.start() for line in LINE.finditer(document.text)]
    elements: list[Element] = []
    scene, label = 0, Label((), False)
    for index, (piece, text) in enumerate(zip(pieces, texts, strict=True)):
        if not text:
            continue
        scene += piece.opens_scene and bool(elements)
        label = labels.get(index, label)
        spoken = piece.type in ("speaker", "speech", "parenthetical")
        lines = (bisect_right(starts, piece.begin), bisect_right(starts, piece.end - 1))
        speakers = tuple(names[name] for name in label.names) if spoken else ()
        span = (piece.begin, piece.end)
        elements.append(Element(piece.type, lines, span, text, scene, speakers, spoken and label.off_screen))
    return Script(document.text, tuple(elements), cast, form)
