"""Knowing faces again: which of a gallery's sightings to believe, and how much each face looks like each person."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from castlink.gallery import Sighting
from castlink.naming.appearance import Appearance
from castlink.naming.episode import Matrix

SHORTLIST = 20  # people outside the episode's cast who are looked at closely
CONFIRMED_VOTES = 1000  # the user's word outweighs any number of guesses
SAME_LOOK = 0.4  # the least cosine between the mean faces of two sightings of one person
TEMPER = 0.5  # an embedding's dimensions are not independent
CENTRING_PEOPLE = 3  # the mean of fewer people is mostly somebody's looks, and is left in
PRESENT = 2.0  # log-odds of their likest face, for somebody whom the episode's text names too
UNANNOUNCED = 4.0  # the same for anybody else


def shortlist(sightings: Sequence[Sighting], embeddings: Matrix, cast: Collection[str]) -> list[Sighting]:
    """The sightings of the cast and of the people most like the episode's faces, which bounds all later work."""
    means = np.array([one.faces.mean(axis=0) for one in sightings])
    centre = means.sum(axis=0) / (len(means) + CENTRING_PEOPLE)
    nearest = (_unit(embeddings - centre) @ _unit(means - centre).T).max(axis=0)
    others = dict.fromkeys(sightings[index].name for index in np.argsort(-nearest, kind="stable"))
    names = {*cast, *[name for name in others if name not in cast][:SHORTLIST]}
    return [one for one in sightings if one.name in names]


def face_odds(sightings: Sequence[Sighting], embeddings: Matrix) -> dict[str, Matrix]:
    """For each name, the log-odds that each face is theirs rather than a stranger's."""
    faces = np.concatenate([*(one.faces for one in sightings), embeddings])
    owners = np.repeat(np.arange(len(sightings) + 1), [*(len(one.faces) for one in sightings), len(embeddings)])
    members = np.eye(len(sightings) + 1)[owners, :-1]
    directions = _unit(members.T @ _appearance(faces, members).faces)
    looks = _believed_looks(sightings, directions @ directions.T > SAME_LOOK)
    members = members @ looks
    likeness = TEMPER * _appearance(faces, members).likeness(members)[-len(embeddings) :]
    names = np.array([sightings[index].name for index in looks.argmax(axis=0)])
    return {name: likeness[:, names == name].max(axis=1) for name in names.tolist()}


def _appearance(faces: Matrix, members: Matrix) -> Appearance:
    """Centred on the average person. The average face is mostly the leads', who would then look like anybody."""
    # A last row of zeros shows where the origin goes.
    fitted = Appearance.fit(np.pad(faces, ((0, 1), (0, 0))), np.ones(len(faces) + 1), np.pad(members, ((0, 1), (0, 0))))
    faces, sizes = fitted.faces[:-1] - fitted.faces[-1], members.sum(axis=0)
    means = members.T @ faces / sizes[:, None]
    centre = means.sum(axis=0) / (len(means) + CENTRING_PEOPLE)
    spread = max(float((np.square(means - centre).mean(axis=1) - 1 / sizes).mean()), fitted.spread)
    return replace(fitted, faces=faces - centre, weights=fitted.weights[:-1], spread=spread)


def _believed_looks(sightings: Sequence[Sighting], alike: NDArray[np.bool_]) -> Matrix:
    """Group each name's sightings by look, (n_sightings, n_looks), without those that other sightings outvote."""
    from scipy.sparse.csgraph import connected_components

    names = np.unique([one.name for one in sightings], return_inverse=True)[1]
    votes = np.array([CONFIRMED_VOTES if one.confirmed else 1 for one in sightings])
    np.fill_diagonal(alike, True)
    support = (alike * votes) @ np.eye(names.max() + 1)[names]
    own = support[np.arange(len(names)), names]
    namesakes = names[:, None] == names
    # One episode's word for a second look is more often a mistake than a disguise.
    odd = (own == 1) & ((namesakes * own).max(axis=1) > 1)
    kept = (votes > 1) | ((own == support.max(axis=1)) & ~odd)
    kept |= not kept.any()
    looks = connected_components(alike & namesakes & kept & kept[:, None])[1]
    return (looks[:, None] == np.unique(looks[kept])).astype(float)


def _unit(rows: Matrix) -> Matrix:
    return rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-12)
