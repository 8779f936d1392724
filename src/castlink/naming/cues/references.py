"""What the names that people speak say of who is there (the talk's "Naming without a screenplay")."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from scipy import sparse

from castlink.dialogue import Line
from castlink.naming.cues.speech import REPLY_GAP, nearness, speaking_chances
from castlink.naming.episode import Episode, Matrix
from castlink.naming.events import Inferred
from castlink.naming.evidence import Evidence
from castlink.naming.turns import Turns
from castlink.span import Span

MISHEARD = 0.05  # the chance that whoever plainly speaks a line does not
NEAR, AROUND = 5.0, 25.0  # seconds


def references(episode: Episode) -> Iterator[Evidence]:
    """In the first person a name is the speaker's, in the second a listener's, in the third somebody's elsewhere."""
    lines = episode.dialogue.lines
    if not episode.dialogue.references:
        return
    turns, speaking = Turns(episode), speaking_chances(episode)
    bags = {
        "speaks around": _other_lines(lines, AROUND) @ speaking,
        "seen soon after": episode.overlaps([Span(line.end, line.end + NEAR) for line in lines]),
        "shown near": _screen_shares(episode, NEAR),
    }
    inferred = {
        "speaks": lambda members: np.sqrt(turns.roles(members).speaks),
        "is silent": lambda members: np.log1p(MISHEARD - turns.roles(members).speaks),
        "answers": lambda members: np.sqrt(turns.roles(members).answers),
    }
    first, second, third = persons(episode)
    for event, names, cues in (
        ("names themselves", first, ("speaks", "shown near")),
        ("called by name", second, ("is silent", "answers", *bags)),
        ("talked about", third, ("is silent", "answers", *bags)),
    ):
        for cue in cues:
            if cue in bags:
                yield Evidence(f"{event}: {cue}", bags[cue], names, event=event)
            else:
                yield Inferred(f"{event}: {cue}", speaking, names, event=event, feature=inferred[cue])


def persons(episode: Episode) -> tuple[Matrix, Matrix, Matrix]:
    """How surely each line names each person in the first, second and third person: each (n_lines, n_names + 1)."""
    found = np.zeros((3, len(episode.dialogue.lines), episode.null + 1))
    for reference in episode.dialogue.references:
        cell = found[:, reference.line, episode.column(reference.name)]
        np.maximum(cell, (reference.first, reference.second, reference.third), out=cell)
    found[:, :, episode.null] = 0
    return found[0], found[1], found[2]


def replies(episode: Episode, addressed: Matrix) -> Matrix:
    """Whoever is addressed is likely to speak the next line, and a little less to have spoken the last."""
    following = next_lines(episode)
    return (following.T @ addressed + 0.5 * (following @ addressed)) * (1 - addressed)


def next_lines(episode: Episode) -> sparse.csr_array:
    """1 from each line to the next, where that follows soon enough to be a reply: (n_lines, n_lines)."""
    lines = episode.dialogue.lines
    close = np.flatnonzero([after.start - before.end < REPLY_GAP for before, after in pairwise(lines)])
    return sparse.csr_array((np.ones(len(close)), (close, close + 1)), (len(lines), len(lines)))


def _other_lines(lines: tuple[Line, ...], reach: float) -> sparse.csr_array:
    """exp(-seconds between each two lines / reach), over the few lines on either side: (n_lines, n_lines)."""
    middles = np.array([(line.start + line.end) / 2 for line in lines])
    offsets = range(1, min(int(reach) + 1, len(lines)))
    weights = [np.exp(-abs(middles[offset:] - middles[:-offset]) / reach) for offset in offsets]
    later = sparse.diags_array([np.zeros(len(lines)), *weights], offsets=[0, *offsets])
    return sparse.csr_array(later + later.T)


def _screen_shares(episode: Episode, reach: float) -> sparse.csr_array:
    shown = (episode.ends - episode.starts) * episode.boxes[:, 3]
    near = nearness(episode, episode.dialogue.lines, reach).multiply(shown)
    return sparse.csr_array(near.multiply(1 / (near.sum(axis=1) + 0.1)[:, None]))
