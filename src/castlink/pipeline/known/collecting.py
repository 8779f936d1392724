"""A gallery from what the user has: saved galleries, finished results and portraits."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from castlink import video
from castlink.corrections import read_corrections
from castlink.errors import CastlinkError, InputError
from castlink.files import StrPath, check_file
from castlink.footage import Footage
from castlink.gallery import GALLERY_FILE, Gallery, gallery_path, load_gallery
from castlink.models import Models
from castlink.pipeline.known.pooling import Roster, pool
from castlink.pipeline.material import FACE_JOB, Material
from castlink.pipeline.request import Job
from castlink.result import RESULT_FILE, SERIES_FILE, load


def collect_gallery(
    sources: Iterable[StrPath] = (), *, portraits: StrPath | None = None, models: Models | StrPath | None = None
) -> Gallery:
    """Pool results' folders, series' folders, gallery files and a folder of portraits into one gallery."""
    parts = {Path(source): _read(Path(source)) for source in sources}
    if portraits is not None:
        from castlink.pipeline.known.portraits import read_portraits

        if not Path(portraits).is_dir():
            raise InputError(portraits, "there is no such folder of portraits")
        found = video.face_models(models if isinstance(models, Models) else Models.at(models))
        gallery = read_portraits(Path(portraits), found)
        parts[Path(portraits)] = Roster.of(gallery), gallery
    if not parts:
        raise CastlinkError("there is nothing to make a gallery from: give results, or --portraits")
    pooled = pool([roster for roster, _ in parts.values()], (gallery for _, gallery in parts.values()))
    for path, (roster, _) in parts.items():
        if not pooled.suits(roster.face_model, roster.face_length):
            raise InputError(path, "its faces come from another model than the others', and cannot be compared")
    # Such a gallery stands apart from any series, whose episodes leave out what bears their own name.
    return replace(pooled, sightings=tuple(replace(one, source="") for one in pooled.sightings))


def gallery_for(job: Job, footage: Footage | None, face_models: video.FaceModels | None) -> Gallery | None:
    """The people that a job brings along, if any, once it is clear that its faces can be compared with theirs."""
    if not (job.gallery or job.portraits):
        return None
    gallery = collect_gallery(filter(None, [job.gallery]), portraits=job.portraits, models=job.models)
    model = face_models.names[FACE_JOB] if face_models else ""
    length = len(footage.tracks[0].embedding) if footage and footage.tracks else 0
    if gallery.face_length and face_models and not face_models.sface:
        raise CastlinkError('a gallery needs the pretrained face models; "castlink doctor" says how to get them')
    if not gallery.suits(model, length):
        cause = "its faces come from another model than this episode's, and cannot be compared with them"
        raise InputError(job.gallery or job.portraits or "", cause)
    return gallery


def check_gallery_target(path: Path) -> None:
    """A gallery may take the place of a gallery, but not of a series' own, nor of any other file."""
    if (path.parent / SERIES_FILE).exists() and path.name == GALLERY_FILE:
        raise InputError(path, "this gallery belongs to a series; choose another name")
    if path.exists():
        try:
            load_gallery(check_file(path))
        except InputError as error:
            raise InputError(
                path, "this exists, and is no gallery that could be replaced; choose another name"
            ) from error


def _read(source: Path) -> tuple[Roster, Gallery]:
    if not (source / RESULT_FILE).is_file():
        gallery = load_gallery(gallery_path(source))
        return Roster.of(gallery), gallery
    load(source)  # refuses a damaged result, or a newer castlink's

    from castlink.pipeline.known.learning import learn
    from castlink.pipeline.solving import solve_material

    material, corrections = Material.load(source), read_corrections(source)
    return learn(material, solve_material(material, corrections), corrections)
