"""Placing each told action: the few seconds, and the subject's track, where it most likely happens."""

import math
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

from castlink.actions.telling import Party, Told
from castlink.result import NamedTrack, Passage, Result
from castlink.span import Span
from castlink.text.frames.vocabulary import words

SHORTEST = 1.2  # seconds; less cannot be watched
USUAL, BRIEF, LONG = 3.0, 2.0, 4.0  # seconds for a kind of action
OVER_SPEECH = 3.0  # seconds by which an action may reach into the speeches around it
STEP = 0.5  # seconds between the windows tried
MOST_WINDOWS = 12  # tried on one track
ALIGNED = 1.15  # how much likelier the track is that the joint model gave to the mention
OUT_OF_ORDER = 0.6  # for an action that would come before the one told before it
UNSEEN_PERSON, THING = 0.25, 0.5  # the support for a window with no face of its subject

GESTURES = words("nod smile grin frown glance shrug wink blink sigh gasp look turn grab point wave laugh wince smirk")
TRAVELS = words("walk run go come move cross follow approach rush hurry pace stride wander climb head chase step")
ENTRANCES = words("enter arrive appear emerge")
EXITS = words("exit leave disappear depart")
UPWARDS, DOWNWARDS = words("stand rise jump"), words("sit kneel fall crouch bend duck collapse lie")


@dataclass(frozen=True, slots=True)
class Grounded:
    window: Span
    allowed: Span
    track: NamedTrack | None
    confidence: float


@dataclass(frozen=True, slots=True)
class _Expected:
    time: float
    spread: float  # seconds by which that may be off
    allowed: Span


def ground(result: Result, actions: Sequence[Told]) -> list[Grounded]:
    grounder = _Grounder(result)
    placed: list[Grounded] = []
    for before, action in zip([None, *actions], actions, strict=False):
        follows = before and before.passage == action.passage and before.progress < action.progress
        placed.append(grounder.place(action, placed[-1].window.start if follows else -math.inf))
    return placed


def extent(result: Result) -> Span:
    """The part of the video that a result covers."""
    video = Span(0.0, (result.media and result.media.duration) or math.inf)
    return (result.window and result.window & video) or video


def fitted(middle: float, length: float, bounds: Span) -> Span:
    """A window of this length, or as long as `bounds`, as near to `middle` as they allow."""
    length = min(length, bounds.duration)
    start = min(max(middle - length / 2, bounds.start), bounds.end - length)
    return Span(start, start + length)


