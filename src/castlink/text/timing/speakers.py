"""Who says each phrase: its speech in the script, its label and the talk around it, weighed together."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from castlink.cast import Cast
from castlink.dialogue import Line
from castlink.learn.monotone import Floats, Indices, smooth
from castlink.script import Element
from castlink.text.cast import find_person
from castlink.text.timing.context import Context
from castlink.text.timing.labels import Chances, Labelled, read_labels
from castlink.text.timing.phrases import Phrase
from castlink.text.timing.pieces import Break
from castlink.text.timing.words import WORD, asks

# How much each kind of break favours the same speaker over another.
SAME_SPEAKER = {Break.NONE: 300.0, Break.CLAUSE: 40.0, Break.SENTENCE: 15.0, Break.OPEN: 0.6, Break.TURN: 0.02}
# At an open break, further factors: where only one of the two sentences asks, and for the first word of the second.
QUESTION = 0.45
FIRST_WORDS = dict.fromkeys("and but or because".split(), 3.0) | dict.fromkeys(
    "no yes yeah so okay well oh what why sure right".split(), 0.4
)
MOST_CERTAIN = 0.99  # scripts and labels have mistakes too
BEST_GUESS = 0.8  # the most that context alone can give
LEAST_CONFIDENCE = 0.5  # below it a line has no speaker
SETTLED = 0.995  # a match this likely needs no context
ECHO = 0.4  # the power to which context is raised where a phrase goes on from the one before
FLOOR = 1e-6
BLOCK_SIZE = 64


def name_lines(phrases: Sequence[Phrase], elements: Sequence[Element], cast: Cast) -> tuple[Cast, list[Line]]:
    """The lines, and the cast with anyone whom only the subtitles' labels name."""
    speakers = _cast_names(elements, cast)
    matches = [_by_speaker(phrase, speakers) for phrase in phrases]
    listed = len(cast)
    cast, labels = read_labels(phrases, matches, cast)
    context = Context(phrases, elements, speakers, cast)
    evidence = [_weigh(matches[index], label, context, index) for index, label in enumerate(labels)]

    lines = []
    sameness = list(map(_same_speaker, [*phrases[:1], *phrases], phrases, labels))
    verdicts = _decide(evidence, sameness, cast)
    for index, (name, chance) in enumerate(verdicts):
        phrase, match, label = phrases[index], matches[index], labels[index]
        stated = max(match.get(name, 0.0), label.trust if label and label.name == name else 0.0)
        confidence = min(chance, MOST_CERTAIN, stated + (1 - stated) * BEST_GUESS)
        element = phrase.element
        off_screen = bool(label and label.off_screen)
        if element is not None:
            off_screen |= elements[element].off_screen
            confidence *= 1.0 if label else 1 / max(1, len(elements[element].speakers)) ** 0.5
        elif name and (speech := context.nearest_speech(index, name)):
            off_screen |= speech.off_screen
        if name is None or confidence < LEAST_CONFIDENCE:
            name, confidence = None, 0.0
        lines.append(Line(phrase.start, phrase.end, phrase.text, name, confidence, element, off_screen))
    speaking = {line.speaker for line in lines}
    cast = Cast(tuple(person for place, person in enumerate(cast) if place < listed or person.name in speaking))
    return cast, [_join(lines[part], phrases[part]) for part in _group(lines, phrases)]


def _cast_names(elements: Sequence[Element], cast: Cast) -> list[str | None]:
    """Each element's speaker as this cast names them; of two who speak together, the first."""

    @cache
    def look_up(speakers: tuple[str, ...]) -> str | None:
        return next((person.name for name in speakers if (person := find_person(name, cast))), None)

    return [look_up(element.speakers) for element in elements]


def _by_speaker(phrase: Phrase, speakers: Sequence[str | None]) -> Chances:
    chances: Chances = defaultdict(float)
    for element, chance in phrase.sources.items():
        chances[speakers[element]] += chance
    return dict(chances)


