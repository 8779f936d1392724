"""Bringing a gallery to an episode: who of it is there, by name, by face and by voice."""

import logging
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from castlink.cast import Cast
from castlink.dialogue import Line
from castlink.gallery import Gallery, Sighting
from castlink.naming.episode import Episode
from castlink.naming.recognition import PRESENT, UNANNOUNCED, face_odds, shortlist
from castlink.pipeline.material import Material
from castlink.pipeline.notes import collect_notes
from castlink.text.cast import find_person, split_title

log = logging.getLogger(__name__)

USUAL_SAMPLE = 3.0  # seconds of a gallery's voice
VOICE_LEAD = 0.04  # in similarity, over the next likest person
VOICE_CONFIDENCE = 0.7


def introduce(material: Material, gallery: Gallery, *, rename_except: Collection[str] | None = None) -> Material:
    """The material with the part of the gallery that bears on it, and with those whom it shows added to its cast.

    With `rename_except`, people take the gallery's spelling of their names, but for those listed.
    """
    local = _local_names(material.cast, gallery.cast)
    sightings = [replace(one, name=local.get(one.name, one.name)) for one in gallery.sightings]
    with_faces = [one for one in sightings if len(one.faces)]
    with collect_notes() as notes:
        seen = with_faces if _can_compare(material, gallery) else []
    odds = {}
    if seen:
        embeddings = Episode(material.cast, material.footage, material.dialogue).embeddings
        seen = shortlist(seen, embeddings, material.cast.columns)
        odds = {name: float(values.max()) for name, values in face_odds(seen, embeddings).items()}
    present = {*material.cast.names, *(name for name, best in odds.items() if best > UNANNOUNCED)}
    faced = {one.name for one in with_faces}
    heard = [one for one in sightings if len(one.voices) and (one.name in present or not seen or one.name not in faced)]
    lines = _known_speakers(material, heard)
    new = (present | {line.speaker for line in lines}) - set(material.cast.names)
    cast = Cast((*material.dialogue.cast, *(person for person in gallery.people if person.name in new)))

    def is_the_same(own: str, shared: str) -> bool:
        """One episode's Ben need not be another's Ben Okafor."""
        return own not in faced or not seen or odds.get(own, 0) > PRESENT or split_title(own) == split_title(shared)

    renames = {
        own: shared
        for shared, own in local.items()
        if rename_except is not None and own not in rename_except and own != shared and is_the_same(own, shared)
    }
    return replace(
        material,
        dialogue=replace(material.dialogue, cast=cast, lines=lines),
        gallery=Gallery(sightings=tuple(seen)) if seen else None,
        renames=renames,
        notes=material.notes + tuple(notes),
    )


def _local_names(own: Cast, shared: Cast) -> dict[str, str]:
    """From the gallery's names to the episode's, one to one: equal names first, then aliases and shortenings."""
    local = {name: name for name in own.names if name in shared.columns}
    for person in own:
        if person.name not in shared.columns and (found := find_person(person.name, shared)):
            local.setdefault(found.name, person.name)
    return local


def _can_compare(material: Material, gallery: Gallery) -> bool:
    if not (tracks := material.footage.tracks):
        return False
    if not material.faces_travel:
        log.warning("Faces are not compared between episodes, since that needs the pretrained face model.")
        return False
    if not gallery.suits(material.face_model, len(tracks[0].embedding)):
        log.warning("The gallery's faces were not used, since they come from another model than this episode's.")
        return False
    return True


def _known_speakers(material: Material, sightings: Sequence[Sighting]) -> tuple[Line, ...]:
    """Give each line that has no speaker the person whom its voice is clearly most like, if anybody."""
    lines, voices = list(material.dialogue.lines), material.voices
    samples: dict[str, list[np.ndarray]] = defaultdict(list)
    for one in sightings:
        if voices is not None and one.voices.shape[1] == voices.shape[1]:
            samples[one.name].extend(one.voices)
    if voices is None or not samples:
        return tuple(lines)
    from castlink.audio.voices import NOISE_SECONDS, SAME_VOICE

    # As in clustering: a short stretch is like nobody, so its similarities are scaled up to what a long one's would be.
    durations = np.array([max(line.end - line.start, NOISE_SECONDS) for line in lines])
    scales = np.sqrt((1 + NOISE_SECONDS / durations) * (1 + NOISE_SECONDS / USUAL_SAMPLE))
    similarity = scales[:, None] * (voices @ np.array([np.mean(own, axis=0) for own in samples.values()]).T)
    names, groups = list(samples), defaultdict(list)
    for index in np.flatnonzero(voices.any(axis=1)).tolist():
        groups[-1 - index if lines[index].voice is None else lines[index].voice].append(index)
    for members in groups.values():
        likeness = np.average(similarity[members], axis=0, weights=durations[members])
        second, best = np.sort([0.0, *likeness])[-2:]
        for index in members if best >= max(SAME_VOICE, second + VOICE_LEAD) else ():
            if lines[index].speaker is None:
                lines[index] = replace(lines[index], speaker=names[likeness.argmax()], confidence=VOICE_CONFIDENCE)
    return tuple(lines)
