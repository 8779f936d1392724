"""No export may take the place of an input or of a result's own files."""

from dataclasses import astuple
from pathlib import Path

from castlink.corrections import CORRECTIONS_FILE
from castlink.errors import InputError
from castlink.gallery import GALLERY_FILE
from castlink.result import ACTIONS_FILE, PAGE_FILE, POSES_FILE, RESULT_FILE, SERIES_FILE, Result

OWN_ENTRIES = {RESULT_FILE, PAGE_FILE, CORRECTIONS_FILE, "cache", "portraits", ACTIONS_FILE, "sightings", POSES_FILE}


def check_target(path: Path, result: Result, folder: Path, *, is_folder: bool) -> None:
    target = path.resolve()
    owners = {RESULT_FILE: OWN_ENTRIES, SERIES_FILE: {SERIES_FILE, GALLERY_FILE, PAGE_FILE, "cache"}}
    # This covers every result, so also another episode's.
    for entry in (target, *target.parents):
        if any(entry.name.casefold() in own and (entry.parent / mark).is_file() for mark, own in owners.items()):
            raise InputError(path, f"{entry.name} belongs to a castlink result; choose another place for the export")
    if path.exists() and not (is_folder or path.is_file()):
        raise InputError(path, "this is a folder or a device; give the name of a file")
    if not target.is_file():
        return
    pictures = (picture for track in result.tracks for picture in (track.picture, track.portrait))
    for used in (folder / name for name in (*astuple(result.sources), *pictures) if name):
        # Once the result's folder has moved, its inputs can be told only by their names.
        if used.samefile(target) if used.exists() else used.name == target.name:
            raise InputError(path, "the result was made from this file; choose another name for the export")
