"""The few lines that close a job."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from castlink.appearances import duration_text, presences
from castlink.result import Result

if TYPE_CHECKING:
    from castlink.series.pairing import Pairing
    from castlink.series.record import Series

PEOPLE_SHOWN = 10


def summarise(result: Result, out: Path) -> str:
    stills = any(track.picture for track in result.tracks)
    counts = [
        (sum(bool(track.name) for track in result.tracks), len(result.tracks), "faces" if stills else "face tracks"),
        (sum(bool(line.speaker) for line in result.lines), len(result.lines), "lines"),
        (sum(bool(mention.name) for mention in result.mentions), len(result.mentions), "mentions"),
    ]
    found = ", ".join(f"{named:,} of {total:,} {what}" for named, total, what in counts if total)
    report = [f"Named {found}." if found else "Found no face and no line to name."]
    people = [person for person in presences(result) if person.tracks or person.lines]
    width = max((len(person.label) for person in people[:PEOPLE_SHOWN]), default=0)
    for person in people[:PEOPLE_SHOWN]:
        seen = _counted(len(person.tracks), "face") if stills else f"{duration_text(person.screen_time):>7} on screen"
        columns = [
            person.label.ljust(width),
            seen * bool(result.tracks),
            _counted(person.lines, "line") * bool(result.lines),
        ]
        report.append("  " + "  ".join(filter(None, columns)).rstrip())
    if len(people) > PEOPLE_SHOWN:
        report.append(f"  and {len(people) - PEOPLE_SHOWN} more")
    return "\n".join([*report, f"Open {out / 'index.html'}"])


def _counted(number: int, noun: str) -> str:
    return f"{number:4} {noun}{' ' if number == 1 else 's'}"


def describe_pairing(pairing: "Pairing") -> str:
    width = max(len(episode.name) for episode in pairing.episodes)
    report = [f"Found {len(pairing.episodes):,} episode{'s' * (len(pairing.episodes) > 1)}:"]
    for episode in pairing.episodes:
        lacking = " or ".join(kind for kind in ("script", "subtitles") if not getattr(episode, kind))
        report.append(f"  {episode.name:{width}}  {' + '.join(episode.paths)}" + f"  (no {lacking})" * bool(lacking))
    if pairing.cast:
        report.append(f"Cast list: {pairing.cast}")
    if pairing.unused:
        report.append(f"Not used, since they fit no episode or another file fits better: {', '.join(pairing.unused)}")
    return "\n".join(report)


def summarise_series(series: "Series", out: Path) -> str:
    episodes = Counter(part.name for one in series.episodes for part in one.summary.parts if part.shared)
    seconds: dict[str, float] = defaultdict(float)
    for part in (part for one in series.episodes for part in one.summary.parts if part.shared):
        seconds[part.name] += part.seconds
    shown = sorted(seconds, key=lambda name: -seconds[name])[:PEOPLE_SHOWN]
    report = [f"Named {len(series.episodes) - len(series.failures):,} of {len(series.episodes):,} episodes."]
    for name in shown:
        times = f"{duration_text(seconds[name]):>8}  {_counted(episodes[name], 'episode')}"
        report.append(f"  {name:{max(map(len, shown))}}  {times}".rstrip())
    if len(seconds) > PEOPLE_SHOWN:
        report.append(f"  and {len(seconds) - PEOPLE_SHOWN} more")
    return "\n".join([*report, f"Open {out / 'index.html'}"])


def series_notes(series: "Series") -> Iterator[str]:
    """Each note once, with the episodes that it is about."""
    noted = defaultdict(list)
    for episode in series.episodes:
        for note in episode.summary.notes:
            noted[note].append(episode.name)
    for note, names in noted.items():
        yield note if len(names) == len(series.episodes) else f"{', '.join(names)}: {note}"
