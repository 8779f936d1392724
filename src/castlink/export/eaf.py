"""An ELAN document with tiers for each person's lines and appearances, and for the scenes."""

import mimetypes
from collections.abc import Iterable
from pathlib import Path

from pympi import Eaf

from castlink.appearances import presences
from castlink.export.text import distinct_spellings, milliseconds, one_line
from castlink.result import Result

Annotation = tuple[float, float, str]


def write_eaf(result: Result, folder: Path, path: Path) -> None:
    document = Eaf(author="castlink")
    document.remove_tier("default")
    if result.sources.video:
        video = (folder / result.sources.video).resolve()
        document.add_linked_file(video.as_uri(), mimetype=mimetypes.guess_type(video)[0] or "unknown")
    people = presences(result)
    names = distinct_spellings(["Scenes", *(person.label for person in people)], one_line)
    for person in people:
        name = names[person.label]
        lines = (line for line in result.lines if line.speaker == person.name and not person.stranger)
        _add_tier(document, name, name, ((line.start, line.end, line.text) for line in lines))
        _add_tier(document, f"{name} (on screen)", name, ((span.start, span.end, name) for span in person.on_screen))
    _add_tier(document, "Scenes", None, ((scene.start, scene.end, scene.heading) for scene in result.scenes))
    document.to_file(str(path))


def _add_tier(document: Eaf, tier: str, participant: str | None, annotations: Iterable[Annotation]) -> None:
    """ELAN allows no annotation without length, and none that overlaps another in its tier: those are joined."""
    joined: list[tuple[int, int, str]] = []
    for start, end, text in sorted(annotations, key=lambda annotation: annotation[0]):
        first, last = milliseconds(start), max(milliseconds(end), milliseconds(start) + 1)
        if joined and first < joined[-1][1]:
            first, earlier_last, earlier_text = joined.pop()
            last, text = max(last, earlier_last), f"{earlier_text} {text}"
        joined.append((first, last, one_line(text)))
    if joined:
        document.add_tier(tier, part=participant)
    for annotation in joined:
        document.add_annotation(tier, *annotation)
