"""From a result to its index of actions."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from castlink.actions.action import Action, Sighting
from castlink.actions.grounding import Grounded, ground
from castlink.actions.locations import Stay, locate, location_at
from castlink.actions.sightings import (
    Observations,
    footage_stamp,
    read_observations,
    with_sightings,
    write_observations,
)
from castlink.actions.store import Entry, write_index
from castlink.actions.telling import Party, Told, told_actions
from castlink.actions.terms import Terms, words_of
from castlink.cast import Cast
from castlink.dialogue import Line
from castlink.files import StrPath
from castlink.result import Result, load
from castlink.span import Span
from castlink.text.frames.inflection import noun_forms, verb_forms, with_s

EARSHOT = 2.0  # seconds around a window in which a line counts as spoken with it
LONGEST_LINE = 30.0  # seconds
REMEMBERED = 1 << 13  # wordings, since each correction indexes the same actions again


def index_actions(result: Result, folder: Path) -> None:
    """Write the index of a result that is saved in `folder`."""
    write_index(folder, entries_of(result, folder))


def entries_of(result: Result, folder: Path) -> list[Entry]:
    return list(_entries(result, read_observations(folder, result)))


def read_actions(folder: StrPath, *, observed: bool = True) -> list[Action]:
    """A result's actions in order of time. Without `observed`, they are as the script and the faces place them."""
    result = load(folder)
    entries = _entries(result, read_observations(Path(folder), result) if observed else {})
    return sorted((action for action, _ in entries), key=lambda action: action.start)


def read_locations(folder: StrPath) -> list[Stay]:
    """The location of each shot or, in a result with no shots, of each scene."""
    result = load(folder)
    return _stays(result, read_observations(Path(folder), result))


def record_sightings(
    folder: StrPath, observer: str, sightings: Iterable[Sighting], looks: Iterable[Sequence[float]] = ()
) -> None:
    """Replace an observer's sightings, and index the result again."""
    result = load(folder)
    seen = Observations(footage=footage_stamp(result), sightings=tuple(sightings), looks=tuple(map(tuple, looks)))
    write_observations(Path(folder), observer, seen)
    index_actions(result, Path(folder))


def _stays(result: Result, observed: dict[str, Observations]) -> list[Stay]:
    return locate(result, next((seen.looks for seen in observed.values() if seen.looks), ()))


def _entries(result: Result, observed: dict[str, Observations]) -> Iterator[Entry]:
    told = told_actions(result)
    actions = [_action(one, placed) for one, placed in zip(told, ground(result, told), strict=True)]
    by_key, cast = {one.key: one for one in told}, Cast(result.cast)
    stays, lines = _stays(result, observed), sorted(result.lines, key=lambda line: line.start)
    for action in with_sightings(actions, result, observed):
        action = replace(
            action,
            start=round(action.start, 3),
            end=round(action.end, 3),
            confidence=round(action.confidence, 4),
            location=location_at(stays, action.span),
            spoken=_spoken(lines, action.span),
        )
        yield action, _terms(action, by_key.get(action.key), cast)


def _action(told: Told, placed: Grounded) -> Action:
    subject = told.subject
    owned = subject and subject.person and not subject.is_person
    is_many = subject and subject.is_many
    return Action(
        start=placed.window.start,
        end=placed.window.end,
        subject=(f"{subject.person}'s {subject.label}" if owned else subject.label) if subject else None,
        verb=" ".join(filter(None, (told.lemma if is_many else with_s(told.lemma), told.particle))),
        object=told.object.label if told.object else None,
        text=told.sentence,
        confidence=placed.confidence,
        lemma=told.lemma,
        preposition=told.preposition if told.object and told.object.label else None,
        by_person=bool(subject and subject.is_person),
        track=placed.track.id if placed.track else None,
        detail=told.detail,
        allowed=(round(placed.allowed.start, 3), round(placed.allowed.end, 3)),
        key=told.key,
    )


def _spoken(lines: Sequence[Line], window: Span) -> str:
    first, last = (
        bisect_left(lines, time, key=lambda line: line.start)
        for time in (window.start - LONGEST_LINE, window.end + EARSHOT)
    )
    heard = (line.text for line in lines[first:last] if line.end > window.start - EARSHOT)
    return " ".join(" ".join(heard).split())


def _terms(action: Action, told: Told | None, cast: Cast) -> Terms:
    subject = told.subject if told else Party(action.subject, person=action.subject)
    owner = subject.person if subject and not subject.is_person else None
    thing = _party_terms(told.object if told else None, cast)
    return Terms(
        subject=_party_terms(subject, cast),
        verb=_verb_terms(action.lemma),
        object=" ".join([thing, *words_of(action.box.kind if action.box else "")]),
        detail=_detail_terms(f"{action.verb.partition(' ')[2]} {action.detail} {owner or ''}"),
        location=" ".join(words_of(action.location or "")),
        spoken=" ".join(words_of(action.spoken)),
    )


@lru_cache(maxsize=REMEMBERED)
def _verb_terms(lemma: str) -> str:
    return " ".join(words_of(" ".join(verb_forms(lemma))))


@lru_cache(maxsize=REMEMBERED)
def _detail_terms(detail: str) -> str:
    return " ".join(
        dict.fromkeys(form for word in words_of(detail) for form in noun_forms(word)[: 1 + word.endswith("s")])
    )


def _party_terms(party: Party | None, cast: Cast) -> str:
    if not party:
        return ""
    if party.is_person and (person := cast.find(party.label or "")):
        written = [person.name, *person.aliases, party.noun]
    else:
        written = [party.label or "", *(noun_forms(party.noun) if party.noun else ())]
    return " ".join(dict.fromkeys(words_of(" ".join(written))))
