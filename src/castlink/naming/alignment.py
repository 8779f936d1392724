"""The alignment A of mentions to tracks (sec. 4.4)."""

import numpy as np
from scipy import sparse

from castlink.naming.episode import Matrix


def align(candidates: sparse.csr_array, mention_names: Matrix, track_names: Matrix) -> sparse.csr_array:
    """The monotone A' (n_mentions, n_tracks) that maximises tr(A'YZ') (eq. 10), each mention on one of its candidates.

    Eq. 9 wants every mention aligned. Where monotonicity or an empty window forbids that, the fewest are left out.
    """
    n_mentions, n_tracks = candidates.shape
    bonus = n_mentions + 1.0  # outweighs any sum of agreements
    best = np.zeros(n_tracks)  # best[t]: the score of the best chain that ends at or before track t
    ending = np.full(n_tracks, -1)  # that chain's last link, as a position in candidates.indices
    previous = np.full(candidates.nnz, -1)
    reach = 0  # best[t] is best[reach] for t > reach, which keeps each update inside a window
    for mention in np.flatnonzero(np.diff(candidates.indptr)):
        links = np.arange(candidates.indptr[mention], candidates.indptr[mention + 1])
        tracks = candidates.indices[links]
        low, high = tracks.min(), max(tracks.max(), reach)
        best[reach : high + 1], ending[reach : high + 1], reach = best[reach], ending[reach], high
        previous[links] = ending[tracks]
        best[tracks], ending[tracks] = best[tracks] + bonus + track_names[tracks] @ mention_names[mention], links
        window = slice(low, high + 1)
        peaks = np.maximum.accumulate(best[window])
        source = np.maximum.accumulate(np.where(best[window] == peaks, np.arange(low, high + 1), 0))
        best[window], ending[window] = peaks, ending[source]

    chosen = np.zeros(candidates.nnz)
    link = ending[reach] if n_tracks else -1
    while link >= 0:
        chosen[link], link = 1, previous[link]
    alignment = sparse.csr_array((chosen, candidates.indices, candidates.indptr), candidates.shape, copy=True)
    alignment.eliminate_zeros()
    return alignment
