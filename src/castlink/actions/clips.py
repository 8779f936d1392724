"""Search hits as video: a clip each, or one reel."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

from anyascii import anyascii

from castlink.actions.action import Action
from castlink.errors import CastlinkError, InputError
from castlink.export.encoding import write_joined
from castlink.export.guard import check_target
from castlink.files import StrPath
from castlink.progress import progress_bar
from castlink.result import Result, load
from castlink.video import probe

LONGEST_NAME = 60  # characters


def video_of(result: Result, folder: Path) -> Path:
    if not result.sources.video:
        raise InputError(folder, "this result was made without a video")
    if not (video := (folder / result.sources.video).resolve()).is_file():
        raise InputError(video, f"the video of {folder} is no longer here")
    return video


def write_reel(hits: Sequence[Action], path: StrPath) -> None:
    """The hits one after another, at the size of the first one's video."""
    videos = _videos(hits, Path(path), is_folder=False)
    media = [probe(video) for video in videos.values()]
    parts = [(videos[hit.source], hit.span) for hit in hits]
    with progress_bar("Encoding", sum(hit.span.duration for hit in hits)) as bar:
        shape = replace(media[0], has_audio=any(one.has_audio for one in media))
        write_joined(parts, shape, Path(path), report=lambda done: bar.update(done - bar.n))


def write_clips(hits: Sequence[Action], folder: StrPath) -> list[Path]:
    """A file for each hit, numbered in their order, in a new or empty folder."""
    names = [f"{number:03}-{file_name(hit.label)}.mp4" for number, hit in enumerate(hits, start=1)]
    videos = _videos(hits, Path(folder), is_folder=True)
    with filling(Path(folder)) as scratch:
        cut_clips([(videos[hit.source], hit, scratch / name) for hit, name in zip(hits, names, strict=True)])
    return [Path(folder) / name for name in names]


def cut_clips(clips: Sequence[tuple[Path, Action, Path]]) -> None:
    """Each is a video, an action in it, and where its clip goes."""
    media = cache(probe)
    with progress_bar("Cutting clips", len(clips)) as bar:
        for video, action, path in clips:
            write_joined([(video, action.span)], media(video), path, report=lambda _: None)
            bar.update()


@contextmanager
def filling(folder: Path) -> Iterator[Path]:
    """Yield a scratch folder, whose files move to `folder` once the block succeeds."""
    if folder.exists() and not (folder.is_dir() and not any(folder.iterdir())):
        raise InputError(folder, "this must be a new or empty folder, so that nothing in it is lost")
    folder.parent.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix=".clips-", dir=folder.resolve().parent) as scratch:
        yield Path(scratch)
        folder.mkdir(exist_ok=True)
        for entry in list(Path(scratch).iterdir()):
            entry.rename(folder / entry.name)


def file_name(text: str) -> str:
    return "-".join(re.findall(r"[a-z0-9]+", anyascii(text).lower()))[:LONGEST_NAME] or "action"


def _videos(hits: Sequence[Action], target: Path, *, is_folder: bool) -> dict[str, Path]:
    """The video of each hit's result, once it is sure that the target is none of their files."""
    if not hits:
        raise CastlinkError("there are no hits to cut")
    videos = {}
    for source in dict.fromkeys(hit.source for hit in hits):
        result = load(source)
        check_target(target, result, Path(source), is_folder=is_folder)
        videos[source] = video_of(result, Path(source))
    return videos
