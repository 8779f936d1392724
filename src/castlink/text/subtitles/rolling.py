"""Rolling captions, in which each row stays on screen while the next one is added below it."""

from dataclasses import replace
from itertools import pairwise

from castlink.dialogue import Cue

ROLLING_SHARE = 0.4  # of cues that repeat the one before; in other files a repeated row is said twice
FEWEST_REPEATS = 2
LONGEST_BREAK = 0.5  # seconds between two cues, past which the screen was cleared
FLICKER = 0.05  # seconds; a cue this short only moves the rows up


def drop_repeats(cues: list[Cue]) -> list[Cue]:
    """Keep each row in the cue that first shows it, if the file as a whole rolls."""
    fresh = [cue.text for cue in cues[:1]] + [_new_text(before, cue) for before, cue in pairwise(cues)]
    grown = sum(bool(text) and text != cue.text for text, cue in zip(fresh, cues, strict=True))
    if grown < max(FEWEST_REPEATS, ROLLING_SHARE * sum(map(bool, fresh))):
        return cues
    kept: list[Cue] = []
    for text, cue in zip(fresh, cues, strict=True):
        if text:
            kept.append(replace(cue, text=text))
        elif cue.end - cue.start > FLICKER:
            kept[-1] = replace(kept[-1], end=max(cue.end, kept[-1].end))
    return kept


def _new_text(before: Cue, cue: Cue) -> str:
    """What is left of a cue without the last rows of the one before. The last of them may have grown by words."""
    if cue.start - before.end > LONGEST_BREAK:
        return cue.text
    rows = before.text.split("\n")[-cue.text.count("\n") - 1 :]
    for first in range(len(rows)):
        repeated = "\n".join(rows[first:])
        if (cue.text + "\n").startswith((repeated + "\n", repeated + " ")):
            return cue.text[len(repeated) :].strip()
    return cue.text
