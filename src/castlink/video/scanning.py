"""The one pass over a video. This thread decodes and finds cuts, while others find and track the faces."""

from bisect import bisect_left, bisect_right
from collections import deque
from collections.abc import Callable
from concurrent.futures import Executor, Future
from dataclasses import dataclass, field
from typing import TypeVar

from castlink.footage import Track
from castlink.span import Span
from castlink.video.decoding import Decoded
from castlink.video.faces import Detector, Embedder
from castlink.video.picture import Display, Image
from castlink.video.sampling import Glimpse, Sample, take_samples
from castlink.video.shots import CutFinder
from castlink.video.threads import Threader
from castlink.video.tracking import track_faces

T = TypeVar("T")

SAMPLE_RATE = 4  # frames searched a second
MOMENT = 0.085  # seconds in which lips move but a head hardly turns
BATCH = 4  # samples searched together
LONGEST_PART = 20 * SAMPLE_RATE  # samples tracked together; a longer shot is tracked in parts, to bound memory


@dataclass(slots=True)
class ScannedShot:
    sampled: Span  # from its first sample to its last
    parts: list[Future[list[Track]]] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class _Pending:
    """A sample that waits for the end of its shot."""

    time: float
    thumbnail: Image
    batch: Future[list[Sample]]
    place: int


class Scanner:
    """Takes decoded frames in order. After `finish`, it holds the cuts and each shot's tracks."""

    def __init__(self, display: Display, detector: Detector, embedder: Embedder, pool: Executor, workers: int) -> None:
        self.finder = CutFinder()
        self.threader = Threader()
        self.shots: list[ScannedShot] = []  # those long enough to hold a sample
        self._display, self._detector, self._embedder = display, detector, embedder
        self._pool, self._backlog = pool, workers + 3
        self._jobs: deque[Future] = deque()
        self._batch: list[tuple[Glimpse, Image]] = []
        self._pending: list[_Pending] = []
        self._opening: Image | None = None  # the first thumbnail of a shot that is partly handed on
        self._recent: deque[Decoded] = deque()
        self._slot = -1

    def add(self, decoded: Decoded) -> None:
        thumbnail = self._display.thumbnail(decoded.frame)
        self.finder.add(decoded.time, thumbnail, decoded.follows_gap)
        if (slot := int(decoded.time * SAMPLE_RATE + 0.01)) > self._slot:
            self._slot = slot
            self._batch.append((self._glimpse(decoded), thumbnail))
        self._recent.append(decoded)
        while len(self._recent) > 1 and self._recent[1].time <= decoded.time - MOMENT:
            self._recent.popleft()
        if len(self._batch) == BATCH:
            self._search()
            self._track(self.finder.settled)

    def finish(self) -> None:
        self.finder.finish()
        if self._batch:
            self._search()
        self._track(float("inf"))
        if self._pending:
            self._submit_part(len(self._pending), ends_shot=True)

    def _glimpse(self, decoded: Decoded) -> Glimpse:
        earlier = min(self._recent, key=lambda other: abs(decoded.time - MOMENT - other.time), default=None)
        picture = self._display.picture(decoded.frame)
        return Glimpse(decoded.time, picture, self._display.picture(earlier.frame) if earlier else None)

    def _search(self) -> None:
        job = self._submit(take_samples, [frame for frame, _ in self._batch], self._detector)
        self._pending += [_Pending(frame.time, image, job, n) for n, (frame, image) in enumerate(self._batch)]
        self._batch = []

    def _track(self, settled: float) -> None:
        """Hand on the samples of each shot that is known to have ended."""
        cuts = self.finder.cuts
        while self._pending:
            times = [sample.time for sample in self._pending]
            following = bisect_right(cuts, times[0])
            if following < len(cuts) and cuts[following] <= min(settled, times[-1]):
                self._submit_part(bisect_left(times, cuts[following]), ends_shot=True)
            elif bisect_left(times, settled) > LONGEST_PART:
                self._submit_part(LONGEST_PART, ends_shot=False)
            else:
                return

    def _submit_part(self, count: int, ends_shot: bool) -> None:
        part = self._pending[:count]
        del self._pending[: count if ends_shot else count - 1]
        if self._opening is None:
            self._opening = part[0].thumbnail
            self.shots.append(ScannedShot(Span(part[0].time, part[-1].time)))
        shot = self.shots[-1]
        shot.sampled = Span(shot.sampled.start, part[-1].time)
        shot.parts.append(self._submit(self._tracks_of, part))
        if ends_shot:
            self.threader.add(self._opening, part[-1].thumbnail)
            self._opening = None

    def _tracks_of(self, part: list[_Pending]) -> list[Track]:
        # The pool starts jobs in order, so the searches that this waits for are already running.
        samples = [sample.batch.result()[sample.place] for sample in part]
        return track_faces(samples, self._detector.patience, self._embedder)

    def _submit(self, work: Callable[..., T], *arguments: object) -> Future[T]:
        """Start a job, once few enough are waiting that their frames fit in memory."""
        while len(self._jobs) >= self._backlog:
            self._jobs.popleft().result()
        self._jobs.append(job := self._pool.submit(work, *arguments))
        return job
