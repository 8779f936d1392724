"""Runs of phrases that follow the script in order. A match is only as believable as the run that it is in."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import log

from castlink.script import Element
from castlink.text.timing.phrases import Phrase

LONGEST_SKIP = 60  # elements of the script, about two pages
LONGEST_STEP_BACK = 12  # elements; two speeches may change places
LONGEST_ADDITION = 80  # words that the script lacks
STRAY_LINE = 25  # words

# Log likelihood ratios. Unrelated scripts share stock phrases, which seldom add up to the first of these.
BELIEVABLE = 22.0
CERTAIN, CERTAIN_DENSITY = 150.0, 0.6  # asked of a run when the script as a whole does not match
INTERRUPTION, SKIPPING = 3.0, 2.0
NEXT_SPEECH = 3  # elements from one speech to the next
NEARLY_ALL = 0.7  # of a clip's words; a clip of one or two lines cannot give more evidence than that


@dataclass(frozen=True, slots=True)
class Run:
    phrases: range
    elements: frozenset[int]
    words: int
    found: int
    support: float


def find_runs(phrases: Sequence[Phrase]) -> Iterator[Run]:
    members: list[int] = []
    added = last = 0
    for index, phrase in enumerate(phrases):
        if (element := phrase.element) is None:
            added += phrase.words
            continue
        if members and (added > LONGEST_ADDITION or not -LONGEST_STEP_BACK <= element - last <= LONGEST_SKIP):
            yield _run(phrases, range(members[0], members[-1] + 1))
            members = []
        members.append(index)
        added, last = 0, element
    if members:
        yield _run(phrases, range(members[0], members[-1] + 1))


def _run(phrases: Sequence[Phrase], indices: range) -> Run:
    members = phrases[indices.start : indices.stop]
    matched = [(index, element) for index, phrase in enumerate(members) if (element := phrase.element) is not None]
    # The freedom to pick and choose finds matches anywhere, so each use of it is paid for.
    choices = sum(
        INTERRUPTION * (index > last_index + 1) + SKIPPING * log(max(1.0, abs(element - last) / NEXT_SPEECH))
        for (last_index, last), (index, element) in pairwise(matched)
    )
    return Run(
        indices,
        frozenset(element for _, element in matched),
        sum(phrase.words for phrase in members),
        sum(phrase.found for phrase in members),
        sum(phrase.support for phrase in members) - choices,
    )


def keep_believable(phrases: Sequence[Phrase], *, script_matches: bool) -> list[Phrase]:
    """The phrases, without the matches that chance explains."""
    total = sum(phrase.words for phrase in phrases)

    def is_believable(run: Run) -> bool:
        if script_matches:
            return run.support > BELIEVABLE or run.found > NEARLY_ALL * total
        return run.support > CERTAIN and run.found > CERTAIN_DENSITY * run.words

    return _keep(phrases, [run for run in find_runs(phrases) if is_believable(run)])


def drop_asides(phrases: Sequence[Phrase], elements: Sequence[Element]) -> list[Phrase]:
    """The phrases, without the matches that name a speaker but place no scene.

    Those are a recap or a preview, whose speeches a longer run has too, and a stray line from a scene heard elsewhere.
    """
    heard: set[int] = set()
    visited: set[int] = set()
    kept = []
    for run in sorted(find_runs(phrases), key=lambda run: -run.words):
        scenes = {elements[index].scene for index in run.elements}
        is_repeat = run.support < CERTAIN and 2 * len(run.elements & heard) > len(run.elements)
        if not is_repeat and not (run.found < STRAY_LINE and scenes <= visited):
            kept.append(run)
            heard.update(run.elements)
            visited.update(scenes)
    return _keep(phrases, kept)


def _keep(phrases: Sequence[Phrase], runs: Sequence[Run]) -> list[Phrase]:
    kept = {index for run in runs for index in run.phrases}
    return [
        phrase if index in kept else phrase._replace(sources={}, found=0, support=0.0, element=None)
        for index, phrase in enumerate(phrases)
    ]