class _Grounder:
    def __init__(self, result: Result) -> None:
        self.result = result
        self.passages = result.script.passages if result.script else ()
        self.whole = extent(result)
        self.cuts = [shot.start for shot in result.shots]
        self.tracks: dict[str, list[NamedTrack]] = defaultdict(list)
        for track in sorted(result.tracks, key=lambda track: track.start):
            if track.name:
                self.tracks[track.name].append(track)
        self.latest_ends = {name: list(accumulate((t.end for t in own), max)) for name, own in self.tracks.items()}
        self.speeches = [i for i, one in enumerate(self.passages) if one.type == "speech" and one.start is not None]

    def place(self, action: Told, not_before: float) -> Grounded:
        expected = self._expect(action)
        actor = action.subject or action.object
        length = BRIEF if action.lemma in GESTURES else LONG if action.lemma in TRAVELS else USUAL
        timing = 1 / math.sqrt(1 + (expected.spread / (2 * length)) ** 2)
        best, best_score, support = None, 0.0, 0.0
        for track, window in self._windows(actor, action, expected, length):
            seen = track.confidence * min(window.overlap(Span(track.start, track.end)) + 0.25, 1.0)
            # A long-tailed fall, since the script's pace is a guess while a face is a fact.
            near = 1 / (1 + (((window.start + window.end) / 2 - expected.time) / (2 * expected.spread)) ** 2)
            score = seen * near * _motion_fit(action, track, window)
            score *= ALIGNED if actor and track.id == actor.track else 1
            score *= OUT_OF_ORDER if window.start < not_before - STEP else 1
            if score > best_score:
                best, best_score, support = (track, window), score, seen * math.sqrt(near)
        certainty = timing * (actor.confidence if actor and actor.person else 1.0)
        if best:
            return Grounded(best[1], expected.allowed, best[0], certainty * max(support, UNSEEN_PERSON))
        window = fitted(expected.time, length, self._within_shot(expected.time, expected.allowed))
        is_missing = actor and actor.is_person and self.result.tracks
        return Grounded(window, expected.allowed, None, certainty * (UNSEEN_PERSON if is_missing else THING))

    def _expect(self, action: Told) -> _Expected:
        passage = self.passages[action.passage]
        place = bisect_left(self.speeches, action.passage)
        before = self._span(self.passages[self.speeches[place - 1]]) if place else None
        after = self._span(self.passages[self.speeches[place]]) if place < len(self.speeches) else None
        if passage.type == "parenthetical":
            likely = self._aside(action.passage, before, after)
        elif passage.type == "heading":  # It tells how the scene opens.
            scene = self._span(passage)
            first_words = after.start if after and scene.start <= after.start else scene.start
            likely = Span(scene.start, min(scene.end, first_words + OVER_SPEECH))
        else:
            likely = self._span(passage)
        # Where the film has reordered the script, the speeches around say nothing.
        earliest, latest = likely.start - OVER_SPEECH / 3, likely.end + OVER_SPEECH / 3
        if before and before.start <= likely.end:
            earliest = max(before.start, likely.start - OVER_SPEECH - likely.duration)
            earliest = max(earliest, min(before.end, likely.start) - OVER_SPEECH)
        if after and after.end >= likely.start:
            latest = min(after.end, likely.end + OVER_SPEECH + likely.duration)
            latest = min(latest, max(after.start, likely.end) + OVER_SPEECH)
        time = likely.start + likely.duration * min(action.progress + 0.1, 1.0)
        allowed = fitted((earliest + latest) / 2, max(latest - earliest, SHORTEST), self.whole)
        return _Expected(time, 0.75 + likely.duration / 5, allowed)

    def _aside(self, index: int, before: Span | None, after: Span | None) -> Span:
        """A parenthetical happens as its speech begins, pauses or ends."""
        follows_words = index > 0 and self.passages[index - 1].type == "speech"
        if self.passages[index].start is None:
            last = self._span(self.passages[index - 1])
            pause = after.start - last.end if after else 0.0
            return Span(last.end, last.end + min(max(pause, BRIEF / 2), LONG))
        speech = self._span(self.passages[index])
        if follows_words and before and before.end <= speech.start:
            return Span(before.end, speech.start + STEP)
        return Span(speech.start, speech.start + BRIEF / 2)

    @staticmethod
    def _span(passage: Passage) -> Span:
        assert passage.start is not None and passage.end is not None
        return Span(passage.start, passage.end)

    def _windows(
        self, actor: Party | None, action: Told, expected: _Expected, length: float
    ) -> Iterator[tuple[NamedTrack, Span]]:
        """The windows worth trying on each track of the actor."""
        allowed = expected.allowed
        for track in self._tracks_within(actor.person, allowed) if actor and actor.person else ():
            start, end = max(track.start, allowed.start), min(track.end, allowed.end)
            bounds = self._within_shot((start + end) / 2, allowed)
            first, last = start + length / 2, end - length / 2
            if _enters(action) and start == track.start:
                middles = [start + length / 4]
            elif _exits(action) and end == track.end:
                middles = [end - length / 4]
            elif first >= last:
                middles = [(start + end) / 2]
            else:
                steps = min(math.ceil((last - first) / STEP), MOST_WINDOWS)
                middles = [min(max(expected.time, first), last)]
                middles += (first + (last - first) * step / steps for step in range(steps + 1))
            yield from ((track, fitted(middle, length, bounds)) for middle in middles)

    def _tracks_within(self, person: str, allowed: Span) -> list[NamedTrack]:
        tracks = self.tracks.get(person, [])
        first = bisect_right(self.latest_ends.get(person, ()), allowed.start)
        last = bisect_left(tracks, allowed.end, key=lambda track: track.start)
        return [track for track in tracks[first:last] if track.end > allowed.start]

    def _within_shot(self, time: float, allowed: Span) -> Span:
        """A window keeps to one shot, if that leaves enough to watch."""
        if not self.cuts:
            return allowed
        shot = self.result.shots[max(bisect_right(self.cuts, time) - 1, 0)]
        part = Span(shot.start, shot.end) & allowed
        return part if part and part.duration >= SHORTEST else allowed


def _enters(action: Told) -> bool:
    return action.lemma in ENTRANCES or (action.lemma in TRAVELS and action.particle == "in")


def _exits(action: Told) -> bool:
    return action.lemma in EXITS or (action.lemma in TRAVELS and action.particle in ("out", "off", "away"))


def _motion_fit(action: Told, track: NamedTrack, window: Span) -> float:
    """From 0.6 to 1: whether the face travels, rises or sinks as the verb would have it."""
    lemma, particle = action.lemma, action.particle
    rises = lemma in UPWARDS or (lemma, particle) == ("get", "up")
    if not (rises or lemma in DOWNWARDS or lemma in TRAVELS):
        return 1.0
    first = min(bisect_left(track.times, window.start), len(track.times) - 1)
    last = max(bisect_right(track.times, window.end) - 1, first)
    (x, y, width, height), (x2, y2, width2, height2) = track.boxes[first], track.boxes[last]
    # In sizes of the face.
    across = (x2 + width2 / 2 - x - width / 2) / max(width, 1e-3)
    down = (y2 + height2 / 2 - y - height / 2) / max(height, 1e-3)
    if lemma in TRAVELS:
        moved = abs(across) + 3 * abs(height2 - height) / max(height, 1e-3)
    else:
        moved = -down if rises or particle == "up" else down
    return 0.6 + 0.4 * min(max(moved, 0.0), 1.0)
