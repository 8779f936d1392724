"""A copy of a video that a browser can play, made in the background."""

import threading
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Literal

from castlink.export.encoding import rewrap, write_movie
from castlink.span import Span
from castlink.video import probe
from castlink.web.view import proxy_name

ProxyKind = Literal["mp4", "webm"]

SHORTER_SIDE = 480  # pixels: enough to know a face, and quick to encode


class Proxy:
    """Starts work when it is made. A copy that is already on disk is used as it is."""

    def __init__(self, video: Path, folder: Path, kind: ProxyKind) -> None:
        self._video, self._media, self._kind = video, probe(video), kind
        self.name = proxy_name(video, kind)
        self._path = folder / self.name
        self._seconds_done = 0.0
        self._cancelled = threading.Event()
        worker = ThreadPoolExecutor(1)
        self.job: Future[None] = worker.submit(self._make)
        worker.shutdown(wait=False)

    @property
    def share_done(self) -> float:
        return min(self._seconds_done / (self._media.duration or 1), 1.0)

    def cancel(self) -> None:
        self._cancelled.set()

    def _make(self) -> None:
        if self._path.is_file():
            return
        for older in self._path.parent.glob(f"*.{self._kind}"):  # of another version, or left by a killed server
            older.unlink()
        media = self._media
        if self._kind == "mp4" and rewrap(self._video, media, self._path, report=self._note):
            return
        scale = min(SHORTER_SIDE / (min(media.width, media.height) or 1), 1.0)
        small = replace(media, width=round(media.width * scale), height=round(media.height * scale))
        write_movie(self._video, small, [Span(0.0, media.duration)], self._path, report=self._note)

    def _note(self, seconds_done: float) -> None:
        if self._cancelled.is_set():
            raise CancelledError
        self._seconds_done = max(seconds_done, 0.0)
