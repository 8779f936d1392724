"""The series' page: who appears where, and with whom. It needs no script."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from pathlib import PurePath
from urllib.parse import quote

from castlink.appearances import duration_text
from castlink.series.filenames import episode_number
from castlink.series.record import Part, Series
from castlink.web.page import templates

MOST_ROWS = 60  # the others are listed under their episodes
COMPANIONS = 5
HUES = (250, 35, 150, 320, 85, 200, 5, 285, 120, 60)


@dataclass
class _Regular:
    name: str
    parts: dict[str, Part] = field(default_factory=dict)  # by episode
    company: Counter[str] = field(default_factory=Counter)

    @property
    def seconds(self) -> float:
        return sum(part.seconds for part in self.parts.values())

    @property
    def portrait(self) -> str | None:
        shown = [(part.screen_time, episode, part.portrait) for episode, part in self.parts.items() if part.portrait]
        return quote("{1}/{2}".format(*max(shown))) if shown else None


def render_index(series: Series) -> str:
    people: dict[str, _Regular] = {}
    company: dict[str, Counter[str]] = defaultdict(Counter)
    for episode in series.episodes:
        shared = {part.name: part for part in episode.summary.parts if part.shared}
        for name, part in shared.items():
            people.setdefault(name, _Regular(name, company=company[name])).parts[episode.name] = part
        for one, other, seconds in episode.summary.together:
            if one in shared and other in shared:
                company[one][other] += seconds  # type: ignore[assignment]
                company[other][one] += seconds  # type: ignore[assignment]
    rows = sorted(people.values(), key=lambda person: (-len(person.parts), -person.seconds))[:MOST_ROWS]
    rows.sort(key=lambda person: -person.seconds)
    return (
        templates()
        .get_template("templates/series.html")
        .render(
            series=series,
            short=_short_names([episode.name for episode in series.episodes]),
            rows=rows,
            everybody=len(people),
            hues={person.name: HUES[row % len(HUES)] + 17 * (row // len(HUES)) for row, person in enumerate(rows)},
            longest=max((part.seconds for person in rows for part in person.parts.values()), default=0) or 1,
            companions=COMPANIONS,
            duration=duration_text,
            page=lambda episode: f"./{quote(episode)}/index.html",
        )
    )


def _short_names(names: list[str]) -> dict[str, str]:
    """For the heads of narrow columns: "S01E02", where every episode has a number of its own."""
    numbers = [episode_number(PurePath(f"{name}.x")) for name in names]
    if None in numbers or len(set(numbers)) < len(names):
        return dict(zip(names, names, strict=True))
    short = (
        f"E{episode:02}" if season is None else f"S{season:02}E{episode:02}"
        for season, episode in filter(None, numbers)
    )
    return dict(zip(names, short, strict=True))
