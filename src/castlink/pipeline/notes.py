"""The warnings of a job, which its result keeps as notes."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

log = logging.getLogger("castlink")


class _Collector(logging.Handler):
    def __init__(self) -> None:
        super().__init__(logging.WARNING)
        self.notes: list[str] = []

    def emit(self, record: logging.LogRecord) -> None:
        if (note := record.getMessage()) not in self.notes:
            self.notes.append(note)


@contextmanager
def collect_notes() -> Iterator[list[str]]:
    """Yield a list that fills with the warnings given inside the block."""
    collector = _Collector()
    # Any handler silences logging's own last resort, and a caller who set up no logging must still be warned.
    handlers = [collector] if log.hasHandlers() or not logging.lastResort else [collector, logging.lastResort]
    for handler in handlers:
        log.addHandler(handler)
    try:
        yield collector.notes
    finally:
        for handler in handlers:
            log.removeHandler(handler)


@contextmanager
def quietly() -> Iterator[None]:
    """Keep warnings from the terminal, for a caller who reports the notes itself."""
    handlers, propagate = log.handlers, log.propagate
    log.handlers, log.propagate = [logging.NullHandler()], False
    try:
        yield
    finally:
        log.handlers, log.propagate = handlers, propagate


def repeat_notes(notes: Iterable[str]) -> None:
    for note in notes:
        log.warning("%s", note)
