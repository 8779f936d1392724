"""The video with names drawn on, and the supercut of one person."""

from collections.abc import Callable, Sequence
from pathlib import Path

from castlink.appearances import merge
from castlink.export.drawing import Painter
from castlink.export.encoding import write_movie
from castlink.files import StrPath
from castlink.progress import progress_bar
from castlink.result import Result
from castlink.span import Span
from castlink.video import Frame, probe

ROUNDING = 0.002  # a result's times are rounded, so the frame that one means may lie just before it
SHORTEST_CUTAWAY = 0.5  # seconds; to leave out less would be a jump cut within one appearance


def write_named_video(result: Result, folder: Path, path: Path, font: StrPath | None) -> None:
    assert result.media
    _write(result, folder, [result.window or Span(0.0, result.media.duration)], path, Painter(result, font).paint)


def write_supercut(result: Result, folder: Path, path: Path) -> None:
    assert result.media
    frames, seconds = result.media.frame_rate or (25, 1)
    seen = (Span(max(one.start - ROUNDING, 0.0), one.end + seconds / frames - ROUNDING) for one in result.tracks)
    cuts = (cut & (result.window or cut) for cut in merge(seen, SHORTEST_CUTAWAY))
    _write(result, folder, list(filter(None, cuts)), path)


def _write(
    result: Result, folder: Path, windows: Sequence[Span], path: Path, paint: Callable[[Frame], None] | None = None
) -> None:
    assert result.sources.video
    source = (folder / result.sources.video).resolve()
    with progress_bar("Encoding", sum(window.duration for window in windows)) as bar:
        write_movie(source, probe(source), windows, path, report=lambda done: bar.update(done - bar.n), paint=paint)
