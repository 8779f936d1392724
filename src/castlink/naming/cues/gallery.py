"""What faces that are known from other episodes say of this one's."""

from collections.abc import Iterator

import numpy as np

from castlink.naming.appearance import Appearance
from castlink.naming.episode import Episode
from castlink.naming.evidence import Evidence


def known_faces(episode: Episode) -> Iterator[Evidence]:
    if not (gallery := episode.gallery):
        return
    members = np.vstack([episode.name_rows(gallery.names), np.zeros((len(episode.tracks), episode.null + 1))])
    looks = Appearance.fit(np.vstack([gallery.faces, episode.embeddings]), np.ones(len(members)), members)
    yield Evidence.by_track("gallery", np.clip(looks.likeness(members)[len(gallery.names) :] / 2, -4, 8))
