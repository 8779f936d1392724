"""The main job, from files to a result."""

from collections.abc import Callable
from contextlib import nullcontext
from functools import partial
from typing import TYPE_CHECKING

from castlink.corrections import read_corrections
from castlink.errors import CastlinkError
from castlink.files import StrPath
from castlink.gallery import gallery_path
from castlink.models import Models
from castlink.pipeline.cache import digest
from castlink.pipeline.folder import check_output, writing_to
from castlink.pipeline.notes import repeat_notes
from castlink.pipeline.request import Job, optional_path, window_between
from castlink.pipeline.stamps import PUBLISHED, Stamp, corrections_key, job_key
from castlink.result import Result, load

if TYPE_CHECKING:
    from castlink.pipeline.material import Material


def name(
    video: StrPath | None = None,
    script: StrPath | None = None,
    subtitles: StrPath | None = None,
    *,
    tracks: StrPath | None = None,
    cast: StrPath | None = None,
    gallery: StrPath | None = None,
    portraits: StrPath | None = None,
    out: StrPath | None = None,
    method: str = "mixture",
    models: StrPath | None = None,
    start: float | None = None,
    end: float | None = None,
    subtitle_track: int | str | None = None,
    audio_track: int | str | None = None,
    sync: bool = True,
    voices: bool = True,
) -> Result:
    """Name the faces, lines and mentions of a video. The arguments are those of `castlink name`.

    With `out`, the result and its page are written to that folder, its cache is used and its corrections are obeyed.
    Raises `InputError` for a file that cannot be used.
    """
    job = Job(
        video=optional_path(video),
        tracks=optional_path(tracks),
        script=optional_path(script),
        subtitles=optional_path(subtitles),
        cast=optional_path(cast),
        gallery=None if gallery is None else gallery_path(gallery),
        portraits=optional_path(portraits),
        out=optional_path(out),
        method=method.lower(),
        models=Models.at(models),
        window=window_between(start, end),
        subtitle_track=subtitle_track,
        audio_track=audio_track,
        sync=sync,
        voices=voices,
    )
    return run(job)


def run(job: Job) -> Result:
    if not (job.video or job.tracks or job.script or job.subtitles):
        raise CastlinkError("there is nothing to work on: give a video or --tracks, with --script and --subtitles")

    def prepare() -> Callable[[], "Material"]:
        from castlink.pipeline.stages import gather, read_inputs

        return partial(gather, job, read_inputs(job))

    return produce(job, prepare)


def produce(job: Job, prepare: Callable[[], Callable[[], "Material"]]) -> Result:
    """`prepare` checks the files, and gives the long work, which is done while the folder is held.

    Each step imports its libraries when it is reached, so that a refusal, or a rerun with no change, is quick.
    """
    job.check_files()
    key = job_key(job)
    if job.out:
        check_output(job.out, job.files)
        if _stamp(job, key).recall(job.models):
            result = load(job.out)
            repeat_notes(result.notes)
            return result
        read_corrections(job.out)
    gather = prepare()
    with writing_to(job.out) if job.out else nullcontext():
        stamp, material = _stamp(job, key) if job.out else None, gather()

        from castlink.pipeline.output import finish

        result = finish(material, job.out)
        if stamp:
            stamp.save(True, job.models.missed)
        return result


def _stamp(job: Job, key: str) -> Stamp[bool]:
    assert job.out
    return Stamp(job.out, "result", digest((key, corrections_key(job.out))), PUBLISHED, bool)
