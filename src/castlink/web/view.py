"""What the page's scripts are told of a result."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import pairwise
from pathlib import Path
from typing import Any
from urllib.parse import quote

from castlink.appearances import Presence, presences
from castlink.result import NamedMention, NamedTrack, Passage, Result
from castlink.web.search import searchable_actions

Link = Callable[[str], str]  # from a path in a result to the address at which the page finds that file

BOXES_PER_SECOND = 6  # the page interpolates between boxes, so more would only make it heavier


def link_from_disk(path: str) -> str:
    return Path(path).as_uri() if Path(path).is_absolute() else quote(Path(path).as_posix())


def proxy_name(video: Path, kind: str) -> str:
    """Where a playable copy of this version of the video is kept, within the result's folder."""
    status = video.stat()
    return f"cache/proxies/{status.st_size}-{int(status.st_mtime)}.{kind}"


def view(result: Result, folder: Path, link: Link) -> dict[str, Any]:
    video = result.sources.video
    if video and (folder / video).is_file():
        proxies = (proxy_name(folder / video, kind) for kind in ("webm", "mp4"))
        video = next((proxy for proxy in proxies if (folder / proxy).is_file()), video)
    # Page headers and the like drop out of the script, so the lines' passages get new numbers.
    passages = enumerate(result.script.passages if result.script else ())
    shown = {index: passage for index, passage in passages if passage.type != "other"}
    places: dict[int | None, int] = {index: place for place, index in enumerate(shown)}
    return {
        "title": result.title or "Untitled",
        "video": link(video) if video else None,
        "media": result.media,
        "cast": result.cast,
        "people": [_person(person) for person in presences(result)],
        "scenes": result.scenes,
        "tracks": [_track(track, link) for track in result.tracks],
        "lines": [replace(line, element=places.get(line.element)) for line in result.lines],
        "mentions": result.mentions,
        "passages": list(_passages(result.script.text, shown.values(), result.mentions)) if result.script else [],
        "actions": searchable_actions(folder),
        "ambiguity": result.ambiguity,
        "notes": result.notes,
        "facts": _facts(result),
    }


def _person(person: Presence) -> dict[str, Any]:
    best = person.best_face
    return {
        "name": person.name,
        "stranger": person.stranger,
        "label": person.label,
        "face": best.id if best else None,
        "tracks": [track.id for track in person.tracks],
        "onScreen": [(span.start, span.end) for span in person.on_screen],
        "speaking": [(span.start, span.end) for span in person.speaking],
        "screenTime": round(person.screen_time, 2),
        "speakingTime": round(person.speaking_time, 2),
        "lines": person.lines,
        "mentions": person.mentions,
    }


def _track(track: NamedTrack, link: Link) -> dict[str, Any]:
    last = len(track.times) - 1
    step = max(1, int(last / (BOXES_PER_SECOND * (track.end - track.start) or 1)))
    kept = [*range(0, last, step), last]
    return {
        "id": track.id,
        "name": track.name,
        "stranger": track.stranger,
        "confidence": track.confidence,
        "evidence": track.evidence,
        "times": [track.times[sample] for sample in kept],
        "boxes": [track.boxes[sample] for sample in kept],
        "portrait": link(track.portrait) if track.portrait else None,
        "picture": link(track.picture) if track.picture else None,
    }


def _passages(text: str, passages: Iterable[Passage], mentions: tuple[NamedMention, ...]) -> Iterator[dict[str, Any]]:
    """Each passage as runs of text with their mention's index. Cut here, since JavaScript counts UTF-16 units."""
    order = sorted(range(len(mentions)), key=lambda index: (mentions[index].span[0], -mentions[index].span[1]))
    begins = [mentions[index].span[0] for index in order]
    for passage in passages:
        begin, end = passage.span
        within = order[bisect_left(begins, begin) : bisect_left(begins, end)]
        cuts = sorted({begin, end, *(min(edge, end) for index in within for edge in mentions[index].span)})
        runs = []
        for first, last in pairwise(cuts):
            # An inner mention comes later, so "his" keeps its own letters in "his mother".
            owners = [index for index in within if mentions[index].span[0] <= first < mentions[index].span[1]]
            runs.append((text[first:last], owners[-1] if owners else None))
        yield {
            "type": passage.type,
            "speaker": passage.speaker,
            "start": passage.start,
            "end": passage.end,
            "runs": runs,
        }


def _facts(result: Result) -> dict[str, str]:
    """How the result was made. Files are shown without their folders, as a page is often passed on."""
    sources = result.sources
    files = {
        "Video": sources.video,
        "Tracks": sources.tracks,
        "Script": sources.script,
        "Subtitles": sources.subtitles,
        "Cast list": sources.cast,
        "Gallery": sources.gallery,
        "Captions": sources.captions,
    }
    facts = {kind: Path(path).name for kind, path in files.items() if path}
    if result.script and result.lines:
        facts["Subtitle words found in the script"] = f"{result.script.matched:.0%}"
    if result.method:
        facts["Method"] = result.method
    return facts | {f"Model for {job}": model for job, model in result.models.items()}
