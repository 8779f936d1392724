"""Who may say a line that the script lacks, judging by the lines around it."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Sequence
from math import exp

from castlink.cast import Cast
from castlink.script import Element
from castlink.text.timing.labels import Chances
from castlink.text.timing.phrases import Phrase
from castlink.text.timing.words import WORD

NEIGHBOURS = 8  # matched phrases on each side
FADE = 25.0  # seconds over which a speaker's presence fades by a factor of e
PAUSE_FADE = 8.0  # likewise for a single pause, which may be a change of scene
UNHEARD = 2.0  # weight of the script's speeches that were not found at this place, which it may reword
LONGEST_UNHEARD = 45  # elements
SOMEONE_ELSE = 0.3
ADDRESSED = 0.05  # people seldom say their own name


class Context:
    def __init__(
        self,
        phrases: Sequence[Phrase],
        elements: Sequence[Element],
        speakers: Sequence[str | None],
        cast: Cast,
    ) -> None:
        self.phrases, self.elements, self.speakers = phrases, elements, speakers
        self.places = {index: place for index, phrase in enumerate(phrases) if (place := phrase.element) is not None}
        self.matched = list(self.places)
        self.heard = set(self.places.values())
        self.names = {person.name: set(WORD.findall(person.name)) for person in cast}

    def chances(self, index: int) -> Chances:
        """The probability of each speaker, were this phrase an added one."""
        place = bisect_left(self.matched, index)
        before = self.matched[max(0, place - NEIGHBOURS) : place][::-1]
        after = [other for other in self.matched[place : place + NEIGHBOURS] if other != index]
        weights: Chances = defaultdict(float, {None: SOMEONE_ELSE})
        nearest = 0.0
        for side in (before, after):
            for name, presence in self._present(index, side).items():
                weights[name] += presence
                nearest = max(nearest, presence)
        if before and after:
            for name, share in self._unheard(self.places[before[0]], self.places[after[0]]).items():
                weights[name] += UNHEARD * nearest * share
        said = set(WORD.findall(self.phrases[index].text))
        for name in weights:
            if name and not said.isdisjoint(self.names[name]):
                weights[name] *= ADDRESSED
        total = sum(weights.values())
        return {name: weight / total for name, weight in weights.items()}

    def _present(self, index: int, side: list[int]) -> Chances:
        """Those who speak in the nearest scene on one side, each by their nearest line."""
        if not side:
            return {}
        start, scene = self.phrases[index].start, self.elements[self.places[side[0]]].scene
        if abs(self.phrases[side[0]].start - start) > 5 * FADE:
            return {}
        first, last = sorted((index, side[0]))
        pause = max(self.phrases[at + 1].start - self.phrases[at].end for at in range(first, last))
        present: Chances = {}
        for other in side:
            if self.elements[self.places[other]].scene == scene:
                distance = abs(self.phrases[other].start - start) / FADE + max(pause, 0.0) / PAUSE_FADE
                present.setdefault(self.speakers[self.places[other]], exp(-distance))
        return present

    def _unheard(self, before: int, after: int) -> Chances:
        """Each speaker's share of the speeches between two that were heard."""
        between = range(before + 1, after if after - before <= LONGEST_UNHEARD else 0)
        speeches = [index for index in between if self.elements[index].type == "speech" and index not in self.heard]
        shares: Chances = defaultdict(float)
        for index in speeches:
            shares[self.speakers[index]] += 1 / len(speeches)
        return shares
