"""Who may say a line that the script lacks, judging by the lines around it."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate
from math import exp

from castlink.cast import Cast
from castlink.script import Element
from castlink.text.timing.labels import Chances
from castlink.text.timing.phrases import Phrase
from castlink.text.timing.words import WORD

NEIGHBOURS = 8  # matched phrases on each side
FADE = 25.0  # seconds over which a speaker's presence fades by a factor of e
PAUSE_FADE = 8.0  # likewise for a single pause, which may be a change of scene
FARTHEST = 4 * FADE
UNHEARD = 5.0  # weight of the script's speeches that were not found at this place, which it may reword
WITHIN_SPEECH = 3.0  # weight of the speaker whose speech is heard on both sides
LONGEST_UNHEARD = 45  # elements
DRIFT = 6.0  # words by which a reworded line may be out of its place
SOMEONE_ELSE = 0.15  # weight, beside the script's lines
STRANGE_STRETCH = 40  # added words in a row that double it
ADDRESSED = 0.05  # people seldom say their own name

_SUNG = re.compile(r"[♪♫]|^# ")


class Context:
    def __init__(
        self, phrases: Sequence[Phrase], elements: Sequence[Element], speakers: Sequence[str | None], cast: Cast
    ) -> None:
        self.phrases, self.elements, self.speakers = phrases, elements, speakers
        self.places = {index: place for index, phrase in enumerate(phrases) if (place := phrase.element) is not None}
        self.matched = list(self.places)
        self.heard = set(self.places.values())
        self.offsets = list(accumulate((phrase.words for phrase in phrases), initial=0))
        self.names = {person.name: set(WORD.findall(person.name)) for person in cast}

    def chances(self, index: int) -> Chances:
        """The probability of each speaker, were this phrase an added one."""
        if _SUNG.search(self.phrases[index].text):  # more often the score than anyone in the scene
            return {None: 1.0}
        before, after = self._neighbours(index)
        first, last = before[0] + 1 if before else 0, after[0] if after else len(self.phrases)
        stretch = self.offsets[last] - self.offsets[first]
        weights: Chances = defaultdict(float, {None: SOMEONE_ELSE * (1 + (stretch / STRANGE_STRETCH) ** 2)})
        nearest = 0.0
        for side in (before, after):
            for name, presence in self._present(index, side).items():
                weights[name] += presence
                nearest = max(nearest, presence)
        if before and after and nearest:
            middle = (self.offsets[index] + self.offsets[index + 1]) / 2 - self.offsets[first]
            unheard = self._unheard(self.places[before[0]], self.places[after[0]], middle / stretch, stretch)
            for name, share in unheard.items():
                weights[name] += UNHEARD * nearest**0.5 * share
            if self.places[before[0]] == self.places[after[0]]:
                weights[self.speakers[self.places[after[0]]]] += WITHIN_SPEECH * nearest
        said = set(WORD.findall(self.phrases[index].text))
        for name in weights:
            if name and not said.isdisjoint(self.names[name]):
                weights[name] *= ADDRESSED
        total = sum(weights.values())
        return {name: weight / total for name, weight in weights.items()}

    def nearest_speech(self, index: int, name: str) -> Element | None:
        """The speech of this speaker that was heard nearest to a phrase."""
        start = self.phrases[index].start
        distances = {
            self.places[other]: distance
            for side in self._neighbours(index)
            for other in side
            if self.speakers[self.places[other]] == name and (distance := abs(self.phrases[other].start - start)) < FADE
        }
        return self.elements[min(distances, key=distances.__getitem__)] if distances else None

    def _neighbours(self, index: int) -> tuple[list[int], list[int]]:
        """The matched phrases before and after one, nearest first."""
        place = bisect_left(self.matched, index)
        after = [other for other in self.matched[place : place + NEIGHBOURS] if other != index]
        return self.matched[max(0, place - NEIGHBOURS) : place][::-1], after

    def _present(self, index: int, side: list[int]) -> Chances:
        """Those who speak in the nearest scene on one side, each by their nearest line."""
        start = self.phrases[index].start
        if not side or abs(self.phrases[side[0]].start - start) > FARTHEST or abs(side[0] - index) > FARTHEST:
            return {}
        scene = self.elements[self.places[side[0]]].scene
        first, last = sorted((index, side[0]))
        pause = max(self.phrases[at + 1].start - self.phrases[at].end for at in range(first, last))
        present: Chances = {}
        for other in side:
            if self.elements[self.places[other]].scene == scene:
                distance = abs(self.phrases[other].start - start) / FADE + max(pause, 0.0) / PAUSE_FADE
                present.setdefault(self.speakers[self.places[other]], exp(-distance))
        return present

    def _unheard(self, before: int, after: int, progress: float, stretch: int) -> Chances:
        """The speakers of the speeches between two that were heard, for a phrase this far through an added stretch.

        The shares sum to one when the speeches are as long as the stretch, and to less the more the two differ.
        """
        between = range(before + 1, after if after - before <= LONGEST_UNHEARD else 0)
        speeches = [index for index in between if self.elements[index].type == "speech" and index not in self.heard]
        lengths = [self.elements[index].text.count(" ") + 1 for index in speeches]
        total = sum(lengths)
        drift = DRIFT + abs(total - stretch) / 2

        def passed(words: int) -> float:
            return 1 / (1 + exp(min(50.0, 2 * (progress * total - words) / drift)))

        shares: Chances = defaultdict(float)
        likeness = min(total, stretch) / max(total, stretch)
        for index, length, end in zip(speeches, lengths, accumulate(lengths), strict=True):
            shares[self.speakers[index]] += (
                likeness * (passed(end) - passed(end - length)) / (passed(total) - passed(0))
            )
        return shares
