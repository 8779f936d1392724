"""One result under review, shared by all the tabs that show it."""

import hashlib
import threading
from pathlib import Path
from typing import Any
from urllib.parse import quote

from castlink.errors import CastlinkError, InputError
from castlink.files import PICTURE_SUFFIXES
from castlink.pipeline.folder import writing_to
from castlink.pipeline.review import WAIT, Review
from castlink.result import RESULT_FILE
from castlink.server.edits import EditRequest, apply
from castlink.server.proxy import Proxy, ProxyKind
from castlink.video import probe
from castlink.web.page import write_page
from castlink.web.view import view

QUESTIONS = 60


class OutdatedError(CastlinkError):
    """A correction that was made on a page which no longer shows the result."""


class Desk:
    def __init__(self, folder: Path) -> None:
        self._review = Review(folder)
        self.folder = self._review.folder
        self._written = self._last_written()
        self._lock = threading.RLock()
        self._files: dict[str, Path] = {}
        self._media: set[Path] = set()
        self._proxies: dict[ProxyKind, Proxy] = {}

    def revision(self) -> str:
        """Of the result on disk, which a rerun, Python or another server may have changed."""
        with self._lock:
            if self._last_written() != self._written:
                self._review = Review(self.folder)
                self._written = self._last_written()
            return self._review.revision

    def view(self) -> dict[str, Any]:
        with self._lock:
            state = {
                "revision": self.revision(),
                "questions": self._review.questions(QUESTIONS),
                "misfits": self._review.misfits,
            }
            return view(self._review.result, self.folder, self._link) | {"review": state}

    def correct(self, request: EditRequest) -> dict[str, Any]:
        with self._lock:
            if request.revision != self.revision():
                raise OutdatedError("Not saved: the result had changed elsewhere. This page is now up to date.")
            changes = apply(request.edit, self._review)
            self._written = self._last_written()
            return {"changes": changes, "view": self.view()}

    def file(self, key: str) -> Path | None:
        """A file that the page links to. A result may come from anyone, so it must be a picture, video or sound."""
        path = self._files.get(key)
        if not (path and path.is_file()):
            return None
        if path not in self._media and path.resolve().suffix.lower() not in PICTURE_SUFFIXES:
            try:
                probe(path)
            except InputError:
                return None
            self._media.add(path)
        return path

    def proxy(self, kind: ProxyKind) -> dict[str, Any]:
        """Start on a playable copy of the video, or tell how far it has come."""
        with self._lock:
            if not (video := self._review.result.sources.video):
                raise CastlinkError("This result has no video.")
            if kind not in self._proxies:
                self._proxies[kind] = Proxy((self.folder / video).resolve(), self.folder, kind)
            proxy = self._proxies[kind]
            if not proxy.job.done():
                return {"done": proxy.share_done}
            if proxy.job.exception():
                self._proxies.pop(kind).job.result()  # Raises it, and lets the next request try again.
            self.revision()
            with writing_to(self.folder, WAIT):
                write_page(self._review.result, self.folder)  # The page on disk plays the copy too.
            return {"video": self._link(proxy.name)}

    def close(self) -> None:
        for proxy in self._proxies.values():
            proxy.cancel()

    def _last_written(self) -> int:
        return (self.folder / RESULT_FILE).stat().st_mtime_ns

    def _link(self, path: str) -> str:
        """Files are asked for by key, so no request ever names a path."""
        key = hashlib.sha256(path.encode()).hexdigest()[:16]
        if key not in self._files:
            self._files[key] = self.folder / path
        return f"files/{key}/{quote(self._files[key].name)}"
