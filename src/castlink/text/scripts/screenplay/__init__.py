"""Screenplays, where a speaker's name stands on a line of its own."""

from collections.abc import Iterator
from dataclasses import replace

from castlink.text.scripts.asides import cut_speech, find_asides
from castlink.text.scripts.furniture import REVISION_MARK
from castlink.text.scripts.lines import Document, Line, Piece, is_wrapped, mask, mask_spans, split_lines
from castlink.text.scripts.screenplay.body import Body, find_body
from castlink.text.scripts.screenplay.classifier import fitted_classifier
from castlink.text.scripts.screenplay.context import correct_in_context, with_resumed_speeches

LONG_HEADING = 40  # characters


def cut_screenplay(document: Document, lines: list[Line]) -> Document:
    masked = mask(REVISION_MARK, document.masked)
    body = find_body(lines if masked == document.masked else split_lines(masked), document.titles)
    wrapped = is_wrapped(body.lines)
    paragraphs = correct_in_context(_paragraphs(body, masked, wrapped), masked)
    if wrapped:
        # A typed page gives each line one type, so a direction within a line of speech only drops out of the words.
        masked = mask_spans(masked, _closed_asides(masked, paragraphs))
        runs = [[piece] for piece in paragraphs]
    else:
        runs = [cut_speech(masked, p.begin, p.end) if p.type == "speech" else [p] for p in paragraphs]
    in_order = sorted(runs + body.set_aside, key=lambda run: run[0].begin)
    return replace(document, masked=masked, form="screenplay", pieces=[piece for run in in_order for piece in run])


def _paragraphs(body: Body, masked: str, wrapped: bool) -> list[Piece]:
    pieces: list[Piece] = []
    may_continue = False
    types = fitted_classifier().predict(body.lines, body.is_break)
    if wrapped:
        types = with_resumed_speeches(body.lines, types)
    for index, (line, ruled, kind) in enumerate(zip(body.lines, body.breaks, types, strict=True)):
        continues = may_continue and not ruled and not line.gap and pieces[-1].type == kind
        if (continues or (kind == "description" and _ends_heading(body, index))) and masked[
            pieces[-1].end : line.begin
        ].isspace():
            pieces[-1] = pieces[-1]._replace(end=line.end)
        else:
            pieces.append(ruled or Piece(kind, line.begin, line.end))
        is_closed = kind == "speaker" or (kind == "parenthetical" and line.text.endswith((")", "]")))
        may_continue = wrapped and not ruled and not is_closed
    return pieces


def _ends_heading(body: Body, index: int) -> bool:
    """Whether a line is the rest of a heading too long for one: in capitals, right under it, with space below."""
    if not 0 < index < len(body.lines) - 1 or body.breaks[index]:
        return False
    above, line, below = body.lines[index - 1 : index + 2]
    heading = body.breaks[index - 1]
    is_long = heading is not None and heading.type == "heading" and len(above.text) >= LONG_HEADING
    return is_long and line.text.isupper() and not line.gap and below.gap > 0


def _closed_asides(masked: str, pieces: list[Piece]) -> Iterator[tuple[int, int]]:
    for piece, below in zip(pieces, [*(piece.type for piece in pieces[1:]), None], strict=False):
        for begin, end in find_asides(masked, piece.begin, piece.end) if piece.type == "speech" else ():
            if (masked[end - 1] in ")]}" or below == "parenthetical") and (begin, end) != (piece.begin, piece.end):
                yield begin, end
