"""What looking at the pictures has found, kept beside a result and laid over the script's actions."""

import zlib
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import msgspec

from castlink.actions.action import Action, Sighting, TrackId
from castlink.actions.grounding import SHORTEST, extent, fitted
from castlink.result import Result
from castlink.span import Span
from castlink.stored import read_stored, write_stored
from castlink.text.frames.inflection import with_s

FORMAT = 1
SIGHTINGS_FOLDER = "sightings"
WEIGHT = 0.5  # the share of the script's doubt that a sure sighting removes


@dataclass(frozen=True, slots=True, kw_only=True)
class Observations:
    """One observer's findings, as `sightings/OBSERVER.json` stores them."""

    format: int = FORMAT
    footage: int  # see `footage_stamp`
    sightings: tuple[Sighting, ...] = ()
    looks: tuple[tuple[float, ...], ...] = ()  # each shot's colour histogram


def footage_stamp(result: Result) -> int:
    """Differs between videos, and stays the same through corrections."""
    return zlib.crc32(msgspec.json.encode((result.media, result.shots)))


def write_observations(folder: Path, observer: str, observations: Observations) -> None:
    if not observer.isidentifier():
        raise ValueError(f"an observer's name must be one word, not {observer!r}")
    write_stored(folder / SIGHTINGS_FOLDER / f"{observer}.json", observations)


def read_observations(folder: Path, result: Result) -> dict[str, Observations]:
    """By observer, leaving out whatever was seen in another video."""
    paths = sorted(path for path in (folder / SIGHTINGS_FOLDER).glob("*.json") if path.stem.isidentifier())
    found = {path.stem: read_stored(path, Observations, FORMAT, "file of sightings") for path in paths}
    return {observer: seen for observer, seen in found.items() if seen.footage == footage_stamp(result)}


def with_sightings(actions: Sequence[Action], result: Result, observed: Mapping[str, Observations]) -> list[Action]:
    """The script's actions, sharpened, and then those that it does not tell."""
    names: dict[TrackId | None, str | None] = {track.id: track.name for track in result.tracks}
    by_key = defaultdict(list)
    for seen in observed.values():
        for sighting in seen.sightings:
            by_key[sighting.key].append(sighting)
    told = [_sharpened(action, by_key[action.key], names) for action in actions]
    return [*told, *_untold(told, result, observed)]


def _sharpened(action: Action, sightings: Sequence[Sighting], names: Mapping[TrackId | None, str | None]) -> Action:
    allowed = Span(*action.allowed)
    sightings = [one for one in sightings if allowed.overlap(Span(one.start, one.end))]
    boxes = [one.box for one in sightings if one.box]
    action = replace(action, box=max(boxes, key=lambda box: box.confidence, default=None))
    # A correction may since have given the action, or the face, to somebody else.
    own = names.get(action.track)
    fitting = [one for one in sightings if names.get(one.track) == own]
    if not (best := max(fitting, key=lambda one: one.confidence, default=None)):
        return action
    window = fitted((best.start + best.end) / 2, max(best.end - best.start, SHORTEST), allowed)
    confidence = action.confidence + (1 - action.confidence) * action.confidence * WEIGHT * best.confidence
    return replace(action, start=window.start, end=window.end, track=best.track if own else None, confidence=confidence)


def _untold(told: Sequence[Action], result: Result, observed: Mapping[str, Observations]) -> Iterator[Action]:
    tracks = {track.id: track for track in result.tracks}
    whole = extent(result)
    known = defaultdict(list)
    for action in told:
        known[action.lemma, action.subject].append(action.span)
    for observer, seen in observed.items():
        for one in seen.sightings:
            track = tracks.get(one.track) if one.track is not None else None
            if one.key is not None or (one.track is not None and not track):
                continue
            name = track.name if track else None
            window = fitted((one.start + one.end) / 2, max(one.end - one.start, SHORTEST), whole)
            if not any(window.overlap(span) for span in known[one.lemma, name]):
                yield Action(
                    start=window.start,
                    end=window.end,
                    subject=name,
                    verb=with_s(one.lemma),
                    lemma=one.lemma,
                    confidence=one.confidence * (track.confidence if track and name else 1.0),
                    by_person=name is not None,
                    track=one.track,
                    allowed=(window.start, window.end),
                    origin=observer,
                )
