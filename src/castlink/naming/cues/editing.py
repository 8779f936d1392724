"""What framing and cutting say of who is who, with no text at all."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np
from scipy import sparse

from castlink.naming.episode import Episode, Matrix
from castlink.naming.evidence import Evidence

TOGETHER = 0.1  # seconds that two tracks must share, since trackers may run a frame past a cut
CUT = 0.3  # seconds between one track's end and another's start that count as one moment
THREAD_REACH = 20.0  # seconds within which an editor returns to a set-up
SIDE = 0.1  # how far from the middle, of the frame's width, a face is clearly on one side
SAME_BOX = 0.5  # intersection over union


def shared_frames(episode: Episode) -> Iterator[Evidence]:
    """Two faces in one frame are two people."""
    yield Evidence("shares a frame", together(episode), absent=True, firm=True)


@lru_cache(maxsize=1)  # The solver, the rounding and the questions all ask.
def together(episode: Episode) -> sparse.csr_array:
    """1 for each two tracks that are seen at once in different places: (n_tracks, n_tracks)."""
    pairs = episode.overlaps(episode.spans).tocoo()
    lengths = episode.ends - episode.starts
    long_enough = pairs.data >= np.minimum(TOGETHER, 0.99 * np.minimum(lengths[pairs.row], lengths[pairs.col]))
    first, second = pairs.row[long_enough], pairs.col[long_enough]
    moments = np.maximum(episode.starts[first], episode.starts[second])
    apart = _box_overlap(_boxes_at(episode, first, moments), _boxes_at(episode, second, moments)) < SAME_BOX
    return _ties(episode, first, second, apart & (first < second))


def cuts(episode: Episode) -> Iterator[Evidence]:
    """Shot and reverse shot: a cut goes to someone else, and a later one returns to the same face in its place."""
    pairs = episode.overlaps(episode.spans, THREAD_REACH).tocoo()
    gaps = episode.starts[pairs.col] - episode.ends[pairs.row]
    scenes = np.searchsorted([scene.start for scene in episode.dialogue.scenes], (episode.starts + episode.ends) / 2)
    later = (gaps > -TOGETHER) & (pairs.row < pairs.col) & (scenes[pairs.row] == scenes[pairs.col])
    first, second, gaps = pairs.row[later], pairs.col[later], gaps[later]
    last_boxes = np.array([track.boxes[-1] for track in episode.tracks])
    first_boxes = np.array([track.boxes[0] for track in episode.tracks])
    match = _box_overlap(last_boxes[first], first_boxes[second])
    yield Evidence("same place", _ties(episode, first, second, (gaps >= CUT) * match**2 * np.exp(-gaps / THREAD_REACH)))
    yield Evidence("carries on", _ties(episode, first, second, (gaps < CUT) * match**2))
    yield Evidence("reverse shot", _ties(episode, first, second, (gaps < CUT) * (match < SAME_BOX)), absent=True)
    # The 180° rule: people keep their side of the screen, so a cut across it and one back return to the same person.
    sides = np.tanh((episode.boxes[:, 0] + episode.boxes[:, 2] / 2 - 0.5) / SIDE)
    across = sparse.triu(_ties(episode, first, second, (gaps < CUT) * np.maximum(-sides[first] * sides[second], 0)))
    across = across.multiply(1 / np.maximum(across.sum(axis=1), 1)[:, None]).tocsr()
    back = (across @ across).tocoo()
    yield Evidence("same side", _ties(episode, back.row, back.col, back.data))


def backgrounds(episode: Episode) -> Iterator[Evidence]:
    """Any face may be a stranger's, and a small one is more often so."""
    if not episode.scripted:
        return  # with nothing to weigh against it, this would decide alone
    heights = np.log(episode.boxes[:, 3] + 1e-3)
    for cue, strength in {"stranger": 1.0, "small face": np.median(heights) - heights}.items():
        names = np.zeros((len(episode.tracks), episode.null + 1))
        names[:, episode.null] = strength
        yield Evidence.by_track(cue, names)


def _ties(episode: Episode, first: np.ndarray, second: np.ndarray, strengths: np.ndarray) -> sparse.csr_array:
    ties = sparse.csr_array((strengths.astype(float), (first, second)), (len(episode.tracks),) * 2)
    ties.eliminate_zeros()
    return ties + ties.T


def _boxes_at(episode: Episode, indices: np.ndarray, moments: Matrix) -> Matrix:
    tracks = (episode.tracks[index] for index in indices)
    boxes = [track.boxes[track.times[:-1].searchsorted(moment)] for track, moment in zip(tracks, moments, strict=True)]
    return np.array(boxes).reshape(-1, 4)


def _box_overlap(first: Matrix, second: Matrix) -> Matrix:
    """Intersection over union, row by row."""
    sides = np.minimum(first[:, :2] + first[:, 2:], second[:, :2] + second[:, 2:]) - np.maximum(
        first[:, :2], second[:, :2]
    )
    shared = np.maximum(sides, 0).prod(axis=1)
    return shared / np.maximum(first[:, 2:].prod(axis=1) + second[:, 2:].prod(axis=1) - shared, 1e-12)
