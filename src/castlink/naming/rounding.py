"""From beliefs to the names that a result gives."""

from collections import Counter, defaultdict

import numpy as np
from numpy.typing import NDArray

from castlink.naming.baselines import candidates
from castlink.naming.beliefs import Beliefs
from castlink.naming.cues.editing import together
from castlink.naming.episode import Episode, Matrix
from castlink.result import Ambiguity, NamedMention, NamedTrack, Reason
from castlink.span import Span

LEAST_CONFIDENCE = 0.4  # below this, a calibrated method says "unknown"
SOBRIETY = 0.6  # Platt's slope on the development episodes: the mixture treats its clusters as surer than they are
LEAST_REASON = 0.3  # nats
REASONS_KEPT = 5
LEAST_AMBIGUITY = 0.1
MENTION_MARGIN = 2.0  # seconds


def track_columns(episode: Episode, beliefs: Beliefs) -> NDArray[np.int_]:
    """Each track's likeliest name (sec. 5). The surest choose first, where one frame cannot hold a name twice."""
    labels = beliefs.tracks.copy()
    if beliefs.calibrated:
        labels[:, :-1] *= labels[:, :-1] >= LEAST_CONFIDENCE
    labels[:, -1] += 1e-9
    pinned = list(episode.pinned_tracks)
    labels[pinned, [episode.cast.columns.get(name or "", episode.null) for name in episode.pinned_tracks.values()]] = 2
    if beliefs.exclusive and len(labels):
        others = together(episode)
        for track in np.argsort(-labels.max(axis=1), kind="stable"):
            for rival in others.indices[others.indptr[track] : others.indptr[track + 1]].tolist():
                if (column := labels[track].argmax()) != episode.null and rival not in episode.pinned_tracks:
                    labels[rival, column] = 0
    return labels.argmax(axis=1)


def named_tracks(episode: Episode, beliefs: Beliefs) -> tuple[NamedTrack, ...]:
    columns = track_columns(episode, beliefs)
    strangers, reasons = _strangers(episode, beliefs, columns), _reasons(beliefs, columns)
    confidences = _confidences(beliefs, columns).round(4).tolist()
    return tuple(
        NamedTrack(
            track.id,
            episode.name_at(column),
            1.0 if index in episode.pinned_tracks else confidences[index],
            track.times.round(3).tolist(),
            list(map(tuple, track.boxes.round(4).tolist())),
            stranger=strangers.get(index),
            picture=track.picture,
            evidence=(Reason("corrected", 1.0),) if index in episode.pinned_tracks else reasons[index],
        )
        for index, (track, column) in enumerate(zip(episode.tracks, columns.tolist(), strict=True))
    )


def named_mentions(episode: Episode, beliefs: Beliefs, tracks: tuple[NamedTrack, ...]) -> tuple[NamedMention, ...]:
    """A mention's track is the one aligned to it if that has its name, or else the nearest that has."""
    windows = [episode.window(mention.element) or Span(-np.inf, -np.inf) for mention in episode.mentions]
    closeness = episode.overlaps(windows, MENTION_MARGIN)
    if beliefs.alignment is not None:
        closeness = closeness + 1e6 * beliefs.alignment
    mentions = []
    for index, (mention, column) in enumerate(zip(episode.mentions, beliefs.mentions.argmax(axis=1), strict=True)):
        name, row = episode.name_at(column), slice(*closeness.indptr[index : index + 2])
        nearest = closeness.indices[row][np.argsort(-closeness.data[row], kind="stable")]
        track = next((tracks[near].id for near in nearest if name and tracks[near].name == name), None)
        confidence = round(float(beliefs.mentions[index, column]), 4)
        mentions.append(NamedMention(mention.span, mention.text, mention.kind, name, confidence, track))
    return tuple(mentions)


def ambiguity_network(episode: Episode, tracks: tuple[NamedTrack, ...]) -> tuple[Ambiguity, ...]:
    named = episode.name_rows([track.name for track in tracks])
    shares = named.T @ candidates(episode) / np.maximum(named.sum(axis=0), 1)[:, None]
    np.fill_diagonal(shares, 0)
    names = episode.cast.names
    edges = np.argwhere(shares >= LEAST_AMBIGUITY)
    return tuple(Ambiguity(names[one], names[other], round(float(shares[one, other]), 3)) for one, other in edges)


def _confidences(beliefs: Beliefs, columns: NDArray[np.int_]) -> Matrix:
    chances = beliefs.tracks[np.arange(len(columns)), columns].clip(0, 1)
    if not beliefs.calibrated:
        return chances
    return np.minimum(chances, chances**SOBRIETY / (chances**SOBRIETY + (1 - chances) ** SOBRIETY))


def _strangers(episode: Episode, beliefs: Beliefs, columns: NDArray[np.int_]) -> dict[int, str]:
    """Number the faces that recur with no name, in order of appearance."""
    if beliefs.clusters is None:
        return {}
    unnamed = defaultdict(list)
    for index in np.flatnonzero((columns == episode.null) & (beliefs.clusters >= 0)).tolist():
        unnamed[beliefs.clusters[index]].append(index)
    sizes = Counter(beliefs.clusters.tolist())
    groups = [members for cluster, members in unnamed.items() if 2 * len(members) > sizes[cluster]]
    return {index: f"Unknown {number}" for number, members in enumerate(groups, start=1) for index in members}


def _reasons(beliefs: Beliefs, columns: NDArray[np.int_]) -> list[tuple[Reason, ...]]:
    """For each track, the cues that weigh most for its name against the closest rival."""
    if not beliefs.reasons:
        return [()] * len(columns)
    rows, cues = np.arange(len(columns)), list(beliefs.reasons)
    rivals = np.where(np.arange(beliefs.tracks.shape[1]) == columns[:, None], -1, beliefs.tracks).argmax(axis=1)
    weights = np.column_stack([odds[rows, columns] - odds[rows, rivals] for odds in beliefs.reasons.values()])
    heaviest = np.argsort(-abs(weights), axis=1, kind="stable")[:, :REASONS_KEPT]
    return [
        tuple(Reason(cues[cue], round(row[cue], 1)) for cue in chosen if abs(row[cue]) >= LEAST_REASON)
        for row, chosen in zip(weights.tolist(), heaviest.tolist(), strict=True)
    ]
