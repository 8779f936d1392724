"""Laying the user's corrections over the material, to give the episode that naming solves."""

from collections.abc import Sequence
from dataclasses import replace

from castlink.cast import Cast, Person
from castlink.corrections import Correction, FalseFaces, NameFaces, NameLine, NameMention, Rename
from castlink.naming.episode import Episode
from castlink.pipeline import anchors
from castlink.pipeline.material import Material


def corrected(material: Material, corrections: Sequence[Correction]) -> tuple[Episode, list[Correction]]:
    """The episode, and the corrections that fit nothing in it."""
    state = _State(material)
    misfits = [correction for correction in corrections if not state.apply(correction)]
    return state.episode(), misfits


def describe(correction: Correction) -> str:
    match correction:
        case NameFaces(faces, name):
            return f"the face at {faces[0][0].time:.1f} s is {name or 'unknown'}"
        case FalseFaces(faces):
            return f"there is no face at {faces[0][0].time:.1f} s"
        case NameLine(_, text, name):
            return f'{name or "someone unknown"} says "{text}"'
        case NameMention(before, text, after, _, name):
            return f'"{text}" in "{before[-20:]} {text} {after[:20]}" is {name or "unknown"}'
        case Rename(old, new):
            return f"{old} is called {new}"


class _State:
    def __init__(self, material: Material) -> None:
        self._material = material
        self._finder = anchors.FaceFinder(material.footage.tracks)
        self._people = {person.name: person for person in material.cast}
        self._renamed = {name: name for name in self._people}
        self._false: set[int] = set()
        self._tracks: dict[int, str | None] = {}
        self._lines: dict[int, str | None] = {}
        self._mentions: dict[int, str | None] = {}
        for own, shared in material.renames.items():
            self._rename(own, shared)

    def apply(self, correction: Correction) -> bool:
        """Whether all of it found its place."""
        script, mentions = self._material.script, self._material.mentions
        match correction:
            case NameFaces(faces) | FalseFaces(faces):
                found = [self._finder.find(face) for face in faces]
                tracks = set().union(*found)
                if isinstance(correction, FalseFaces):
                    self._false |= tracks
                elif tracks:
                    self._false -= tracks
                    self._tracks |= dict.fromkeys(tracks, self._person(correction.name))
                return all(found)
            case NameLine():
                return self._pin(
                    self._lines, anchors.find_line(correction, self._material.dialogue.lines), correction.name
                )
            case NameMention():
                index = anchors.find_mention(correction, mentions.items, script.text) if script and mentions else None
                return self._pin(self._mentions, index, correction.name)
            case Rename(old, new):
                return self._rename(old, new)

    def episode(self) -> Episode:
        material = self._material
        kept = [index for index in range(len(material.footage.tracks)) if index not in self._false]
        lines = tuple(
            replace(line, speaker=self._lines[index], confidence=1.0)
            if index in self._lines
            else replace(line, speaker=line.speaker and self._renamed[line.speaker])
            for index, line in enumerate(material.dialogue.lines)
        )
        written = {*self._renamed.values(), *self._lines.values(), *self._mentions.values()}
        return Episode(
            Cast(tuple(self._people.values())),
            replace(material.footage, tracks=tuple(material.footage.tracks[index] for index in kept)),
            replace(material.dialogue, lines=lines),
            material.script,
            material.mentions,
            material.gallery,
            pinned_tracks={place: self._tracks[index] for place, index in enumerate(kept) if index in self._tracks},
            pinned_mentions=self._mentions,
            newcomers=tuple(name for name in self._people if name not in written),
            renamed=self._renamed,
        )

    def _pin(self, pins: dict[int, str | None], index: int | None, name: str | None) -> bool:
        if index is not None:
            pins[index] = self._person(name)
        return index is not None

    def _person(self, name: str | None) -> str | None:
        """The cast's own spelling of a name. Someone new joins the cast."""
        if name is None:
            return None
        person = self._people.get(name) or Cast(tuple(self._people.values())).find(name) or Person(name)
        return self._people.setdefault(person.name, person).name

    def _rename(self, old: str, new: str) -> bool:
        if not (person := Cast(tuple(self._people.values())).find(old)):
            return False
        other = self._people.get(new, Person(new))
        aliases = dict.fromkeys(alias for alias in (*other.aliases, person.name, *person.aliases) if alias != new)
        merged = Person(new, tuple(aliases), other.gender or person.gender)
        self._people = {new if name == person.name else name: one for name, one in self._people.items()} | {new: merged}
        self._renamed |= {key: new for key, name in self._renamed.items() if name == person.name}
        for pins in (self._tracks, self._lines, self._mentions):
            pins.update({index: new for index, name in pins.items() if name == person.name})
        return True
