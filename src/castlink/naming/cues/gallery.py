"""What faces that are known from other episodes say of this one's."""

from collections.abc import Iterator

import numpy as np

from castlink.naming.episode import Episode
from castlink.naming.evidence import Evidence
from castlink.naming.recognition import PRESENT, face_odds

STRONGEST = 8.0  # nats
UNLIKE = 2.0  # how far a face that is like nobody known speaks for a stranger
UNLIKE_WITH_SCRIPT = 0.5  # the most that looks say against any name then, since the face may just be blurred


def known_faces(episode: Episode) -> Iterator[Evidence]:
    """Of somebody whose known face is nowhere to be seen, nothing is said: a namesake or another actor may be there."""
    sightings = [one for one in episode.gallery.sightings if len(one.faces)] if episode.gallery else []
    if not sightings:
        return
    by_name = face_odds(sightings, episode.embeddings)
    odds = np.column_stack(list(by_name.values()))
    present, best = odds.max(axis=0) > PRESENT, odds.max(axis=1, keepdims=True)
    odds += np.clip(best, -UNLIKE, STRONGEST) - best
    odds = odds.clip(min=-(UNLIKE_WITH_SCRIPT if episode.scripted else STRONGEST))
    # Where the user has merged two people, either look will do.
    names = np.full((len(odds), episode.null + 1), -np.inf)
    for name, column in zip(np.array(list(by_name))[present].tolist(), odds.T[present], strict=True):
        names[:, episode.column(name)] = np.maximum(names[:, episode.column(name)], column)
    names[:, episode.null] = 0
    yield Evidence.by_track("gallery", np.nan_to_num(names, neginf=0))
