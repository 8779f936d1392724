"""What the lines say of who is on screen: speakers are, and so are the people they talk to."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import groupby

import numpy as np
from scipy import sparse

from castlink.dialogue import Line
from castlink.naming.episode import Episode, Matrix
from castlink.naming.evidence import Evidence
from castlink.span import Span

REPLY_GAP = 6.0  # seconds of silence after which the next speaker is no longer answering
CONVERSATION_REACH = 30.0  # seconds over which a line's pull fades
MOUTH_SAMPLES = 4  # fewer than this make a mouth's motion half as telling
# The cues' weights are fitted on another tracker's lip motion. castlink's own measure sets speakers and listeners up to
# twice as many standard deviations apart (`python -m benchmarks.clips mouths`).
OWN_MOUTHS = 2.0
IN_VIEW, MOUTH_WEIGHT = 4.0, 2.0  # odds that a face in view speaks, against someone out of view; nats for its mouth


def speeches(episode: Episode) -> Iterator[Evidence]:
    """Eq. 4: the speaker of each speech is on one of the tracks that overlap it."""
    named = (line for line in episode.dialogue.lines if line.speaker)
    runs = [list(run) for _, run in groupby(named, lambda line: (line.speaker, line.element))]
    bags = episode.overlaps([Span(run[0].start, run[-1].end) for run in runs])
    yield Evidence("speech", bags.sign(), episode.name_rows([run[0].speaker for run in runs]))


def speakers(episode: Episode) -> Iterator[Evidence]:
    """A face that is seen while someone speaks may be theirs, all the more if it is the only or the largest one."""
    lines = episode.dialogue.lines
    names, shares = speaker_rows(episode), episode.shares(lines)
    yield Evidence("speaking", shares, names)
    through = episode.overlaps(lines).multiply(1 / _lengths(episode)[:, None])
    yield Evidence("seen through the line", sparse.csr_array(through), names)
    yield Evidence("largest face", prominence(episode), names)
    off_screen = episode.name_rows([line.speaker if line.off_screen else None for line in lines])
    yield Evidence("off screen", shares, off_screen, absent=True)


def mouths(episode: Episode) -> Iterator[Evidence]:
    """A mouth that moves during a line is the speaker's, and a still one is a listener's."""
    activity, names = mouth_activity(episode), speaker_rows(episode)
    yield Evidence("moving mouth", activity.maximum(0), names)
    yield Evidence("still mouth", (-activity).maximum(0), names, absent=True)


def listeners(episode: Episode) -> Iterator[Evidence]:
    """Whoever spoke last, or answers next, is being talked to, and is shown listening."""
    lines = episode.dialogue.lines
    before, after = ([other.speaker if other else None for other in side] for side in partners_of(lines))
    yield Evidence("spoken to", episode.shares(lines), episode.name_rows(before, 0.5) + episode.name_rows(after, 0.5))


def conversations(episode: Episode) -> Iterator[Evidence]:
    """People are on screen around the times at which they speak, the more so the more they say."""
    lines = episode.dialogue.lines
    seconds = speaker_rows(episode) * np.array([line.end - line.start for line in lines])[:, None]
    talk = nearness(episode, lines, CONVERSATION_REACH).T @ seconds
    yield Evidence.by_track("speaks nearby", np.log1p(20 * talk / CONVERSATION_REACH))


def nearness(episode: Episode, lines: tuple[Line, ...] | list[Line], reach: float) -> sparse.csr_array:
    """exp(-seconds between each line and each track / reach): (n_lines, n_tracks)."""
    near = episode.overlaps(lines, 3 * reach).tocoo()
    starts, ends = np.array([line.start for line in lines]), np.array([line.end for line in lines])
    gaps = np.maximum(starts[near.row] - episode.ends[near.col], episode.starts[near.col] - ends[near.row])
    near.data = np.exp(-np.maximum(gaps, 0) / reach)
    return near.tocsr()


def prominence(episode: Episode) -> sparse.csr_array:
    """Each track's share of the face area that is on screen during each line: (n_lines, n_tracks)."""
    areas = episode.overlaps(episode.dialogue.lines).multiply(episode.boxes[:, 3] ** 2).tocsr()
    return sparse.csr_array(areas.multiply(1 / np.maximum(areas.sum(axis=1), 1e-9)[:, None]))


def speaking_chances(episode: Episode) -> sparse.csr_array:
    """The chance that each track speaks each line, by its mouth and size alone: (n_lines, n_tracks)."""
    seen = episode.overlaps(episode.dialogue.lines).tocoo()
    activity = mouth_activity(episode)[seen.row, seen.col] if seen.nnz else np.zeros(0)
    size = np.minimum(episode.boxes[seen.col, 3] / max(np.median(episode.boxes[:, 3]), 1e-6), 1.5)
    seen.data *= IN_VIEW / _lengths(episode)[seen.row] * np.exp(MOUTH_WEIGHT * activity) * size
    return sparse.csr_array(seen.multiply(1 / (1 + seen.sum(axis=1))[:, None]))


def _lengths(episode: Episode) -> Matrix:
    return np.array([max(line.end - line.start, 0.1) for line in episode.dialogue.lines])


@lru_cache(maxsize=1)  # several cues ask for it in turn
def mouth_activity(episode: Episode) -> sparse.csr_array:
    """Below zero for still and above for talking, for each line and track. Ranks make it free of the tracker's unit."""
    lines = episode.dialogue.lines
    pairs = episode.overlaps(lines).tocoo()
    motion, samples = np.zeros(pairs.nnz), np.zeros(pairs.nnz)
    for index, (row, column) in enumerate(zip(pairs.row.tolist(), pairs.col.tolist(), strict=True)):
        track = episode.tracks[column]
        if track.mouth is not None:
            values = track.mouth[slice(*track.times.searchsorted((lines[row].start, lines[row].end)))]
            values = np.abs(values[np.isfinite(values)])
            motion[index], samples[index] = values.sum() / max(len(values), 1), len(values)
    measured = np.sort(motion[samples > 0])
    rank = (measured.searchsorted(motion) + measured.searchsorted(motion, side="right")) / max(len(measured), 1) - 1
    pairs.data = rank * np.sqrt(np.minimum(pairs.data, 2)) * samples / (samples + MOUTH_SAMPLES)
    return pairs.tocsr() * (OWN_MOUTHS if episode.footage.shots else 1.0)


def partners_of(lines: tuple[Line, ...]) -> tuple[list[Line | None], list[Line | None]]:
    """For each line, the nearest line of somebody else before it and after it, within one exchange."""

    def scan(ordered: tuple[Line, ...]) -> list[Line | None]:
        partners: list[Line | None] = []
        for previous, line in zip((None, *ordered), ordered, strict=False):
            if previous is None or max(line.start - previous.end, previous.start - line.end) > REPLY_GAP:
                partners.append(None)
            else:
                partners.append(partners[-1] if previous.speaker == line.speaker else previous)
        return partners

    return scan(lines), scan(lines[::-1])[::-1]


def speaker_rows(episode: Episode) -> Matrix:
    lines = episode.dialogue.lines
    return episode.name_rows(
        [line.speaker for line in lines], [line.confidence * (not line.off_screen) for line in lines]
    )
