"""What the editing tells: which shots come from one camera set-up, and which faces in them are one person."""

from collections import Counter, deque
from collections.abc import Sequence
from heapq import nlargest

import numpy as np

from castlink.footage import Track
from castlink.video.faces import overlaps
from castlink.video.likeness import FLAT, contrast, correlation, residual
from castlink.video.picture import Image

MEMORY = 24  # shots; a set-up that has been away longer counts as new
CANDIDATES = 4  # of those, the most alike, which are worth the cost of optical flow
LEAST_CORRELATION = 0.3
MOST_RESIDUAL = 0.42  # as a share of the contrast
SAME_PLACE = 0.5  # overlap of two boxes
SAME_SIZE = 1.35  # ratio of their heights
UNLIKE = 0.25  # a cosine below which two faces are not grouped, wherever they stand


class Threader:
    """Takes each shot's first and last thumbnails, in order."""

    def __init__(self) -> None:
        self.threads: list[int] = []  # for each shot
        self.resumes: list[int | None] = []  # for each shot, the earlier one that it takes up again
        self._recent: deque[Image] = deque(maxlen=MEMORY)
        self._count = 0

    def add(self, first: Image, last: Image) -> None:
        scale = max(contrast(first), FLAT)
        # The shot just before is left out: a cut changes the set-up, however alike the two look.
        shots = zip(range(len(self.threads) - len(self._recent), len(self.threads) - 1), self._recent, strict=False)
        likeliest = nlargest(CANDIDATES, ((correlation(end, first), shot, end) for shot, end in shots))
        errors = [(residual(end, first) / scale, shot) for alike, shot, end in likeliest if alike > LEAST_CORRELATION]
        error, shot = min(errors, default=(np.inf, 0))
        if error < MOST_RESIDUAL:
            self.resumes.append(shot)
            self.threads.append(self.threads[shot])
        else:
            self.resumes.append(None)
            self.threads.append(self._count)
            self._count += 1
        self._recent.append(last)


def group_tracks(shots: Sequence[Sequence[Track]], resumes: Sequence[int | None]) -> list[int | None]:
    """A group for each track, shot by shot: a face that a resumed shot shows where it left one is that person."""
    labels: dict[Track, int] = {}
    for tracks, resumed in zip(shots, resumes, strict=True):
        pairs = [(a, b) for a in ([] if resumed is None else shots[resumed]) for b in tracks if _continues(a, b)]
        partners = Counter(track for pair in pairs for track in pair)
        earlier = {b: a for a, b in pairs if partners[a] == partners[b] == 1}
        for track in tracks:
            labels[track] = labels[earlier[track]] if track in earlier else len(labels)
    shared = [label for label, size in Counter(labels.values()).items() if size > 1]
    numbers = {label: number for number, label in enumerate(shared)}
    return [numbers.get(label) for label in labels.values()]


def _continues(earlier: Track, later: Track) -> bool:
    left, found = earlier.boxes[-1], later.boxes[0]
    return bool(
        overlaps(left, found) > SAME_PLACE
        and max(left[3], found[3]) < SAME_SIZE * min(left[3], found[3])
        and earlier.embedding @ later.embedding > UNLIKE
    )
