"""What is said and when: subtitle cues, and the script once it is timed against them."""

from dataclasses import dataclass, replace

from castlink.cast import Cast
from castlink.span import Span


@dataclass(frozen=True, slots=True)
class Cue:
    """A subtitle as the file has it: unsplit, without styling, its lines joined by newlines."""

    start: float
    end: float
    text: str
    speaker: str | None = None  # from the format's own markup: a voice tag or an actor field


@dataclass(frozen=True, slots=True)
class Line:
    """One speaker's part of a cue."""

    start: float
    end: float
    text: str
    speaker: str | None = None  # a cast name
    confidence: float = 0.0
    element: int | None = None  # the speech in Script.elements that it comes from
    off_screen: bool = False
    voice: int | None = None  # lines that sound like one speaker share it


@dataclass(frozen=True, slots=True)
class Reference:
    """A name spoken in a line, with the probability of each person. What they lack of 1 is that it is no name."""

    line: int  # index into Dialogue.lines
    name: str  # a cast name
    first: float  # "I'm Jack"
    second: float  # "Hey, Jack"
    third: float  # "Where is Jack?"


@dataclass(frozen=True, slots=True)
class Scene:
    start: float
    end: float
    heading: str
    number: int = 0  # Element.scene


@dataclass(frozen=True, slots=True)
class Dialogue:
    """The lines of a video, with the times that they give to its script."""

    cast: Cast  # the script's, with anyone whom only the subtitles' labels name
    lines: tuple[Line, ...]
    scenes: tuple[Scene, ...] = ()  # those that the video holds, in its order
    windows: tuple[Span | None, ...] = ()  # for each of Script.elements; None for what the video does not hold
    matched: float = 0.0  # the share of the subtitles' words that were found in the script
    references: tuple[Reference, ...] = ()

    def within(self, window: Span) -> "Dialogue":
        """What lies in `window`, without references. Scenes and windows are cut to it; lines stay whole."""
        scenes = ((scene, window & Span(scene.start, scene.end)) for scene in self.scenes)
        return replace(
            self,
            lines=tuple(line for line in self.lines if window & Span(line.start, line.end)),
            scenes=tuple(replace(scene, start=part.start, end=part.end) for scene, part in scenes if part),
            windows=tuple(span and window & span for span in self.windows),
            references=(),
        )
