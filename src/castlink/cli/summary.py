"""The few lines that close a job."""

from pathlib import Path

from castlink.appearances import presences
from castlink.result import Result

PEOPLE_SHOWN = 10


def summarise(result: Result, out: Path) -> str:
    counts = [
        (sum(bool(track.name) for track in result.tracks), len(result.tracks), "face tracks"),
        (sum(bool(line.speaker) for line in result.lines), len(result.lines), "lines"),
        (sum(bool(mention.name) for mention in result.mentions), len(result.mentions), "mentions"),
    ]
    found = ", ".join(f"{named:,} of {total:,} {what}" for named, total, what in counts if total)
    report = [f"Named {found}." if found else "Found no face and no line to name."]
    people = [person for person in presences(result) if person.tracks or person.lines]
    width = max((len(person.label) for person in people[:PEOPLE_SHOWN]), default=0)
    for person in people[:PEOPLE_SHOWN]:
        seen = f"{_clock(person.screen_time)} on screen" if person.screen_time else f"{len(person.tracks):5} faces"
        columns = [
            person.label.ljust(width),
            seen * bool(result.tracks),
            f"{person.lines:4} lines" * bool(result.lines),
        ]
        report.append("  " + "  ".join(filter(None, columns)))
    if len(people) > PEOPLE_SHOWN:
        report.append(f"  and {len(people) - PEOPLE_SHOWN} more")
    return "\n".join([*report, f"Open {out / 'index.html'}"])


def _clock(seconds: float) -> str:
    return "{:3}:{:02}".format(*divmod(round(seconds), 60))
