"""Who says each phrase: from its speech in the script, from a label, or else from the talk around it."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby

from castlink.cast import Cast, Person
from castlink.dialogue import Line
from castlink.script import Element
from castlink.text.cast import find_person, gender_of_name, natural_case, parse_label
from castlink.text.timing.phrases import Phrase
from castlink.text.timing.pieces import Break

MOST_CERTAIN = 0.995  # scripts and labels have mistakes too


def name_lines(phrases: Sequence[Phrase], elements: Sequence[Element], cast: Cast) -> tuple[Cast, list[Line]]:
    lines = []
    last = None
    for phrase in phrases:
        chances = defaultdict(float)
        for element, chance in phrase.sources.items():
            for name in elements[element].speakers[:1]:
                chances[name] += chance
        name = max(chances, key=chances.get, default=None)
        if name and chances[name] < 0.3:
            name = None
        line = Line(
            phrase.start,
            phrase.end,
            " ".join(phrase.text.split()),
            name,
            min(chances[name], MOST_CERTAIN),
            phrase.element,
            phrase.element is not None and elements[phrase.element].off_screen,
        )
        if last and last.cue == phrase.cue and phrase.opening != Break.TURN and lines[-1].speaker == name:
            old = lines.pop()
            line = Line(
                old.start, line.end, f"{old.text} {line.text}", name, old.confidence, old.element, old.off_screen
            )
        lines.append(line)
        last = phrase
    return cast, lines
