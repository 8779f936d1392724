"""Speakers whom a script labels by their looks until it knows them better."""

import re
from collections import defaultdict
from typing import NamedTuple

from castlink.text.cast import Name, split_title

_INTRODUCTION = re.compile(
    r"(?:\bI am|\bI['’]m|\b[Nn]ame is|\b[Nn]ame['’]s|^(?:\w+, )?[Tt]his is) ((?:[A-Z][\w.'’-]* ?){1,3})"
)


class Turn(NamedTuple):
    scene: int
    speaker: str  # as written
    words: str


def later_names(turns: list[Turn], shortens_labels: bool) -> dict[tuple[int, str], str]:
    """The better name for some labels, each within one scene.

    A MAN who says "I am Ivo" is IVO, if that label takes over from his. With `shortens_labels`, as in transcripts, a
    "Man" who takes over from a "Tall man" is the same man.
    """
    scenes: dict[int, list[Turn]] = defaultdict(list)
    for turn in turns:
        scenes[turn.scene].append(turn)
    first_turns = {split_title(turn.speaker): index for index, turn in reversed(list(enumerate(turns)))}
    spellings = {split_title(turn.speaker): turn.speaker for turn in turns}
    renamed = {}
    for index, turn in enumerate(turns):
        if not split_title(turn.speaker).is_proper and (said := _INTRODUCTION.search(turn.words)):
            full = split_title(re.split(r"(?<=\w{4})\.", said[1])[0])
            forms = {full, *(Name((), (word,)) for word in full.words if "s" not in full.words)}
            newcomers = [name for name in forms if name.is_proper and first_turns.get(name, -1) > index]
            if len(newcomers) == 1:
                renamed[turn.scene, turn.speaker] = spellings[newcomers[0]]
    for scene, own in scenes.items() if shortens_labels else ():
        renamed |= {(scene, short): long for short, long in _shortened(own).items() if (scene, short) not in renamed}
    return renamed


def _shortened(turns: list[Turn]) -> dict[str, str]:
    """Labels of one word, each with the longer label that had fallen silent before it began."""
    first = {turn.speaker: index for index, turn in reversed(list(enumerate(turns)))}
    last = {turn.speaker: index for index, turn in enumerate(turns)}
    longer: dict[str, list[str]] = defaultdict(list)
    for label in first:
        name = split_title(label)
        if len(name.words) > 1 and not name.is_proper and "s" not in name.words:
            longer[name.words[0] if name.words[0] == "voice" else name.words[-1]].append(label)
    found = {}
    for label, begins in first.items():
        name = split_title(label)
        options = longer.get(" ".join(name.titles + name.words), [])
        if not name.is_proper and len(options) == 1 and last[options[0]] < begins:
            found[label] = options[0]
    return found
