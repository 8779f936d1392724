"""From typed pieces to a script: scenes counted, speakers named."""

import re
from bisect import bisect_right

from castlink.cast import Cast
from castlink.script import Element, Script
from castlink.text.cast import Clues, Label, gather_cast, is_off_screen, parse_label, split_title
from castlink.text.scripts.lines import LINE, Document, Piece, plain

_NOBODY = Label((), off_screen=False)
_SPOKEN = ("speaker", "speech", "parenthetical")


def assemble(document: Document, pieces: list[Piece], form: str, listed: Cast | None) -> Script:
    worded = [(piece, text) for piece in pieces if (text := plain(document.masked[piece.begin : piece.end]))]
    labels = _labels(worded)
    cast, names = gather_cast(_clues(worded, labels, document), listed)
    line_starts = [line.start() for line in LINE.finditer(document.text)]
    elements = []
    scene, scene_has_content = 0, False
    for (piece, text), label in zip(worded, labels, strict=True):
        if piece.opens_scene and scene_has_content:
            scene, scene_has_content = scene + 1, False
        scene_has_content |= piece.type != "other"
        lines = (bisect_right(line_starts, piece.begin), bisect_right(line_starts, piece.end - 1))
        speakers = tuple(dict.fromkeys(names[name] for name in label.names))
        elements.append(Element(piece.type, lines, (piece.begin, piece.end), text, scene, speakers, label.off_screen))
    return Script(document.text, tuple(elements), cast, form)


def _labels(worded: list[tuple[Piece, str]]) -> list[Label]:
    """The label that holds for each piece. A "(V.O.)" within a speech holds from there on."""
    parsed = (parse_label(text).names for piece, text in worded if piece.type == "speaker")
    soloists = {split_title(names[0]) for names in parsed if len(names) == 1}
    labels: list[Label] = []
    label, unspoken_from = _NOBODY, 0
    for index, (piece, text) in enumerate(worded):
        if piece.type == "speaker":
            label, unspoken_from = parse_label(text), index
            if re.search(r"\w/\w", text):  # "ANA/NURSE" is a doubled role, unless the nurse also speaks alone
                known = tuple(name for name in label.names if split_title(name) in soloists)
                label = Label(known or label.names, label.off_screen)
        elif piece.type == "parenthetical" and is_off_screen(text):
            label = Label(label.names, off_screen=True)
            labels[unspoken_from:] = [label] * (index - unspoken_from)
        elif piece.type != "parenthetical":
            unspoken_from = index + 1
        labels.append(label if piece.type in _SPOKEN else _NOBODY)
    return labels


def _clues(worded: list[tuple[Piece, str]], labels: list[Label], document: Document) -> Clues:
    clues = Clues([], [], [], document.masked)
    for (piece, text), label in zip(worded, labels, strict=True):
        if piece.type == "speaker":
            clues.turns.append(label.names)
        elif piece.type == "description" or (piece.type == "heading" and not text.isupper()):
            clues.descriptions.append(text)
        elif piece.type == "parenthetical" and len(label.names) == 1:
            clues.parentheticals.append((text, label.names[0]))
    return clues
