"""Times for the script's scenes and elements, from the speeches that were heard."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise

from castlink.dialogue import Scene
from castlink.script import Element
from castlink.span import Span
from castlink.text.timing.phrases import Phrase
from castlink.text.timing.words import WORD

SPOKEN_WORD = 0.25  # seconds, at the fastest
DESCRIBED_WORD = 0.4  # seconds of film for a word of description: about a page a minute
SCENE_EDGE = 12  # words that a scene is taken to have before its first element and after its last
SHORTEST_WINDOW = 2.0  # seconds for a description, which otherwise lies over the lines around it
LONGEST_SILENCE = 60.0  # seconds with no line, beyond what the descriptions may fill, that a scene can still hold
SLOWEST = 4  # times its usual length that a description may last
ADDED_WORDS = 40  # of lines that the script lacks; more in a row are a scene that it lacks
REWORDING = 2  # words heard for each word of a speech that was not found
BACKGROUND_TALK = 0.3  # words a second that may be heard over what the script only describes
LEAD_OUT = 2.0  # seconds that a scene lasts past its known end


@dataclass(slots=True)
class _Heard:
    """One speech, and the lines not in the script that were heard since the speech before."""

    element: int
    start: float
    end: float
    added: list[Phrase] = field(default_factory=list)


def place(phrases: Sequence[Phrase], elements: Sequence[Element]) -> tuple[list[Scene], list[Span | None]]:
    """The scenes in the video's order, and a window for each element that the video holds."""
    return _Timeline(elements).fill(phrases)


