"""From a folder of pictures and their captions to a result."""

import logging
from collections.abc import Callable
from pathlib import Path, PurePath
from typing import TYPE_CHECKING

from castlink.errors import InputError
from castlink.files import PICTURE_SUFFIXES, StrPath, check_file, files_under
from castlink.gallery import gallery_path
from castlink.models import Models
from castlink.pipeline.folder import holds_results, relative_to
from castlink.pipeline.job import produce
from castlink.pipeline.notes import collect_notes
from castlink.pipeline.request import Job, optional_path
from castlink.result import Result, Sources

if TYPE_CHECKING:
    from castlink.pipeline.material import Material

log = logging.getLogger(__name__)

MOST_PAIRS = 10_000_000  # of a picture and a name; the solver's matrices have a cell for each face and name


def name_photos(
    folder: StrPath,
    captions: StrPath | None = None,
    *,
    cast: StrPath | None = None,
    gallery: StrPath | None = None,
    portraits: StrPath | None = None,
    out: StrPath | None = None,
    models: StrPath | None = None,
) -> Result:
    """Name the faces in a folder's pictures. The arguments are those of `castlink photos`.

    A picture that cannot be read is left out, and reported in the result's `notes`.
    """
    folder = Path(folder)
    if not folder.is_dir():
        raise InputError(folder, "there is no such folder of pictures")
    if out is not None and Path(out).resolve() == folder.resolve():
        raise InputError(out, "the result needs a folder of its own, which may lie within this one")
    apart = {Path(path).resolve() for path in (out, portraits) if path is not None}
    files = files_under(folder, lambda inner: inner.resolve() in apart or holds_results(inner))
    if not (pictures := [path for path in files if path.suffix.lower() in PICTURE_SUFFIXES]):
        raise InputError(folder, f"this folder holds no picture ({', '.join(sorted(PICTURE_SUFFIXES))})")
    job = Job(
        script=None if captions is None else check_file(captions),
        cast=optional_path(cast),
        gallery=None if gallery is None else gallery_path(gallery),
        portraits=optional_path(portraits),
        pictures=tuple(pictures),
        out=optional_path(out),
        method="captions",
        models=Models.at(models),
    )
    return produce(job, lambda: _prepare(job, folder))


def _prepare(job: Job, folder: Path) -> Callable[[], "Material"]:
    """Check all the text, and give the long work."""
    from castlink import video
    from castlink.photos.album import as_footage, as_script
    from castlink.photos.stills import find_faces
    from castlink.pipeline.known.collecting import gallery_for
    from castlink.text.cast import read_cast

    with collect_notes() as early:
        captions = _captions(job, folder)
        script, dialogue, mentions = as_script(captions, read_cast(job.cast) if job.cast else None)
        if len(job.pictures) * len(script.cast) > MOST_PAIRS:
            cause = (
                f"{len(job.pictures):,} pictures times {len(script.cast):,} names is over the limit of {MOST_PAIRS:,}"
            )
            raise InputError(folder, f"{cause}; divide the folder, or choose people with --cast")
        if not mentions.items and not (job.gallery or job.portraits):
            log.warning("The captions name nobody, so faces are grouped but not named. List the people with --cast.")
        models = video.face_models(job.models)
        gallery = gallery_for(job, None, models)

    def gather() -> "Material":
        from castlink.pipeline.known.introducing import introduce
        from castlink.pipeline.material import Material

        with collect_notes() as notes:
            faces = find_faces(job.pictures, models, job.out)
        if not faces:
            raise InputError(folder, "none of its pictures can be read")
        cast, known, table = (relative_to(job.out, path) for path in (job.cast, job.gallery, job.script))
        material = Material(
            title=folder.resolve().name,
            method=job.method,
            sources=Sources(cast=cast, gallery=known, captions=table),
            footage=as_footage({path: faces.get(path, []) for path in job.pictures}, models, job.out),
            script=script,
            dialogue=dialogue,
            mentions=mentions,
            models=models.names,
            notes=tuple(early + notes),
        )
        return introduce(material, gallery) if gallery else material

    return gather


def _captions(job: Job, folder: Path) -> dict[str, str]:
    from castlink.photos.captions import embedded_caption, read_captions

    pictures = [PurePath(path.relative_to(folder)) for path in job.pictures]
    if job.script:
        found = read_captions(job.script, pictures)
    else:
        found = {picture: embedded_caption(folder / picture) for picture in pictures}
        if not (any(found.values()) or job.gallery or job.portraits):
            raise InputError(folder, "its pictures carry no captions; give --captions, a table of file and caption")
    return {picture.as_posix(): found.get(picture, "") for picture in pictures}