def _weigh(match: Chances, label: Labelled | None, context: Context, index: int) -> Chances:
    """A label overrules the script, which may be a draft, unless it is vague. Context fills what both leave open."""
    added = max(0.0, 1 - sum(match.values()))
    guess = context.chances(index) if added > 1 - SETTLED else {}
    if context.phrases[index].opening in (Break.NONE, Break.CLAUSE, Break.SENTENCE):
        # The phrase before, most likely from the same speaker, has counted the same context already.
        total = sum(chance**ECHO for chance in guess.values())
        guess = {name: chance**ECHO / total for name, chance in guess.items()}
    if label and label.is_vague:
        guess = _mix({label.name: 1.0}, label.trust, guess, 1 - label.trust)
    chances = _mix(match, 1.0, guess, added)
    return _mix({label.name: 1.0}, label.trust, chances, 1 - label.trust) if label and not label.is_vague else chances


def _mix(one: Chances, weight: float, other: Chances, other_weight: float) -> Chances:
    return {name: weight * one.get(name, 0.0) + other_weight * other.get(name, 0.0) for name in one | other}


def _same_speaker(before: Phrase, phrase: Phrase, label: Labelled | None) -> float:
    if phrase.opening != Break.OPEN:
        return SAME_SPEAKER[phrase.opening]
    if label:
        return 1.0  # The label has said whether the speaker changes.
    first_word = WORD.findall(phrase.text)[0].lower()
    one_asks = asks(before.text) != asks(phrase.text)
    return SAME_SPEAKER[Break.OPEN] * (QUESTION if one_asks else 1.0) * FIRST_WORDS.get(first_word, 1.0)


def _decide(evidence: list[Chances], sameness: list[float], cast: Cast) -> list[tuple[str | None, float]]:
    """The likeliest speaker of each phrase and their probability, once neighbours have had their say."""
    names = [*cast.names, None]
    chain = _SpeakerChain(evidence, sameness, {name: column for column, name in enumerate(names)})
    verdicts: list[tuple[str | None, float]] = [(None, 0.0)] * len(evidence)
    for block in smooth(chain, len(evidence), BLOCK_SIZE):
        best = [names[column] for column in block.states[block.posterior.argmax(axis=1)]]
        verdicts[block.steps] = zip(best, block.posterior.max(axis=1).tolist(), strict=True)
    return verdicts


@dataclass(frozen=True, slots=True)
class _SpeakerChain:
    """A state is a speaker; the last is someone else, who may be anyone and so may follow themselves."""

    evidence: list[Chances]
    sameness: list[float]  # how much each step favours the speaker of the one before
    columns: dict[str | None, int]

    def propose(self, steps: slice, states: Indices, belief: Floats) -> Indices:
        nearby = self.evidence[max(0, steps.start - 1) : steps.stop]
        return np.array(sorted({self.columns[name] for chances in nearby for name in (*chances, None)}))

    def likelihoods(self, steps: slice, states: Indices) -> Floats:
        places = {column: place for place, column in enumerate(states.tolist())}
        likelihoods = np.full((steps.stop - steps.start, len(states)), FLOOR)
        for row, chances in enumerate(self.evidence[steps]):
            for name, chance in chances.items():
                likelihoods[row, places[self.columns[name]]] += chance
        return likelihoods

    def transitions(self, steps: slice, states: Indices) -> list[Floats]:
        eye = np.eye(len(states))
        matrices = {same: 1 + (same - 1) * eye for same in set(self.sameness[steps])}
        for matrix in matrices.values():
            matrix[-1, -1] = max(matrix[-1, -1], 1.0)
        return [matrices[same] for same in self.sameness[steps]]


def _group(lines: Sequence[Line], phrases: Sequence[Phrase]) -> Iterator[slice]:
    """The stretches of phrases that make one line: those of one cue and one speaker, with no dash between."""
    first = 0
    for index in range(1, len(lines) + 1):
        if (
            index == len(lines)
            or phrases[index].cue != phrases[first].cue
            or phrases[index].opening == Break.TURN
            or lines[index].speaker != lines[first].speaker
        ):
            yield slice(first, index)
            first = index


def _join(lines: Sequence[Line], phrases: Sequence[Phrase]) -> Line:
    longest = max(lines, key=lambda line: (line.element is not None, len(line.text)))
    words = sum(phrase.words for phrase in phrases)
    confidence = sum(line.confidence * phrase.words for line, phrase in zip(lines, phrases, strict=True)) / words
    text = " ".join("".join(line.text for line in lines).split())
    start, end = lines[0].start, lines[-1].end
    return Line(start, end, text, longest.speaker, round(confidence, 3), longest.element, longest.off_screen)
