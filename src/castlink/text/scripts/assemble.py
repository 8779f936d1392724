"""From typed pieces to a script: scenes counted, speakers named."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace

from castlink.cast import Cast
from castlink.script import Element, ElementType, Script
from castlink.text.cast import Clues, Label, gather_cast, is_off_screen, parse_label, split_title
from castlink.text.scripts.conventions import is_act_title
from castlink.text.scripts.introductions import Turn, later_names
from castlink.text.scripts.lines import LINE, Document, plain

MAX_EXTENSION_WORDS = 8  # a longer parenthetical that has "on the phone" tells a story, often about somebody else

_NOBODY = Label((), off_screen=False)
_SPOKEN = ("speaker", "speech", "parenthetical")


@dataclass(slots=True)
class _Draft:
    """An element whose speakers are still spelled as the script spells them."""

    type: ElementType
    span: tuple[int, int]
    text: str
    scene: int
    label: Label = _NOBODY


def assemble(document: Document, listed: Cast | None) -> Script:
    drafts = list(_drafts(document))
    _pass_labels_down(drafts)
    _use_later_names(drafts, document.form)
    cast, names = gather_cast(_clues(drafts, document), listed)
    line_starts = [line.start() for line in LINE.finditer(document.text)]
    elements = tuple(
        Element(
            draft.type,
            (bisect_right(line_starts, draft.span[0]), bisect_right(line_starts, draft.span[1] - 1)),
            draft.span,
            draft.text,
            draft.scene,
            tuple(dict.fromkeys(names[name] for name in draft.label.names)),
            draft.label.off_screen,
        )
        for draft in drafts
    )
    return Script(document.text, elements, cast, document.form)


def _drafts(document: Document) -> Iterator[_Draft]:
    """The pieces that have words. An act title or a cut shares its scene with the heading under it."""
    scene, scene_has_content, new_scene_due = 0, False, False
    for piece in document.pieces:
        masked = document.masked[piece.begin : piece.end]
        if text := plain(masked):
            new_scene_due |= piece.opens_scene and scene_has_content
            if new_scene_due and piece.type != "other":
                scene, scene_has_content, new_scene_due = scene + 1, False, False
            scene_has_content |= piece.type not in ("other", "transition") and not is_act_title(text)
            span = (piece.end - len(masked.lstrip()), piece.begin + len(masked.rstrip()))
            yield _Draft(piece.type, span, text, scene)


def _pass_labels_down(drafts: list[_Draft]) -> None:
    """Give each speech the label above it. A "(V.O.)" within a speech holds from there on."""
    parsed = (parse_label(draft.text).names for draft in drafts if draft.type == "speaker")
    soloists = {split_title(names[0]) for names in parsed if len(names) == 1}
    label, unspoken_from = _NOBODY, 0
    for index, draft in enumerate(drafts):
        if draft.type == "speaker":
            label, unspoken_from = parse_label(draft.text), index
            if re.search(r"\w/\w", draft.text):  # "ANA/NURSE" is a doubled role, unless the nurse also speaks alone
                known = tuple(name for name in label.names if split_title(name) in soloists)
                label = replace(label, names=known or label.names)
        elif draft.type != "parenthetical":
            unspoken_from = index + 1
        elif not label.off_screen and len(draft.text.split()) <= MAX_EXTENSION_WORDS and is_off_screen(draft.text):
            label = replace(label, off_screen=True)
            for above in drafts[unspoken_from:index]:
                above.label = label
        if draft.type in _SPOKEN:
            draft.label = label


def _use_later_names(drafts: list[_Draft], form: str) -> None:
    solos = [draft for draft in drafts if len(draft.label.names) == 1]
    turns = [Turn(draft.scene, draft.label.names[0], draft.text) for draft in solos if draft.type == "speech"]
    renamed = later_names(turns, shortens_labels=form == "transcript")
    for draft in solos:
        if name := renamed.get((draft.scene, draft.label.names[0])):
            draft.label = replace(draft.label, names=(name,))


def _clues(drafts: list[_Draft], document: Document) -> Clues:
    clues = Clues([], [], [], document.masked)
    for draft in drafts:
        if draft.type == "speaker":
            clues.turns.append(draft.label.names)
        elif draft.type == "description" or (draft.type == "heading" and not draft.text.isupper()):
            clues.descriptions.append(draft.text)
        elif draft.type == "parenthetical" and len(draft.label.names) == 1:
            clues.parentheticals.append((draft.text, draft.label.names[0]))
    return clues
