"""The mixture's units: a track alone, or all the tracks that editing shows to be one camera set-up of one person."""

from collections import defaultdict
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from castlink.naming.episode import Episode, Matrix


@dataclass(frozen=True, slots=True, eq=False)
class Faces:
    tracks: sparse.csr_array  # (n_faces, n_tracks): 1 where the face stands for the track
    counts: Matrix  # (n_faces,)
    embeddings: Matrix  # (n_faces, d)
    pins: Matrix  # (n_faces, n_names + 1): 1 at the name that the user gave
    newcomers: list[int]  # the columns of those whom only the user names

    @classmethod
    def of(cls, episode: Episode, *, use_groups: bool = True) -> "Faces":
        """A group falls apart where it contradicts itself: by two corrections, or by two tracks at one time."""
        groups = defaultdict(list)
        for index, track in enumerate(episode.tracks):
            if use_groups and track.group is not None:
                groups[track.group].append(index)
        leaders = np.arange(len(episode.tracks))
        for members in groups.values():
            names = {episode.pinned_tracks[index] for index in members if index in episode.pinned_tracks}
            if len(names) < 2 and (episode.starts[members[1:]] > episode.ends[members[:-1]] - 0.1).all():
                leaders[members] = members[0]
        face = np.unique(leaders, return_inverse=True)[1]
        tracks = sparse.csr_array((np.ones(len(face)), (face, np.arange(len(face)))))
        counts = tracks.sum(axis=1)
        pins = np.zeros((len(counts), episode.null + 1))
        for index, name in episode.pinned_tracks.items():
            pins[face[index], episode.cast.columns.get(name or "", episode.null)] = 1
        newcomers = [episode.cast.columns[name] for name in episode.newcomers]
        return cls(tracks, counts, tracks @ episode.embeddings / counts[:, None], pins, newcomers)
