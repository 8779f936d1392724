"""The steps from a script and cues to a dialogue."""

import logging
from collections.abc import Sequence

from castlink.cast import Cast
from castlink.dialogue import Cue, Dialogue
from castlink.errors import MissingExtraError
from castlink.models import Models
from castlink.script import Script
from castlink.text.timing.align import Evidence, align
from castlink.text.timing.encoder import MissingModelError, embed
from castlink.text.timing.meaning import Meaning, temper
from castlink.text.timing.phrases import Phrase, aligned_phrases, unaligned_phrases
from castlink.text.timing.pieces import Piece, split_pieces
from castlink.text.timing.rewording import reword_line
from castlink.text.timing.runs import drop_asides, keep_believable
from castlink.text.timing.sentences import Sentences
from castlink.text.timing.speakers import name_lines
from castlink.text.timing.turns import split_turns
from castlink.text.timing.windows import place
from castlink.text.timing.wording import Wording

log = logging.getLogger(__name__)

# Shares of the subtitles' words. A much rewritten draft has about 0.4 in place, and an unrelated script under 0.05.
LEAST_MATCH = 0.15
LEAST_TRANSLATED = 0.25  # Meanings agree by chance more often than words do.
LEAST_VOCABULARY = 0.5  # of the words that a script in the same language would be expected to have


def time_script(
    script: Script | None,
    cues: Sequence[Cue],
    *,
    cast: Cast | None = None,
    models: Models | None = None,
    reword: bool = False,
) -> Dialogue:
    """Give each line of the subtitles a speaker, and each scene and element of the script its time.

    `cast` takes the place of the script's. `models` is needed only for subtitles in another language than the script.
    `reword` is for recognised speech: misheard words and names take the script's spelling.
    A script that does not match is reported in a warning, and names nobody.
    """
    cast = cast or (script.cast if script else Cast())
    elements = script.elements if script else ()
    cues = sorted(dict.fromkeys(cues), key=lambda cue: cue.start)  # Styled files draw a cue once for each layer.
    pieces = split_pieces(split_turns(cues, cast), cues)
    if script and pieces:
        phrases, matched = _match(pieces, cues, Sentences.of(script), models or Models.at())
    else:
        phrases, matched = unaligned_phrases(pieces, cues), 0.0
    cast, lines = name_lines(phrases, elements, cast)
    if reword:
        lines = [line if line.element is None else reword_line(line, elements[line.element]) for line in lines]
    scenes, windows = place(drop_asides(phrases, elements), elements)
    return Dialogue(cast, tuple(lines), tuple(scenes), tuple(windows), matched)


def _match(pieces: list[Piece], cues: list[Cue], sentences: Sentences, models: Models) -> tuple[list[Phrase], float]:
    """The phrases with their sources, and the share of words that have one."""
    if not sentences:
        _report_mismatch(0.0, "It has no speeches.")
        return unaligned_phrases(pieces, cues), 0.0

    def attempt(evidence: Evidence) -> tuple[list[Phrase], float]:
        phrases = aligned_phrases(pieces, cues, align(evidence, sentences), sentences)
        phrases = keep_believable(phrases, script_matches=True)
        return phrases, sum(phrase.found for phrase in phrases) / sum(phrase.words for phrase in phrases)

    phrases, matched = attempt(wording := Wording(pieces, sentences))
    if matched >= LEAST_MATCH:
        return phrases, matched
    advice = "Is it the right episode, or an early draft?"
    if wording.known_share < LEAST_VOCABULARY * wording.expected_share:
        try:
            vectors = embed([piece.text for piece in pieces] + sentences.texts, models)
        except (MissingExtraError, MissingModelError) as error:
            advice = f"They seem to be in two languages. {error}"
        else:
            translated, matched = attempt(Meaning(pieces, sentences.texts, vectors))
            if matched >= LEAST_TRANSLATED:
                return list(map(temper, translated)), matched
    _report_mismatch(matched, advice)
    return keep_believable(phrases, script_matches=False), matched


def _report_mismatch(matched: float, advice: str) -> None:
    log.warning("The script does not match the subtitles: %.0f%% of their words are in it. %s", 100 * matched, advice)
