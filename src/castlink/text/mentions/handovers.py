"""One person under two names: a MAN who turns out to be PETE, and YOUNG ADA who grows into ADA."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from castlink.cast import GENDER_SIGNS, Cast
from castlink.mentions import Mentions
from castlink.text.cast import split_title
from castlink.text.mentions import nouns

# Each counts names, nominals and speakers' turns.
_PAUSE = 15  # after which "the man" may be another
_PAUSE_OF_KIN = 60  # a story has one "the mother" at a time
_HANDOVER = 3  # from the last "man" to the name that replaces him
_AGES = frozenset({"young", "younger", "old", "older", "elderly", "teenage", "teen", "adult"})


@dataclass(frozen=True, slots=True)
class _Use:
    element: int
    is_mention: bool  # or else a turn
    index: int
    scene: int
    noun: str  # empty for a proper name
    name: str | None = None  # if the words settle it
    is_new: bool = False  # "a man"
    is_loose: bool = False  # a name outside any clause, as in "a tall man -- PETE"


def hand_over(mentions: Mentions, speakers: Cast) -> Mentions:
    """Give each run of "the man" and MAN to the name that the script reveals for it, or that comes in as it ends."""
    uses = sorted(_uses(mentions), key=lambda use: (use.element, use.is_mention, use.index))
    named = [(use.name, place) for place, use in enumerate(uses) if use.name and split_title(use.name).is_proper]
    firsts: dict[str | None, int] = dict(reversed(named))
    traits, turns = list(mentions.traits), list(mentions.turns)
    for run in _runs(uses):
        name, places = _revealed(run, uses, firsts) or (_heir(run, uses, firsts, mentions.cast), run)
        if name is None:
            continue
        for use in (uses[place] for place in places):
            if use.is_mention:
                traits[use.index] = replace(traits[use.index], label=name, fits=(name,), generic=False)
            else:
                turns[use.index] = replace(turns[use.index], name=name)
    # A silent "Woman" who was somebody else all along needs no entry.
    gone = {one.label for one in mentions.traits} - {name for one in traits for name in (one.label, *one.fits)}
    gone -= {item.name for item in mentions.items} | set(speakers.names)
    cast = Cast(tuple(person for person in mentions.cast if person.name not in gone))
    return replace(mentions, cast=cast, traits=tuple(traits), turns=tuple(turns))


def join_ages(mentions: Mentions) -> Mentions:
    """Take Young Ada for Ada."""
    grown: dict[str | None, str] = {}
    for name in mentions.cast.names:
        age, _, rest = name.partition(" ")
        if age.lower() in _AGES and split_title(rest).is_proper and (person := mentions.cast.find(rest)):
            grown[name] = person.name
    if not grown:
        return mentions
    return replace(
        mentions,
        items=tuple(replace(item, name=grown.get(item.name, item.name)) for item in mentions.items),
        traits=tuple(
            replace(one, label=grown.get(one.label, one.label), fits=tuple(grown.get(name, name) for name in one.fits))
            for one in mentions.traits
        ),
        turns=tuple(replace(turn, name=grown.get(turn.name, turn.name)) for turn in mentions.turns),
    )


def _uses(mentions: Mentions) -> Iterator[_Use]:
    for index, turn in enumerate(mentions.turns):
        if not split_title(turn.name).is_proper:
            yield _Use(turn.element, False, index, turn.scene, turn.name.lower().split()[-1])
        elif not turn.off_screen:
            yield _Use(turn.element, False, index, turn.scene, "", turn.name)
    for index, (item, traits) in enumerate(zip(mentions.items, mentions.traits, strict=True)):
        if item.kind == "name" and item.name:
            yield _Use(item.element, True, index, traits.scene, "", item.name, is_loose=traits.role == "other")
        elif item.kind == "nominal" and (traits.form != "possessed" or traits.head in nouns.KIN):
            yield _Use(item.element, True, index, traits.scene, traits.head, item.name, traits.form == "indefinite")


def _runs(uses: Sequence[_Use]) -> list[list[int]]:
    """The places in `uses` at which one vague noun goes on meaning one person."""
    runs: list[list[int]] = []
    latest: dict[str, list[int]] = {}
    for place, use in enumerate(uses):
        if use.noun in nouns.GENERIC or use.noun in nouns.KIN:
            run = latest.get(use.noun)
            if not run or use.is_new or place - run[-1] > (_PAUSE_OF_KIN if use.noun in nouns.KIN else _PAUSE):
                run = latest[use.noun] = []
                runs.append(run)
            run.append(place)
    return runs


def _revealed(
    run: list[int], uses: Sequence[_Use], firsts: Mapping[str | None, int]
) -> tuple[str | None, list[int]] | None:
    """The name that the script gives within the run, and the open places up to there."""
    revealed = [place for place in run if uses[place].name in firsts]
    if not revealed:
        return None
    name = uses[revealed[0]].name
    last = max(place for place in revealed if uses[place].name == name)
    return name, [place for place in run if place < last and uses[place].name not in firsts]


def _heir(run: list[int], uses: Sequence[_Use], firsts: Mapping[str | None, int], cast: Cast) -> str | None:
    """Somebody of its gender who is first named just as the run ends. One lone "a man" needs the name right by it."""
    role, is_lone = uses[run[-1]], len(run) == 1
    sign = GENDER_SIGNS[nouns.gender_of_noun(role.noun)]
    for place in range(run[-1] + 1, min(run[-1] + 1 + (1 if is_lone else _HANDOVER), len(uses))):
        use = uses[place]
        if use.name and firsts.get(use.name) == place and use.scene == role.scene and (use.is_loose or not is_lone):
            agrees = sign * GENDER_SIGNS[cast.people[cast.columns[use.name]].gender] > 0
            if role.noun in nouns.VAGUE or (agrees and role.noun in nouns.GENERIC):
                return use.name
    return None
