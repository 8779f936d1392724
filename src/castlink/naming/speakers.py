"""Who speaks the lines that the text leaves in doubt: from moving mouths, spoken names and voices."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from castlink.dialogue import Line
from castlink.naming.cues.references import persons, replies
from castlink.naming.cues.speech import nearness, speaking_chances
from castlink.naming.episode import SURE_LINE, Episode, Matrix
from castlink.naming.trust import softmax

LEAST_CONFIDENCE = 0.5
COMPANY_REACH = 10.0  # seconds within which a speaker out of view is likely to be seen
SELF_ODDS, REPLY_ODDS, NAMED_ODDS = 4.0, 1.2, -3.0  # log-odds for each sure reference
VOICE_PURITY = 0.85  # the share of a voice's lines that are one person's
VOICE_CONSENSUS = 2.0  # how many of a voice's other lines count as independent witnesses, at most


def name_lines(episode: Episode, tracks: Matrix | None = None) -> tuple[Line, ...]:
    """The episode's lines, the doubtful ones named again. `tracks` is Y, once the faces have names."""
    lines = episode.dialogue.lines
    doubtful = [index for index, line in enumerate(lines) if line.confidence < SURE_LINE]
    if not doubtful:
        return lines
    first, second, third = persons(episode)
    odds = np.log(_text_beliefs(episode))
    odds[doubtful] += (SELF_ODDS * first + REPLY_ODDS * replies(episode, second) + NAMED_ODDS * (second + third))[
        doubtful
    ]
    if tracks is not None and len(tracks):
        odds[doubtful] += np.log(_face_beliefs(episode, tracks))[doubtful]
    beliefs = softmax(odds + _voice_odds(lines, softmax(odds)))

    named = list(lines)
    for index in doubtful:
        column = beliefs[index].argmax()
        # No line gets surer than the text could have made it, since the cues here are not independent.
        confidence = min(float(beliefs[index, column]), SURE_LINE - 0.01)
        if column == episode.column(lines[index].speaker):
            confidence = max(confidence, lines[index].confidence)
        elif confidence < LEAST_CONFIDENCE:
            column = episode.null
        speaker = episode.name_at(column)
        named[index] = replace(lines[index], speaker=speaker, confidence=confidence if speaker else 0.0)
    return tuple(named)


def _text_beliefs(episode: Episode) -> Matrix:
    lines = episode.dialogue.lines
    sureness = np.array([min(line.confidence, 0.999) for line in lines])
    beliefs = np.tile((1 - sureness)[:, None] / (episode.null + 1), episode.null + 1)
    beliefs[np.arange(len(lines)), [episode.column(line.speaker) for line in lines]] += sureness
    return beliefs


def _face_beliefs(episode: Episode, tracks: Matrix) -> Matrix:
    """The speaker is one of the faces in view, by mouth and size, or else somebody who is seen around that time."""
    speaking = speaking_chances(episode)
    company = np.minimum(nearness(episode, episode.dialogue.lines, COMPANY_REACH) @ tracks, 1) + 0.5 / tracks.shape[1]
    return speaking @ tracks + (1 - speaking.sum(axis=1))[:, None] * company / company.sum(axis=1, keepdims=True)


def _voice_odds(lines: tuple[Line, ...], beliefs: Matrix) -> Matrix:
    """What the other lines of the same voice say of each line's speaker."""
    heard = np.array([index for index, line in enumerate(lines) if line.voice is not None], dtype=int)
    odds = np.zeros_like(beliefs)
    if len(heard):
        voices = sparse.csr_array(
            (np.ones(len(heard)), ([lines[index].voice for index in heard], np.arange(len(heard))))
        )
        # A line votes as far as it knows anything; one that the user named outvotes all the others.
        weights = np.array([100.0 if lines[index].confidence == 1 else 1.0 for index in heard])[:, None]
        votes = weights * np.maximum(beliefs[heard] - 1 / beliefs.shape[1], 0)
        others = np.maximum(voices.T @ (voices @ votes) - votes, 0)
        total = others.sum(axis=1, keepdims=True)
        shares = VOICE_PURITY * others / (total + 0.3) + (1 - VOICE_PURITY) / beliefs.shape[1]
        odds[heard] = np.log(shares) * np.minimum(np.sqrt(1 + total), VOICE_CONSENSUS)
    return odds
