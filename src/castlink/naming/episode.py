"""All that naming knows of one video."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from castlink.cast import Cast
from castlink.dialogue import Dialogue, Line, Scene
from castlink.footage import Footage, Shot, Track
from castlink.gallery import Gallery
from castlink.mentions import Mentions
from castlink.script import Mention, Script
from castlink.span import Span

Matrix = NDArray[np.float64]
Timed = Span | Line | Scene | Shot

SURE_LINE = 0.9  # the confidence from which a line's speaker is left as the text has it
SHORTEST_TRACK = 0.04  # seconds: a face seen once still lasts a frame


@dataclass(frozen=True, eq=False)
class Episode:
    cast: Cast
    footage: Footage
    dialogue: Dialogue
    script: Script | None = None
    found_mentions: Mentions | None = None
    gallery: Gallery | None = None
    pinned_tracks: Mapping[int, str | None] = field(default_factory=dict)  # the user's corrections, by index
    pinned_mentions: Mapping[int, str | None] = field(default_factory=dict)
    newcomers: tuple[str, ...] = ()  # those of `cast` whom only corrections name
    renamed: Mapping[str, str] = field(default_factory=dict)  # from a name in the text to its name in `cast`

    @property
    def tracks(self) -> tuple[Track, ...]:
        return self.footage.tracks

    @property
    def mentions(self) -> tuple[Mention, ...]:
        return self.found_mentions.items if self.found_mentions else ()

    @cached_property
    def scripted(self) -> bool:
        """Whether a script or labels say who speaks a fair part of the lines."""
        lines = self.dialogue.lines
        return sum(bool(line.speaker) and line.confidence >= SURE_LINE for line in lines) > len(lines) / 4

    @cached_property
    def null(self) -> int:
        """The column of the NULL person: anyone who is not in the cast."""
        return len(self.cast)

    @cached_property
    def starts(self) -> Matrix:
        return np.array([track.times[0] for track in self.tracks])

    @cached_property
    def ends(self) -> Matrix:
        return np.maximum([track.times[-1] for track in self.tracks], self.starts + SHORTEST_TRACK)

    @cached_property
    def spans(self) -> list[Span]:
        return [Span(start, end) for start, end in zip(self.starts.tolist(), self.ends.tolist(), strict=True)]

    @cached_property
    def boxes(self) -> Matrix:
        """Each track's mean box, (n_tracks, 4)."""
        return np.array([track.boxes.mean(axis=0) for track in self.tracks]).reshape(-1, 4)

    @cached_property
    def embeddings(self) -> Matrix:
        """Rows of unit length, (n_tracks, d)."""
        vectors = np.array([track.embedding for track in self.tracks], dtype=np.float64)
        return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-30)

    def overlaps(self, spans: Sequence[Timed], margin: float = 0.0) -> sparse.csr_array:
        """The seconds that each span, widened by `margin` at both ends, shares with each track: (n_spans, n_tracks)."""
        starts = np.array([span.start for span in spans]) - margin
        ends = np.array([span.end for span in spans]) + margin
        first = np.searchsorted(np.maximum.accumulate(self.ends), starts, side="right")
        counts = np.maximum(np.searchsorted(self.starts, ends) - first, 0)
        rows = np.repeat(np.arange(len(spans)), counts)
        tracks = np.arange(counts.sum()) + np.repeat(first - (counts.cumsum() - counts), counts)
        seconds = np.minimum(ends[rows], self.ends[tracks]) - np.maximum(starts[rows], self.starts[tracks])
        shared = seconds > 0
        return sparse.csr_array((seconds[shared], (rows[shared], tracks[shared])), (len(spans), len(self.tracks)))

    def shares(self, spans: Sequence[Timed], margin: float = 0.0) -> sparse.csr_array:
        """The share of each track that lies in each span: (n_spans, n_tracks)."""
        return sparse.csr_array(self.overlaps(spans, margin).multiply(1 / (self.ends - self.starts)))

    def column(self, name: str | None) -> int:
        return self.null if name is None else self.cast.columns.get(self.renamed.get(name, name), self.null)

    def name_at(self, column: int) -> str | None:
        return None if column == self.null else self.cast.people[column].name

    def name_rows(self, names: Sequence[str | None], weights: Sequence[float] | float = 1.0) -> Matrix:
        """A row for each name with its weight in that name's column; a row of zeros for None."""
        rows = np.zeros((len(names), self.null + 1))
        rows[np.arange(len(names)), [self.column(name) for name in names]] = weights
        rows[:, self.null] = 0
        return rows

    def window(self, element: int) -> Span | None:
        return self.dialogue.windows[element] if self.dialogue.windows else None
