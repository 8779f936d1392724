"""When each person is seen and heard: the one place where screen time and speaking time are counted."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass

from castlink.result import NamedTrack, Result
from castlink.span import Span

UNKNOWN = "Unknown"
CLOSE_UP = 0.35  # of the frame's height; a larger face makes no sharper portrait
LONG_TRACK = 3.0  # seconds; a track of this length has surely offered a good face


@dataclass(frozen=True, slots=True)
class Presence:
    """A member of the cast, a group of one stranger's faces, or (with neither name) all else that is unnamed."""

    name: str | None
    stranger: str | None
    tracks: tuple[NamedTrack, ...]
    on_screen: tuple[Span, ...]  # in order, without overlaps
    speaking: tuple[Span, ...]
    lines: int
    mentions: int

    @property
    def label(self) -> str:
        return label(self.name, self.stranger)

    @property
    def screen_time(self) -> float:
        return sum(span.duration for span in self.on_screen)

    @property
    def speaking_time(self) -> float:
        return sum(span.duration for span in self.speaking)

    @property
    def best_face(self) -> NamedTrack | None:
        return max((track for track in self.tracks if track.portrait), key=_likeness, default=None)


def label(name: str | None, stranger: str | None = None) -> str:
    """What to call somebody where a name must be written."""
    return name or stranger or UNKNOWN


def presences(result: Result) -> list[Presence]:
    """Everyone who is seen, heard or mentioned: the cast first, then strangers, each by falling screen time."""
    tracks = defaultdict(list)
    for track in result.tracks:
        tracks[track.name, None if track.name else track.stranger].append(track)
    lines = defaultdict(list)
    for line in result.lines:
        lines[line.speaker].append(Span(line.start, line.end))
    mentions = Counter[str | None](mention.name for mention in result.mentions if mention.name)

    found = [
        Presence(
            name,
            stranger,
            tuple(tracks[name, stranger]),
            on_screen=merge(Span(track.start, track.end) for track in tracks[name, stranger] if not track.picture),
            speaking=() if stranger else merge(lines[name]),
            lines=0 if stranger else len(lines[name]),
            mentions=mentions[name],
        )
        for name, stranger in dict.fromkeys([*tracks, *((name, None) for name in [*lines, *mentions])])
    ]
    return sorted(found, key=_prominence)


def merge(spans: Iterable[Span], gap: float = 0.0) -> tuple[Span, ...]:
    """The union of `spans`, joined also across pauses of up to `gap` seconds."""
    merged: list[Span] = []
    for span in sorted(spans):
        if merged and span.start <= merged[-1].end + gap:
            merged[-1] = Span(merged[-1].start, max(merged[-1].end, span.end))
        else:
            merged.append(span)
    return tuple(merged)


def clock(seconds: float) -> str:
    """As a player writes it: 1:30, or 1:02:30."""
    minutes, second = divmod(int(seconds), 60)
    hour, minute = divmod(minutes, 60)
    return f"{hour}:{minute:02}:{second:02}" if hour else f"{minute}:{second:02}"


def duration_text(seconds: float) -> str:
    """Rounded up, as on the page, so that a glimpse is not 0:00."""
    return clock(math.ceil(round(seconds, 2)))


def _likeness(track: NamedTrack) -> float:
    """How well a track's portrait should show its person: surely named, large, and chosen from many frames."""
    height = min(max(box[3] for box in track.boxes), CLOSE_UP)
    return track.confidence**2 * height * min(track.end - track.start + 1, LONG_TRACK)


def _prominence(person: Presence) -> tuple[float, ...]:
    group = 0 if person.name else 1 if person.stranger else 2
    return group, -person.screen_time, -len(person.tracks), -person.speaking_time, -person.mentions
