"""The faces in a folder's pictures. A picture is looked at once, however the folder changes around it."""

import logging
from collections.abc import Sequence
from pathlib import Path

from castlink import video
from castlink.errors import InputError
from castlink.files import check_file
from castlink.footage import Track
from castlink.pipeline.cache import code_digest, digest, fingerprint, read_entry, write_entry
from castlink.pipeline.folder import CACHE_FOLDER
from castlink.progress import progress_bar
from castlink.threads import in_threads

log = logging.getLogger(__name__)

STILLS_FILE = Path(CACHE_FOLDER, "stills.msgpack")


def find_faces(pictures: Sequence[Path], models: video.FaceModels, out: Path | None) -> dict[Path, list[Track]]:
    """A picture that cannot be read is reported and left out."""
    earlier = (out and read_entry(out / STILLS_FILE, dict[str, list[Track]])) or {}
    kept: dict[str, list[Track]] = {}

    def look(picture: Path) -> list[Track] | InputError:
        try:
            key = digest((fingerprint(check_file(picture)), models.names, code_digest("video")))
            kept[key] = earlier[key] if key in earlier else video.faces_in_picture(picture, models)
        except InputError as error:
            return error
        return kept[key]

    faces = {}
    with progress_bar("Finding faces", len(pictures)) as bar:
        for picture, found in zip(pictures, in_threads(look, pictures), strict=True):
            if isinstance(found, InputError):
                log.warning("This picture was left out: %s: %s.", picture.name, found.cause)
            else:
                faces[picture] = found
            bar.update()
    if out and kept.keys() != earlier.keys():
        write_entry(out / STILLS_FILE, kept)
    return faces
