"""The stages that turn a job's files into material. Every file is checked before any long work starts."""

import logging
import math
from dataclasses import dataclass, replace
from pathlib import Path

from castlink import audio, video
from castlink.cast import Cast
from castlink.dialogue import Cue, Dialogue, Line, Scene
from castlink.errors import CastlinkError, InputError
from castlink.footage import Footage, Media
from castlink.gallery import Gallery
from castlink.pipeline.cache import Cache, fingerprint
from castlink.pipeline.folder import relative_to
from castlink.pipeline.hearing import Soundtrack
from castlink.pipeline.known.collecting import gallery_for
from castlink.pipeline.material import Material
from castlink.pipeline.notes import collect_notes
from castlink.pipeline.request import PLAIN_STEMS, Job, check_method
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

UNHEARD_WORDS = "[speech]"


@dataclass(frozen=True, slots=True, eq=False)
class Inputs:
    """A job's files, read and found sound."""

    media: Media | None
    footage: Footage | None
    cast: Cast | None
    script: Script | None
    cues: list[Cue]
    face_models: video.FaceModels | None
    gallery: Gallery | None
    notes: list[str]


def read_inputs(job: Job) -> Inputs:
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
        face_models = video.face_models(job.models) if media and media.width and not footage else None
        gallery = gallery_for(job, footage, face_models)
        check_method(job.method)
        return Inputs(media, footage, cast, script, cues, face_models, gallery, notes)


def gather(job: Job, inputs: Inputs) -> Material:
    cache, media, script = Cache(job.out), inputs.media, inputs.script
    sound = (
        Soundtrack(job.video, job.audio_track, job.models, cache) if job.video and media and media.has_audio else None
    )
    with collect_notes() as notes:
        # The picture takes longest, so it comes last, unless the subtitles have nothing else to be checked against.
        footage = inputs.footage or (None if sound else _footage(job, inputs.face_models, cache))
        cues = inputs.cues
        if cues and job.sync and sound:
            cues = sound.synchronise(cues)
        elif cues and job.sync and footage:
            cues = audio.synchronise(cues, footage)
        dialogue, models = _dialogue(job, inputs, cues, sound)
        voices = None
        if sound and job.voices:
            lines, voices = sound.tell_voices(dialogue.lines, everybody=job.in_series)
            dialogue = replace(dialogue, lines=lines)
        mentions = find_mentions(script, ages_apart=True) if script else None
        footage = footage or _footage(job, inputs.face_models, cache)
    files = job.sources
    material = Material(
        title=_title(next(path for path in files if path)),
        method=job.method,
        sources=Sources(*(relative_to(job.out, path) for path in files)),
        media=media,
        window=job.window & Span(0.0, media.duration) if job.window and media else None,
        scenes=() if dialogue.scenes else _scenes(footage),
        footage=footage.within(job.window) if job.window else footage,
        script=script,
        dialogue=dialogue,
        mentions=mentions,
        voices=voices,
        listed=tuple(inputs.cast.names) if inputs.cast else (),
        models=footage.models | (mentions.models if mentions else {}) | models,
        notes=tuple(inputs.notes + notes),
    )
    if inputs.gallery is None:
        return material
    from castlink.pipeline.known.introducing import introduce

    return introduce(material, inputs.gallery)


def _scenes(footage: Footage) -> tuple[Scene, ...]:
    spans = enumerate(video.scenes_from_shots(footage.shots) if footage.shots else [])
    return tuple(Scene(span.start, span.end, f"Scene {number + 1}", number) for number, span in spans)


def _cues(job: Job, media: Media | None) -> list[Cue]:
    if job.subtitles:
        rate = media.frame_rate[0] / media.frame_rate[1] if media and media.frame_rate else None
        language = job.subtitle_track if isinstance(job.subtitle_track, str) else None
        return subtitles.read_subtitles(job.subtitles, frame_rate=rate, language=language)
    return subtitles.read_embedded(job.video, job.subtitle_track) if job.video else []


def _dialogue(job: Job, inputs: Inputs, cues: list[Cue], sound: Soundtrack | None) -> tuple[Dialogue, dict[str, str]]:
    """The lines, from the subtitles or else from the speech, and the model that heard them."""
    models = {}
    if sound and not cues:
        try:
            transcript = sound.transcribe(job.window)
            cues, models = list(transcript.cues), {"words": transcript.model}
        except CastlinkError as error:
            if inputs.script or isinstance(error, InputError):
                raise
            log.warning("%s", error)
            if job.voices and (job.in_series or inputs.gallery):  # Known voices can name speech without its words.
                lines = (Line(turn.start, turn.end, UNHEARD_WORDS) for turn in sound.turns(job.window))
                return Dialogue(inputs.cast or Cast(), tuple(lines)), models
    dialogue = time_script(inputs.script, cues, cast=inputs.cast, models=job.models, reword=bool(models))
    window = job.window or Span(0, math.inf)
    dialogue = dialogue.within(
        Span(window.start, min(window.end, (inputs.media and inputs.media.duration) or math.inf))
    )
    return with_references(dialogue, discover=not (inputs.cast or dialogue.scenes)), models


def _title(path: Path) -> str:
    stem = Path(path.name.removesuffix(".gz")).stem
    return path.resolve().parent.name if stem.lower() in PLAIN_STEMS else stem


def _footage(job: Job, models: video.FaceModels | None, cache: Cache) -> Footage:
    if not ((path := job.video) and models):
        return Footage()
    key = (fingerprint(path), models.names, job.window)
    return cache.fetch("footage", "video", key, Footage, lambda: video.analyse(path, models, job.window))
