"""The steps from a script and cues to a dialogue."""

import logging
from collections.abc import Sequence

from castlink.cast import Cast
from castlink.dialogue import Cue, Dialogue
from castlink.models import Models
from castlink.script import Script
from castlink.text.timing.align import align
from castlink.text.timing.phrases import aligned_phrases, unaligned_phrases
from castlink.text.timing.pieces import split_pieces
from castlink.text.timing.sentences import Sentences
from castlink.text.timing.speakers import name_lines
from castlink.text.timing.turns import split_turns
from castlink.text.timing.windows import place
from castlink.text.timing.wording import Wording

log = logging.getLogger(__name__)


def time_script(
    script: Script | None, cues: Sequence[Cue], *, cast: Cast | None = None, models: Models | None = None
) -> Dialogue:
    cast = cast or (script.cast if script else Cast())
    elements = script.elements if script else ()
    cues = sorted(cues, key=lambda cue: cue.start)
    pieces = split_pieces(split_turns(cues, cast), cues)
    if script and pieces and (sentences := Sentences.of(script)):
        phrases = aligned_phrases(pieces, cues, align(Wording(pieces, sentences), sentences), sentences)
    else:
        phrases = unaligned_phrases(pieces, cues)
    matched = sum(phrase.found for phrase in phrases) / max(1, sum(phrase.words for phrase in phrases))
    cast, lines = name_lines(phrases, elements, cast)
    scenes, windows = place(phrases, elements)
    return Dialogue(cast, tuple(lines), tuple(scenes), tuple(windows), matched)
