"""A rule sieve in the manner of CoreNLP (Lee et al. 2011): passes from the surest rule to the loosest."""

from collections.abc import Callable, Iterator

import numpy as np
from numpy.typing import NDArray

from castlink.mentions import Mentions
from castlink.naming.coreference.discourse import Discourse, Resolution

# CoreNLP lets a pronoun reach three sentences back.
_PRONOUN_REACH = 3
_WINDOW = 60


class Sieve:
    """Each chain takes the name of its proper mention. The video is not heard."""

    def __init__(self, mentions: Mentions) -> None:
        self._text = text = Discourse(mentions)
        self._antecedents: dict[int, int] = {}
        self._columns = text.spelt  # the first pass: a cast name, spelt out
        rules: tuple[Callable[[int, int], bool], ...] = (self._construct, self._exact, self._head, self._pronoun)
        for rule in rules:
            for node in text.open.tolist():
                if self._columns[node] < 0 and node not in self._antecedents:
                    self._link(node, rule)

    def solve(self, pull: NDArray[np.float64] | None = None) -> Resolution:
        columns = self._columns.copy()
        for node in sorted(self._antecedents):
            columns[node] = columns[self._antecedents[node]]
        columns[columns < 0] = self._text.null
        return Resolution(self._text.one_hot(columns[self._text.of_mention]), 0.0)

    def _link(self, node: int, rule: Callable[[int, int], bool]) -> None:
        for other in self._candidates(node):
            if self._text.gender[node] * self._text.gender[other] >= 0 and rule(node, other):
                self._antecedents[node] = other
                return

    def _candidates(self, node: int) -> Iterator[int]:
        """Sentences from the nearest back; within each, subjects first, as a walk down the parse tree finds them."""
        text = self._text
        earlier = reversed(range(max(0, node - _WINDOW), node))
        return iter(sorted(earlier, key=lambda other: (-text.sentence[other], text.traits[other].role != "subject")))

    def _construct(self, node: int, other: int) -> bool:
        text = self._text
        reflexive = text.traits[node].form == "reflexive" and text.agent[node] == other
        return bool(reflexive or text.same_as[node] == other or text.same_as[other] == node)

    def _exact(self, node: int, other: int) -> bool:
        return self._head(node, other) and self._text.traits[node].modifiers == self._text.traits[other].modifiers

    def _head(self, node: int, other: int) -> bool:
        this, that = self._text.traits[node], self._text.traits[other]
        refers_back = this.form in ("definite", "proper")
        return refers_back and this.head == that.head and set(this.modifiers) <= set(that.modifiers)

    def _pronoun(self, node: int, other: int) -> bool:
        text = self._text
        is_bound = text.traits[node].form == "objective" and text.agent[node] == other
        is_near = text.sentence[node] - text.sentence[other] <= _PRONOUN_REACH
        return bool(text.is_pronoun[node] and is_near and not is_bound and not text.traits[other].animal)
