"""What a result puts in its folder."""

import hashlib
import re
from dataclasses import replace
from pathlib import Path

from castlink.actions import index_actions
from castlink.corrections import read_corrections
from castlink.files import replacing
from castlink.pipeline.folder import PORTRAITS_FOLDER
from castlink.pipeline.material import Material
from castlink.pipeline.notes import repeat_notes
from castlink.pipeline.solving import Solution, solve_material
from castlink.result import Result
from castlink.web.page import write_page

PORTRAIT_NAME = re.compile(r"[0-9a-f]{20}\.jpg")


def finish(material: Material, out: Path | None) -> Result:
    """Solve around the folder's corrections, and write the result. The caller holds the folder."""
    solution = solve_material(material, read_corrections(out) if out else ())
    repeat_notes(solution.result.notes[len(material.notes) :])
    if out is None:
        return solution.result
    material.save(out)
    return publish(solution, out)


def publish(solution: Solution, out: Path) -> Result:
    """Write the portraits, `names.json` and the page. Until `names.json` is replaced, the earlier result is whole."""
    portraits = [track.portrait and _save_portrait(track.portrait, out) for track in solution.episode.tracks]
    tracks = zip(solution.result.tracks, portraits, strict=True)
    result = replace(solution.result, tracks=tuple(replace(track, portrait=path or None) for track, path in tracks))
    result.save(out)
    index_actions(result, out)
    write_page(result, out)
    kept = set(portraits)
    for path in (out / PORTRAITS_FOLDER).glob("*.jpg"):
        if PORTRAIT_NAME.fullmatch(path.name) and f"{PORTRAITS_FOLDER}/{path.name}" not in kept:
            path.unlink()
    return result


def _save_portrait(jpeg: bytes, out: Path) -> str:
    """Named by its content, so that a new run never changes an earlier result's picture."""
    name = f"{PORTRAITS_FOLDER}/{hashlib.sha256(jpeg).hexdigest()[:20]}.jpg"
    if not (out / name).exists() or (out / name).stat().st_size != len(jpeg):
        with replacing(out / name) as scratch:
            scratch.write_bytes(jpeg)
    return name
