"""Fan transcripts and stage plays, where a speech follows its speaker's name on the same line."""

import re
from dataclasses import replace

from castlink.text.scripts.asides import cut_speech, find_asides
from castlink.text.scripts.furniture import MIN_PAGES, find_furniture
from castlink.text.scripts.lines import Document, Line, Piece, mask_spans, plain, single_spaced
from castlink.text.scripts.transcript.directions import SCENE_TAG, changes_scene, cut_direction, is_credit, is_marker
from castlink.text.scripts.transcript.labels import Labels, find_labels
from castlink.text.scripts.transcript.paragraphs import Paragraph, find_paragraphs

__all__ = ["cut_transcript", "find_labels"]

_SOUNDS_SPOKEN = re.compile(r"\b(?:I|[Mm]y|me|[Yy]our?)\b|[?!]")
_SOUNDS_TOLD = re.compile(
    r"^(?:He|She|They|We (?:see|hear)|Every(?:one|body)|Enter|Exit|Exeunt)\b|(?i:^(?:the )?end\b)"
)
_QUOTATION = re.compile(r"[\"“][^\"“”]*[\"”]")
_PLACE = re.compile(r"\[[A-Z][^\[\].!?]{1,40}\]")


def cut_transcript(document: Document, lines: list[Line], labels: Labels) -> Document:
    masked, lines = _without_page_breaks(document.masked, single_spaced(lines), labels)
    paragraphs = find_paragraphs(masked, lines, labels, document.titles)
    texts = [masked[paragraph.begin : paragraph.end] for paragraph in paragraphs]
    matches = [labels.match(text) for text in texts]
    unlabelled = [plain(text) for text, label in zip(texts, matches, strict=True) if not label]
    brackets_directions = sum(1 if text[0] in "([" else 0 if is_marker(text) else -1 for text in unlabelled) > 0
    brackets_places = _brackets_places(unlabelled)
    pieces: list[Piece] = []
    for paragraph, text, label in zip(paragraphs, texts, matches, strict=True):
        follows_speech = bool(pieces) and pieces[-1].type in ("speech", "parenthetical")
        if label:
            pieces += _cut_turn(masked, paragraph, label)
        elif follows_speech and brackets_directions and not paragraph.is_title and _continues_speech(text, labels):
            pieces += cut_speech(masked, paragraph.begin, paragraph.end)
        else:
            is_title = paragraph.is_title or (brackets_places and bool(_PLACE.fullmatch(text)))
            pieces += cut_direction(masked, paragraph.begin, paragraph.end, is_title)
    return replace(document, masked=masked, form="transcript", pieces=pieces)


def _without_page_breaks(masked: str, lines: list[Line], labels: Labels) -> tuple[str, list[Line]]:
    """A printed transcript has headers and page numbers, even in the middle of a sentence."""
    furniture = {
        index
        for index in find_furniture(lines)
        if not is_marker(text := lines[index].text) and not (labels.match(text) and text[-1] in ".?!")
    }
    if not MIN_PAGES <= len(furniture) < len(lines) / 2:
        return masked, lines
    kept: list[Line] = []
    for index, line in enumerate(lines):
        if index not in furniture:
            goes_on = index - 1 in furniture and kept and (kept[-1].text[-1].islower() or line.text[0].islower())
            kept.append(line._replace(gap=0) if goes_on else line)
    return mask_spans(masked, [(lines[index].begin, lines[index].end) for index in sorted(furniture)]), kept


def _cut_turn(masked: str, paragraph: Paragraph, label: re.Match[str]) -> list[Piece]:
    origin = paragraph.begin
    asides = find_asides(masked, origin + label.start("asides"), origin + label.end("asides"))
    pieces = [Piece("speaker", origin + label.start("name"), origin + label.end("name"))]
    pieces += [Piece("parenthetical", begin, end) for begin, end in asides]
    for piece in cut_speech(masked, origin + label.end(), paragraph.end):
        text = plain(masked[piece.begin : piece.end])
        is_last = piece.end >= paragraph.end - 1
        if piece.type == "parenthetical" and is_last and pieces[-1].type == "speech" and changes_scene(text):
            pieces += cut_direction(masked, piece.begin, piece.end, is_title=False)
        else:
            pieces.append(piece)
    return pieces


def _continues_speech(text: str, labels: Labels) -> bool:
    """Where directions stand in brackets, a bare paragraph is spoken, unless it tells what somebody does."""
    if text[0] in "([" or is_marker(plain(text)) or changes_scene(text) or ":" in text[:30] or is_credit(text):
        return False
    if text[0].islower() or _SOUNDS_SPOKEN.search(_QUOTATION.sub("", text)):
        return True
    is_title = (text.isupper() or text.istitle()) and text[-1].isalnum()
    return (
        not is_title and not _SOUNDS_TOLD.search(text) and not any(map(labels.is_recurring, re.findall(r"\w+", text)))
    )


def _brackets_places(unlabelled: list[str]) -> bool:
    """Whether this transcript gives each scene's place in square brackets, and what happens in round ones."""
    squared = [text for text in unlabelled if text[0] == "["]
    places = sum(bool(_PLACE.fullmatch(text)) and not SCENE_TAG.match(text) for text in squared)
    return any(text[0] == "(" for text in unlabelled) and places > 0.8 * len(squared)
