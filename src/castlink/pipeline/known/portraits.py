"""A gallery from reference portraits: `Ada Byron.jpg`, `Ada Byron 2.jpg`, or any pictures in a folder `Ada Byron`."""

import logging
import re
import unicodedata
from collections import defaultdict
from pathlib import Path

import numpy as np

from castlink import video
from castlink.cast import Person
from castlink.errors import CastlinkError, InputError
from castlink.files import PICTURE_SUFFIXES, files_under
from castlink.gallery import Gallery, Sighting, no_vectors
from castlink.progress import progress_bar
from castlink.text.cast import gender_of_name, natural_case

log = logging.getLogger(__name__)

DOMINANT = 4.0  # how many times the area of any other a portrait's own face must have
_COUNTER = re.compile(r"[ _-]*\(?\d+\)?$")


def read_portraits(folder: Path, models: video.FaceModels) -> Gallery:
    """A picture that does not clearly show one face is reported and left out."""
    if not models.sface:
        raise CastlinkError('portraits need the pretrained face models; "castlink doctor" says how to get them')
    paths = [path for path in files_under(folder) if path.suffix.lower() in PICTURE_SUFFIXES]
    faces = defaultdict(list)
    people: dict[str, Person] = {}
    with progress_bar("Reading portraits", len(paths)) as bar:
        for path in paths:
            try:
                face, name = _face(path, models), _name(path.relative_to(folder))
            except InputError as error:
                log.warning("This portrait was left out: %s.", error)
            else:
                person = people.setdefault(name.casefold(), Person(name, gender=gender_of_name(name)))
                faces[person.name].append(face)
            bar.update()
    if not faces:
        raise InputError(folder, "this folder holds no picture of one face, named as in Ada.jpg or Ada/1.jpg")
    sightings = (Sighting(name, "", np.array(own), no_vectors(), confirmed=True) for name, own in faces.items())
    return Gallery(tuple(people.values()), tuple(sightings), models.names["face recognition"])


def _face(path: Path, models: video.FaceModels) -> np.ndarray:
    faces = sorted(video.faces_in_picture(path, models), key=lambda face: -face.boxes[0, 2:].prod())
    if not faces:
        raise InputError(path, "no face was found in it")
    if len(faces) > 1 and faces[0].boxes[0, 2:].prod() < DOMINANT * faces[1].boxes[0, 2:].prod():
        raise InputError(path, "it shows more than one face; crop it to one")
    return faces[0].embedding


def _name(path: Path) -> str:
    written = path.parts[0] if len(path.parts) > 1 else _COUNTER.sub("", path.stem) or path.stem
    name = " ".join(unicodedata.normalize("NFC", written).replace("_", " ").split())
    return natural_case(name) if name.islower() or name.isupper() else name
