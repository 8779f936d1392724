"""What the names that people speak say of who is there (the talk's "Naming without a screenplay")."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
from scipy import sparse

from castlink.dialogue import Line
from castlink.naming.cues.speech import REPLY_GAP, nearness, speaking_chances
from castlink.naming.episode import Episode, Matrix
from castlink.naming.evidence import Evidence
from castlink.span import Span

REACTION = 1.5  # seconds after a line in which the editor shows whom it was said to
NEAR, AROUND = 5.0, 25.0  # seconds


def references(episode: Episode) -> Iterator[Evidence]:
    """In the first person a name is the speaker's, in the second a listener's, in the third somebody's elsewhere."""
    lines = episode.dialogue.lines
    if not episode.dialogue.references:
        return
    speaking = speaking_chances(episode)
    bags = {
        "speaks": speaking,
        "speaks near": _shares(_other_lines(lines, NEAR) @ speaking),
        "speaks around": _other_lines(lines, AROUND) @ speaking,
        "seen just after": episode.overlaps([Span(line.end, line.end + REACTION) for line in lines]),
        "seen soon after": episode.overlaps([Span(line.end, line.end + NEAR) for line in lines]),
        "shown near": _screen_shares(episode, NEAR),
        "shown around": _screen_shares(episode, AROUND),
    }
    first, second, third = persons(episode)
    for cue in ("speaks", "shown near"):
        yield Evidence(f"names themselves: {cue}", bags[cue], first, event="names themselves")
    for event, names in {"called by name": second, "talked about": third}.items():
        yield from (Evidence(f"{event}: {cue}", bag, names, event=event) for cue, bag in bags.items())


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
    return _shares(nearness(episode, episode.dialogue.lines, reach).multiply(shown))


def _shares(rows: sparse.csr_array) -> sparse.csr_array:
    return sparse.csr_array(rows.multiply(1 / (rows.sum(axis=1) + 0.1)[:, None]))
