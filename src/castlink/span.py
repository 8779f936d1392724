"""Stretches of time."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True, order=True)
class Span:
    """Seconds as a player shows them, with zero at the container's start time."""

    start: float
    end: float

    @property
    def duration(self) -> float:
        return self.end - self.start

    def overlap(self, other: "Span") -> float:
        """Seconds that the two share."""
        return max(0.0, min(self.end, other.end) - max(self.start, other.start))

    def __and__(self, other: "Span") -> "Span | None":
        """What the two share, if anything."""
        start, end = max(self.start, other.start), min(self.end, other.end)
        return Span(start, end) if start < end or (start == end and 0 in (self.duration, other.duration)) else None
