"""The stages that turn a job's files into material. Every file is checked before any long work starts."""

import logging
import math
from dataclasses import dataclass, replace
from pathlib import Path

from castlink import audio, video
from castlink.cast import Cast
from castlink.dialogue import Cue, Dialogue
from castlink.errors import CastlinkError, InputError
from castlink.footage import Footage, Media
from castlink.models import Models
from castlink.pipeline.cache import Cache, fingerprint
from castlink.pipeline.hearing import Soundtrack
from castlink.pipeline.material import Material
from castlink.pipeline.notes import collect_notes
from castlink.pipeline.output import relative_to
from castlink.pipeline.tracks_file import read_tracks
from castlink.result import Sources
from castlink.script import Script
from castlink.span import Span
from castlink.text import subtitles
from castlink.text.cast import read_cast
from castlink.text.mentions import find_mentions
from castlink.text.references import with_references
from castlink.text.scripts import read_script
from castlink.text.timing import time_script

log = logging.getLogger(__name__)

PLAIN_STEMS = frozenset({"video", "audio", "tracks", "script", "subtitles"})  # the folder's name says more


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
    voices: bool = True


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
        cues = _cues(job, media)
        if script and not cues and media and media.has_audio:
            audio.check_transcription()  # without words, the script would be of no use
        return Inputs(media, footage, cast, script, cues, notes)


def gather(job: Job, inputs: Inputs) -> Material:
    cache, media, script = Cache(job.out), inputs.media, inputs.script
    sound = (
        Soundtrack(job.video, job.audio_track, job.models, cache) if job.video and media and media.has_audio else None
    )
    with collect_notes() as notes:
        dialogue, models = _dialogue(job, inputs, sound)
        voices = None
        if sound and job.voices:
            lines, voices = sound.tell_voices(dialogue.lines)
            dialogue = replace(dialogue, lines=lines)
        mentions = script and find_mentions(script, job.models)
        footage = inputs.footage or _footage(job, media, cache)
        _report_gaps(inputs, dialogue, footage)
    files = (job.video, job.tracks, job.script, job.subtitles, job.cast)
    return Material(
        title=_title(next(path for path in files if path)),
        method=job.method,
        sources=Sources(*(relative_to(job.out, path) for path in files)),
        media=media,
        footage=footage.within(job.window) if job.window else footage,
        script=script,
        dialogue=dialogue,
        mentions=mentions,
        voices=voices,
        models=footage.models | (mentions.models if mentions else {}) | models,
        notes=tuple(inputs.notes + notes),
    )


def _cues(job: Job, media: Media | None) -> list[Cue]:
    if job.subtitles:
        rate = media and media.frame_rate and media.frame_rate[0] / media.frame_rate[1]
        language = job.subtitle_track if isinstance(job.subtitle_track, str) else None
        return subtitles.read_subtitles(job.subtitles, frame_rate=rate, language=language)
    return subtitles.read_embedded(job.video, job.subtitle_track) if job.video else []


def _dialogue(job: Job, inputs: Inputs, sound: Soundtrack | None) -> tuple[Dialogue, dict[str, str]]:
    """The lines, from the subtitles or else from the speech, and the model that heard them."""
    cues, models = inputs.cues, {}
    if sound and cues and job.sync:
        cues = sound.synchronise(cues)
    elif sound and not cues:
        try:
            transcript = sound.transcribe(job.window)
            cues, models = list(transcript.cues), {"words": transcript.model}
        except CastlinkError as error:
            if inputs.script or isinstance(error, InputError):
                raise
            log.warning("%s", error)
    dialogue = time_script(inputs.script, cues, cast=inputs.cast, models=job.models, reword=bool(models))
    window = job.window or Span(0, math.inf)
    dialogue = dialogue.within(
        Span(window.start, min(window.end, (inputs.media and inputs.media.duration) or math.inf))
    )
    return with_references(dialogue, discover=not (inputs.cast or dialogue.scenes)), models


def _report_gaps(inputs: Inputs, dialogue: Dialogue, footage: Footage) -> None:
    """Say what the names rest on, when that is less than a script and subtitles."""
    if not dialogue.lines:
        if footage.tracks:
            log.warning("There is no dialogue to go on, so faces are grouped but not named. Give --subtitles.")
    elif not inputs.script and not any(line.speaker for line in dialogue.lines):
        log.warning(
            "There is no script, so names rest on the %d times that the dialogue speaks one. Give --script for more.",
            len(dialogue.references),
        )


def _title(path: Path) -> str:
    stem = Path(path.name.removesuffix(".gz")).stem
    return path.resolve().parent.name if stem.lower() in PLAIN_STEMS else stem


def _footage(job: Job, media: Media | None, cache: Cache) -> Footage:
    path = job.video
    if not (path and media and media.width):
        return Footage()
    models = video.face_models(job.models)
    key = (fingerprint(path), models.names, job.window)
    return cache.fetch("footage", "video", key, Footage, lambda: video.analyse(path, models, job.window))
