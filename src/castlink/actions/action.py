"""An action placed in a video, and what a look at the pictures can add to it."""

from dataclasses import dataclass

from castlink.span import Span

TrackId = int | str
Box = tuple[float, float, float, float]  # x, y, width, height, in fractions of the displayed frame

SCRIPT = "script"


@dataclass(frozen=True, slots=True)
class ObjectBox:
    kind: str  # the detector's word: "cell phone"
    time: float
    box: Box
    confidence: float


@dataclass(frozen=True, slots=True, kw_only=True)
class Action:
    source: str = ""  # the result's folder, on a search hit
    start: float
    end: float
    subject: str | None  # a cast name, or the script's noun; None where nobody is said to do it
    verb: str  # in the present, with its particle: "sits down"
    object: str | None = None
    text: str = ""  # the script's sentence
    confidence: float
    lemma: str  # "sit"
    preposition: str | None = None  # the "at" of "looks at Sun"
    by_person: bool = False  # whether the subject is of the cast
    track: TrackId | None = None  # the subject's face
    location: str | None = None
    spoken: str = ""  # the lines heard around it
    detail: str = ""  # the rest of its clause, with names for pronouns
    box: ObjectBox | None = None  # of its object
    allowed: tuple[float, float] = (0.0, 0.0)  # the window may lie anywhere in this, for all that the script says
    origin: str = SCRIPT  # or the observer that found it
    key: str = ""  # the same for as long as the script is

    @property
    def span(self) -> Span:
        return Span(self.start, self.end)

    @property
    def label(self) -> str:
        """As in "Sayid looks at Sun"."""
        return " ".join(filter(None, (self.subject or "someone", self.verb, self.preposition, self.object)))


@dataclass(frozen=True, slots=True, kw_only=True)
class Sighting:
    """An action seen in the pictures. It holds no name, so it stays true whatever the user corrects."""

    start: float
    end: float
    confidence: float
    lemma: str = ""
    track: TrackId | None = None
    key: str | None = None  # the script's action whose window this sharpens; None for one that no script tells
    box: ObjectBox | None = None
