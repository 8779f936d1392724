"""A screenplay's lines, sorted into those that a rule can type and those left for the classifier."""

from dataclasses import dataclass

from castlink.text.scripts.conventions import (
    cue_name,
    is_act_title,
    is_caption,
    is_scene_heading,
    is_shot,
    is_transition,
)
from castlink.text.scripts.furniture import find_furniture, without_scene_numbers
from castlink.text.scripts.lines import Line, Piece, plain, single_spaced
from castlink.text.scripts.screenplay.dual import find_dual_dialogue

RIGHT_MARGIN = 45  # columns: only transitions are set so far in
MAX_NUMBERED_HEADING_WORDS = 8
MAX_TITLES_A_LINE = 0.1


@dataclass(frozen=True, slots=True)
class Body:
    lines: list[Line]  # without page furniture, scene numbers and dual dialogue
    breaks: list[Piece | None]  # for each line, its piece if it is a heading, a transition or the like
    set_aside: list[list[Piece]]  # furniture and dual dialogue, in runs that keep their own order

    @property
    def is_break(self) -> list[bool]:
        return [piece is not None for piece in self.breaks]


def find_body(lines: list[Line], titles: frozenset[int] = frozenset()) -> Body:
    if not 2 < len(titles) <= MAX_TITLES_A_LINE * len(lines):
        titles = frozenset()  # They are the film's title, or the cues.
    lines = single_spaced(lines)
    taken = find_furniture(lines)
    set_aside = [[Piece("other", lines[index].begin, lines[index].end)] for index in taken]
    lines = [line for index, line in enumerate(lines) if index not in taken]
    taken = set()
    for indices, pieces in find_dual_dialogue(lines):
        taken.update(indices)
        set_aside.append(pieces)
    body = Body([], [], set_aside)
    for index, whole in enumerate(lines):
        if index not in taken:
            line = without_scene_numbers(whole)
            under_cue = bool(index) and not line.gap and cue_name(lines[index - 1].text).isupper()
            body.lines.append(line)
            ruled = _typed_by_rule(line, numbered=line is not whole, under_cue=under_cue)
            title = Piece("heading", line.begin, line.end, opens_scene=True) if line.number in titles else None
            body.breaks.append(ruled or title)
    return body


def _typed_by_rule(line: Line, numbered: bool, under_cue: bool) -> Piece | None:
    text = plain(line.text)
    if under_cue and not text[:3].isupper():
        return None  # "Act one." and "Scene two." can be said
    if is_scene_heading(text):
        return Piece("heading", line.begin, line.end, opens_scene=True)
    set_right = line.indent >= RIGHT_MARGIN and line.gap and text.isupper() and text.endswith(":")
    if is_transition(text) or (set_right and not is_shot(text)):
        return Piece("transition", line.begin, line.end)
    if is_act_title(text) and text[0].isupper() and (text.isupper() or text[-1] != "."):
        return Piece("other", line.begin, line.end, opens_scene=True)
    if is_caption(text):
        return Piece("description", line.begin, line.end)
    if numbered and text.isupper():
        is_heading = not is_shot(text) and len(text.split()) <= MAX_NUMBERED_HEADING_WORDS
        return Piece("heading" if is_heading else "description", line.begin, line.end)
    return None
