"""The main job, from files to a result."""

import logging
import math
from pathlib import Path

from castlink.corrections import read_corrections
from castlink.errors import CastlinkError
from castlink.files import StrPath
from castlink.models import Models
from castlink.naming.methods import find_method
from castlink.pipeline.output import publish, writing_to
from castlink.pipeline.solving import solve_material
from castlink.pipeline.stages import Job, gather, read_inputs
from castlink.result import Result
from castlink.span import Span

log = logging.getLogger(__name__)


def name(
    video: StrPath | None = None,
    script: StrPath | None = None,
    subtitles: StrPath | None = None,
    *,
    tracks: StrPath | None = None,
    cast: StrPath | None = None,
    out: StrPath | None = None,
    method: str = "mixture",
    models: StrPath | None = None,
    start: float | None = None,
    end: float | None = None,
    subtitle_track: int | str | None = None,
    audio_track: int | str | None = None,
    sync: bool = True,
) -> Result:
    """Name the faces, lines and mentions of a video. The arguments are those of `castlink name`.

    With `out`, the result and its page are written to that folder, its cache is used and its corrections are obeyed.
    Raises `InputError` for a file that cannot be used.
    """
    window = None if start is None and end is None else Span(start or 0.0, math.inf if end is None else end)
    if window and not 0 <= window.start < window.end:
        raise CastlinkError(
            f"the start ({window.start:g} s) must be zero or more, and before the end ({window.end:g} s)"
        )
    find_method(method)
    job = Job(
        video=_path(video),
        tracks=_path(tracks),
        script=_path(script),
        subtitles=_path(subtitles),
        cast=_path(cast),
        out=_path(out),
        method=method.lower(),
        models=Models.at(models),
        window=window,
        subtitle_track=subtitle_track,
        audio_track=audio_track,
        sync=sync,
    )
    return run(job)


def run(job: Job) -> Result:
    inputs = read_inputs(job)
    if job.out is None:
        return solve_material(gather(job, inputs)).result
    with writing_to(job.out):
        corrections = read_corrections(job.out)
        material = gather(job, inputs)
        solution = solve_material(material, corrections)
        for misfit in solution.misfits:
            log.warning("%s", misfit)
        material.save(job.out)
        return publish(solution, job.out)


def _path(path: StrPath | None) -> Path | None:
    return None if path is None else Path(path)
