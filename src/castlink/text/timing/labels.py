"""The people whom the subtitles' own labels name."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from castlink.cast import Cast, Person
from castlink.text.cast import find_person, gender_of_name, gender_of_word, natural_case, parse_label
from castlink.text.timing.phrases import Phrase
from castlink.text.timing.pieces import Break

STATED, CARRIED = 0.98, 0.9  # how often a label is right in its own cue, and in the unlabelled cues after it
FEWEST_VOTES, MAJORITY = 3, 0.8  # of a label's lines, which the script gives to one person under another name
MOST_LABELS = 500  # A file with more uses the field for something else.
LONGEST_CARRY = 20.0  # seconds of silence
LONGEST_TURN = 40  # phrases to a label on average, in a file that labels every change of speaker
UNLABELLED_CHANGES = 0.1  # dashes with no label, for each label, in such a file

Chances = dict[str | None, float]  # by cast name; None is someone else, or a group


@dataclass(frozen=True, slots=True)
class Labelled:
    name: str
    trust: float
    is_vague: bool  # "MAN" says less than the script's name for him
    off_screen: bool


def read_labels(
    phrases: Sequence[Phrase], matches: Sequence[Chances], cast: Cast
) -> tuple[Cast, list[Labelled | None]]:
    """The cast with those whom only labels name, and what the labels say of each phrase."""
    votes: dict[str, Counter[str | None]] = defaultdict(Counter)
    for phrase, chances in zip(phrases, matches, strict=True):
        if phrase.label:
            votes[phrase.label].update(name for name, chance in chances.items() if chance > 0.5)
    known = cast
    meanings: dict[str, Labelled] = {}
    uses = Counter(phrase.label for phrase in phrases if phrase.label)
    # Full names come first, so that "RUTH" finds "RUTH OKAFOR".
    for label in sorted(dict(uses.most_common(MOST_LABELS)), key=len, reverse=True):
        parsed = parse_label(label)
        if len(parsed.names) != 1:
            continue
        written = parsed.names[0]
        is_role = any(map(gender_of_word, written.split()[-1:] + written.split()[:1])) and "." not in written
        person = find_person(written, cast)
        name = person.name if person else None if is_role else _majority(votes[label])
        if name is None:
            name = natural_case(written) if written.isupper() or written.islower() else written
            cast = Cast((*cast, Person(name, (), gender_of_name(written))))
        meanings[label] = Labelled(name, STATED, is_role or name not in known.columns, parsed.off_screen)
    return cast, _carry(phrases, [meanings.get(phrase.label or "") for phrase in phrases])


def _majority(votes: Counter[str | None]) -> str | None:
    """A draft's name for someone whom the film calls otherwise, or the name of a recogniser's "SPEAKER_01"."""
    needed = max(FEWEST_VOTES, MAJORITY * votes.total())
    return next((name for name, count in votes.items() if count >= needed), None)


def _carry(phrases: Sequence[Phrase], labels: list[Labelled | None]) -> list[Labelled | None]:
    """Some files label each change of speaker, so a label holds until the next. Most label only the unseen."""
    labelled_cues = len({phrase.cue for phrase in phrases if phrase.label})
    bare_changes = sum(phrase.opening == Break.TURN and not phrase.label for phrase in phrases)
    holds = len(phrases) <= LONGEST_TURN * labelled_cues and bare_changes <= UNLABELLED_CHANGES * labelled_cues
    for index, phrase in enumerate(phrases[1:], 1):
        before = labels[index - 1]
        if before is None or phrase.label or phrase.opening == Break.TURN:
            continue
        if phrase.opening == Break.CLAUSE or (holds and phrase.start - phrases[index - 1].end < LONGEST_CARRY):
            labels[index] = Labelled(before.name, CARRIED, True, before.off_screen)
    return labels
