"""`castlink actions`: the costly look at the pictures, which naming leaves out."""

import logging
from functools import cache
from pathlib import Path

from castlink.actions import Sighting, read_actions, record_sightings
from castlink.actions.clips import video_of
from castlink.actions.objects import kinds_in
from castlink.actions.pictures import Detect, look_at, sightings_of
from castlink.errors import CastlinkError, InputError
from castlink.files import StrPath
from castlink.models import Models
from castlink.pipeline.folder import holding_result
from castlink.web.page import write_page

OBSERVER = "pictures"

log = logging.getLogger(__name__)


def watch(folder: StrPath, *, objects: bool | None = None, models: StrPath | None = None) -> list[Sighting]:
    """Sharpen a result's actions and locations by its video, and bring its index and its page up to date.

    Objects are looked for if the detector can be had; with `objects`, it is an error if it cannot.
    """
    folder, source = Path(folder), Models.at(models)
    with holding_result(folder) as result:
        actions = read_actions(folder, observed=False)
        video = video_of(result, folder)
        if not result.shots:
            raise InputError(folder, "this result has no shots, as it was made from --tracks or from sound")
        detect = _detector(source, bool(objects)) if objects is not False and any(map(kinds_in, actions)) else None
        seen = look_at(video, result, actions, detect)
        sightings = sightings_of(actions, result, seen)
        record_sightings(folder, OBSERVER, sightings, seen.looks)
        write_page(result, folder)
    return sightings


@cache
def _detector(models: Models, required: bool) -> Detect | None:
    from castlink.actions.detr import Detector

    try:
        return Detector(models)
    except CastlinkError as error:
        if required:
            raise
        log.warning("Objects are left out. %s", error)
        return None