class _Timeline:
    def __init__(self, elements: Sequence[Element]) -> None:
        self.elements = elements
        self.words = [
            len(WORD.findall(element.text)) if element.type in ("description", "speech") else 0 for element in elements
        ]
        self.windows: list[Span | None] = [None] * len(elements)
        self.parts: list[tuple[int, Span]] = []  # stretches of scenes, in the video's order
        self.members: dict[int, list[int]] = {}
        for index, element in enumerate(elements):
            self.members.setdefault(element.scene, []).append(index)
        self.said: set[int] = set()

    def fill(self, phrases: Sequence[Phrase]) -> tuple[list[Scene], list[Span | None]]:
        heard, trailing = _gather(phrases)
        if not heard:
            return [], self.windows
        self.said = {speech.element for speech in heard}
        for speech in sorted(heard, key=lambda speech: speech.end - speech.start):  # the longest hearing stays
            self.windows[speech.element] = Span(speech.start, speech.end)
        self._lead_in(heard[0], 0.0)
        for before, after in pairwise(heard):
            self.parts.append((self.elements[before.element].scene, Span(before.start, before.end)))
            if not self._bridge(before, after):
                middle = self._lead_out(before, after.added, after.start)
                self._lead_in(after, middle)
        self.parts.append((self.elements[heard[-1].element].scene, Span(heard[-1].start, heard[-1].end)))
        self._lead_out(heard[-1], trailing, float("inf"))
        scenes = self._scenes()
        self._fill_in(scenes)
        return scenes, self.windows

    def _bridge(self, before: _Heard, after: _Heard) -> bool:
        """Share out the gap between two speeches, if what the script has between them is what the video has."""
        first, last = self.elements[before.element].scene, self.elements[after.element].scene
        gap = Span(before.end, max(before.end, after.start))
        added = sum(phrase.words for phrase in after.added)
        between = self._between(before.element, after.element, gap.duration)
        unheard = sum(self.words[index] for index in between if self.elements[index].type == "speech")
        allowed = ADDED_WORDS + (REWORDING * unheard + ADDED_WORDS if first == last else unheard)
        allowed += round(BACKGROUND_TALK * min(self._length(between), gap.duration))
        talk = sum(phrase.end - phrase.start for phrase in after.added)
        if added > allowed or gap.duration - talk > LONGEST_SILENCE + SLOWEST * self._length(between):
            return False
        self._share(self._held(between, gap.duration), gap, first, last)
        return True

    def _between(self, before: int, after: int, seconds: float) -> list[int]:
        """The elements that may lie between two speeches: the ends of their scenes, and whole scenes with room."""
        if before == after:
            return []
        tail, head = self._beside(before, 1), self._beside(after, -1)
        if before < after and self.elements[before].scene == self.elements[after].scene:
            return [index for index in tail if index < after]
        middle = range((tail or [before])[-1] + 1, (head or [after])[0])
        if len(middle) > 2 * seconds or not self.said.isdisjoint(middle):
            return tail + head
        spoken = {self.elements[index].scene for index in middle if self.elements[index].type == "speech"}
        fits = self._length([*tail, *middle, *head]) < SLOWEST * seconds
        return tail + [index for index in middle if fits and self.elements[index].scene not in spoken] + head

    def _beside(self, speech: int, step: int) -> list[int]:
        """The elements on one side of a speech, as far as the end of its scene or another speech that was heard."""
        found, index = [], speech + step
        scene = self.elements[speech].scene
        while 0 <= index < len(self.elements) and self.elements[index].scene == scene and index not in self.said:
            found.append(index)
            index += step
        return sorted(found)

    def _held(self, indices: list[int], seconds: float) -> list[int]:
        """Where there is no time to say the speeches, they were cut, with the descriptions among them."""
        speeches = [index for index in indices if self.elements[index].type == "speech"]
        spoken = self._length(speeches)
        if spoken <= seconds:
            return indices
        if spoken <= seconds + SHORTEST_WINDOW:
            return [index for index in indices if index not in speeches]
        return [index for index in indices if not speeches[0] <= index <= speeches[-1]]

    def _length(self, indices: Sequence[int]) -> float:
        return sum(
            self.words[index] * (SPOKEN_WORD if self.elements[index].type == "speech" else DESCRIBED_WORD)
            for index in indices
        )

    def _share(self, indices: list[int], gap: Span, first: int, last: int) -> None:
        """Lay elements over a gap in order, by length. The gap begins in scene `first` and ends in `last`."""
        slots: list[tuple[int, int | None]] = [
            (self.elements[index].scene, index) for index in indices if self.words[index]
        ]
        if first != last or not slots:
            # A scene's edge with no description still takes time.
            slots = [(first, None)] * (not slots or slots[0][0] != first) + slots
            slots += [(last, None)] * (slots[-1][0] != last)
        lengths = [SCENE_EDGE * DESCRIBED_WORD if index is None else self._length([index]) for _, index in slots]
        edges = [gap.start + gap.duration * done / sum(lengths) for done in accumulate(lengths[:-1], initial=0)]
        for (scene, index), (start, end) in zip(slots, pairwise([*edges, gap.end]), strict=True):
            self.parts.append((scene, Span(start, end)))
            if index is not None and self.windows[index] is None:
                self.windows[index] = Span(start, end)

    def _lead_in(self, speech: _Heard, earliest: float) -> None:
        """Start a scene whose beginning is not known: with the descriptions just before its first speech."""
        earliest = max(earliest, speech.added[-1].end if speech.added else 0.0)
        indices = self._descriptions(speech.element, -1)
        start = min(speech.start, max(earliest, speech.start - LEAD_OUT - SLOWEST / 2 * self._length(indices)))
        scene = self.elements[speech.element].scene
        self._share(indices, Span(start, speech.start), scene, scene)

    def _lead_out(self, speech: _Heard, added: list[Phrase], latest: float) -> float:
        latest = added[0].start if added else (speech.end + latest) / 2
        indices = self._descriptions(speech.element, 1)
        end = max(speech.end, min(latest, speech.end + LEAD_OUT + self._length(indices)))
        scene = self.elements[speech.element].scene
        self._share(indices, Span(speech.end, end), scene, scene)
        return end

    def _descriptions(self, speech: int, step: int) -> list[int]:
        found = []
        for index in self._beside(speech, step)[::step]:
            if self.elements[index].type == "speech":
                break
            found.append(index)
        return sorted(found)

    def _scenes(self) -> list[Scene]:
        scenes: list[Scene] = []
        for number, span in self.parts:
            start = max(span.start, scenes[-1].end) if scenes else span.start
            if scenes and scenes[-1].number == number and span.start <= scenes[-1].end:
                start = (last := scenes.pop()).start
                span = Span(start, max(span.end, last.end))
            headings = (self.elements[index] for index in self.members[number][:3])
            heading = next((element.text for element in headings if element.type == "heading"), "")
            if span.end > start:
                scenes.append(Scene(start, span.end, heading, number))
        return scenes

    def _fill_in(self, scenes: list[Scene]) -> None:
        """A heading has its scene's time, and a speaker or parenthetical its speech's. Brief descriptions widen."""
        longest = {scene.number: scene for scene in sorted(scenes, key=lambda scene: scene.end - scene.start)}
        following = None
        for index, element in reversed(list(enumerate(self.elements))):
            scene, window = longest.get(element.scene), self.windows[index]
            if element.type == "heading" and scene:
                self.windows[index] = Span(scene.start, scene.end)
            elif element.type == "description" and window and window.duration < SHORTEST_WINDOW:
                middle = (window.start + window.end) / 2
                bounds = scene if scene and scene.start <= middle <= scene.end else Span(0.0, float("inf"))
                start, end = middle - SHORTEST_WINDOW / 2, middle + SHORTEST_WINDOW / 2
                self.windows[index] = Span(max(start, bounds.start), min(end, bounds.end))
            elif element.type in ("speaker", "parenthetical"):
                self.windows[index] = following
            if element.type == "speech":
                following = window
            elif element.type == "speaker":
                following = None


def _gather(phrases: Sequence[Phrase]) -> tuple[list[_Heard], list[Phrase]]:
    """The speeches in the order heard, and the added lines after the last."""
    heard: list[_Heard] = []
    added: list[Phrase] = []
    for phrase in phrases:
        if (element := phrase.element) is None:
            added.append(phrase)
            continue
        if heard and heard[-1].element == element and sum(extra.words for extra in added) <= ADDED_WORDS:
            heard[-1].end = max(heard[-1].end, phrase.end)
        else:
            heard.append(_Heard(element, phrase.start, phrase.end, added))
        added = []
    return heard, added
