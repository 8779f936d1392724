"""The stages that turn a job's files into material. Every file is checked before any long work starts."""

import logging
from dataclasses import dataclass, replace
from pathlib import Path

from castlink import audio, video
from castlink.cast import Cast
from castlink.dialogue import Cue, Dialogue
from castlink.errors import CastlinkError, InputError
from castlink.footage import Footage, Media
from castlink.mentions import Mentions
from castlink.models import Models
from castlink.pipeline.cache import Cache, fingerprint
from castlink.pipeline.material import Material
from castlink.pipeline.notes import collect_notes
from castlink.pipeline.output import relative_to
from castlink.pipeline.tracks_file import read_tracks
from castlink.result import Sources
from castlink.script import Script
from castlink.sound import Speech
from castlink.span import Span
from castlink.text import subtitles
from castlink.text.cast import read_cast
from castlink.text.mentions import find_mentions
from castlink.text.scripts import read_script
from castlink.text.timing import time_script

log = logging.getLogger(__name__)


@dataclass(frozen=True, slots=True, kw_only=True)
class Job:
    video: Path | None = None
    tracks: Path | None = None
    script: Path | None = None
    subtitles: Path | None = None
    cast: Path | None = None
    out: Path | None = None
    method: str = "mixture"
    models: Models
    window: Span | None = None
    subtitle_track: int | str | None = None
    audio_track: int | str | None = None
    sync: bool = True


@dataclass(frozen=True, slots=True, eq=False)
class Inputs:
    """A job's files, read and found sound."""

    media: Media | None
    footage: Footage | None
    cast: Cast | None
    script: Script | None
    cues: list[Cue]
    notes: list[str]


def read_inputs(job: Job) -> Inputs:
    if not (job.video or job.tracks or job.script or job.subtitles):
        raise CastlinkError("there is nothing to work on: give a video or --tracks, with --script and --subtitles")
    with collect_notes() as notes:
        media = video.probe(job.video) if job.video else None
        if job.video and media and job.window and 0 < media.duration <= job.window.start:
            raise InputError(job.video, f"it ends at {media.duration:.1f} s, before the start that was asked for")
        cast = read_cast(job.cast) if job.cast else None
        script = read_script(job.script, cast) if job.script else None
        footage = read_tracks(job.tracks) if job.tracks else None
        return Inputs(media, footage, cast, script, _cues(job, media), notes)


def gather(job: Job, inputs: Inputs) -> Material:
    cache, script = Cache(job.out), inputs.script
    with collect_notes() as notes:
        cues = _synchronised(job, inputs, cache)
        dialogue = time_script(script, cues, cast=inputs.cast, models=job.models)
        mentions = script and _mentions(job, script, cache)
        footage = inputs.footage or _footage(job, inputs.media, cache)
    if job.window:
        footage, dialogue = _within(job.window, footage, dialogue)
    files = (job.video, job.tracks, job.script, job.subtitles, job.cast)
    return Material(
        title=next(path for path in files if path).name.removesuffix(".gz").rpartition(".")[0],
        method=job.method,
        sources=Sources(*(relative_to(job.out, path) for path in files)),
        media=inputs.media,
        footage=footage,
        script=script,
        dialogue=dialogue,
        mentions=mentions,
        notes=tuple(inputs.notes + notes),
    )


def _cues(job: Job, media: Media | None) -> list[Cue]:
    if job.subtitles:
        rate = media and media.frame_rate and media.frame_rate[0] / media.frame_rate[1]
        return subtitles.read_subtitles(job.subtitles, frame_rate=rate)
    return subtitles.read_embedded(job.video, job.subtitle_track) if job.video else []


def _synchronised(job: Job, inputs: Inputs, cache: Cache) -> list[Cue]:
    path = job.video
    if not (path and job.sync and inputs.cues and inputs.media and inputs.media.has_audio):
        return inputs.cues
    key = (fingerprint(path), job.audio_track)
    speech = cache.fetch("speech", "audio", key, Speech, lambda: audio.find_speech(path, track=job.audio_track))
    return cache.fetch("sync", "audio", (key, inputs.cues), list[Cue], lambda: audio.synchronise(inputs.cues, speech))


def _mentions(job: Job, script: Script, cache: Cache) -> Mentions:
    return find_mentions(script, job.models)


def _footage(job: Job, media: Media | None, cache: Cache) -> Footage:
    path = job.video
    if not (path and media and media.width):
        return Footage()
    models = video.face_models(job.models)
    key = (fingerprint(path), models.names, job.window)
    return cache.fetch("footage", "video", key, Footage, lambda: video.analyse(path, models, job.window))


def _within(window: Span, footage: Footage, dialogue: Dialogue) -> tuple[Footage, Dialogue]:
    def held(start: float, end: float) -> bool:
        return start < window.end and end > window.start

    tracks = tuple(track for track in footage.tracks if held(track.times[0], track.times[-1]))
    return replace(footage, tracks=tracks), replace(
        dialogue,
        lines=tuple(line for line in dialogue.lines if held(line.start, line.end)),
        scenes=tuple(scene for scene in dialogue.scenes if held(scene.start, scene.end)),
        windows=tuple(span if span and held(span.start, span.end) else None for span in dialogue.windows),
    )
