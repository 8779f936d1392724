"""What a solved episode can teach others: the faces and voices of the people whom it named surely."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from castlink.corrections import Correction, Rename
from castlink.gallery import Gallery, Sighting, Vectors, no_vectors, thinned
from castlink.naming.episode import SURE_LINE
from castlink.pipeline.known.pooling import Roster
from castlink.pipeline.material import Material
from castlink.pipeline.solving import Solution
from castlink.text.cast import split_title

SURE_FACE = 0.9  # as the solver believes; a result's confidences are soberer
LEAST_FACES, MOST_FACES, MOST_VOICES = 3, 200, 8  # in a sighting
LEADING_SHARE = 0.1  # of the faces or the lines; it takes this for "Doctor" to be one person throughout a series


def learn(material: Material, solution: Solution, corrections: Sequence[Correction]) -> tuple[Roster, Gallery]:
    """A role such as "Guard" stays within its episode, unless it leads or is on the user's cast list."""
    result = solution.result
    chosen = {correction.new for correction in corrections if isinstance(correction, Rename)}
    faces, lines = Counter(track.name for track in result.tracks), Counter(line.speaker for line in result.lines)

    def recurs(name: str) -> bool:
        share = max(faces[name] / max(faces.total(), 1), lines[name] / max(lines.total(), 1))
        return _is_proper(name) or share >= LEADING_SHARE or name in material.listed

    people = tuple(
        replace(person, aliases=tuple(filter(_is_proper, person.aliases)))
        for person in result.cast
        if recurs(person.name) and (faces[person.name] or lines[person.name])
    )
    names, voices = {person.name for person in people}, _voices(material, solution)
    sightings = [
        Sighting(name, material.title, vectors, voices.pop(name, no_vectors()), confirmed)
        for name, vectors, confirmed in (_faces(solution) if material.faces_travel else ())
    ]
    sightings += [Sighting(name, material.title, no_vectors(), vectors) for name, vectors in voices.items()]
    gallery = Gallery(people, tuple(one for one in sightings if one.name in names), material.face_model)
    return Roster(people, tuple(sorted(chosen & names)), gallery.face_model, gallery.face_length), gallery


def _faces(solution: Solution) -> Iterator[tuple[str, Vectors, bool]]:
    """The faces of each cluster apart, so that a stranger who was taken for somebody can be outvoted later."""
    episode, tracks = solution.episode, solution.result.tracks
    clusters = [-1] * len(tracks) if solution.beliefs.clusters is None else solution.beliefs.clusters.tolist()
    groups = defaultdict(list)
    for index, (track, cluster) in enumerate(zip(tracks, clusters, strict=True)):
        if track.name and solution.beliefs.tracks[index, episode.cast.columns[track.name]] >= SURE_FACE:
            groups[track.name, cluster].append(index)
    sizes = Counter(clusters)
    grouped = {name for name, cluster in groups if cluster >= 0}
    for (name, cluster), members in sorted(groups.items(), key=lambda group: -len(group[1])):
        confirmed = any(index in episode.pinned_tracks for index in members)
        typical = 2 * len(members) > sizes[cluster] if cluster >= 0 else name not in grouped
        if typical and (confirmed or len(members) >= LEAST_FACES):
            yield name, thinned(episode.embeddings[members], MOST_FACES), confirmed


def _voices(material: Material, solution: Solution) -> dict[str, Vectors]:
    if material.voices is None:
        return {}
    heard = defaultdict(list)
    for line, voice in zip(solution.result.lines, material.voices, strict=True):
        if line.speaker and line.confidence >= SURE_LINE and voice.any():
            heard[line.speaker].append(voice)
    return {name: thinned(np.array(voices), MOST_VOICES) for name, voices in heard.items()}


def _is_proper(name: str) -> bool:
    return split_title(name).is_proper
