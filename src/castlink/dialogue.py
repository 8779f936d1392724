"""What is said and when: subtitle cues, and the script once it is timed against them."""

from dataclasses import dataclass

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
