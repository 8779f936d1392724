"""The default method: every cue, weighed by the episode itself, in a mixture over people."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from castlink.naming.alignment import align
from castlink.naming.beliefs import Beliefs
from castlink.naming.cues import CUES, MENTION_CUES, Cue, MentionCue
from castlink.naming.cues.scenes import timed_mentions
from castlink.naming.episode import Episode, Matrix
from castlink.naming.evidence import Evidence
from castlink.naming.faces import Faces
from castlink.naming.identities import Identities
from castlink.naming.mention_block import MentionBlock, spread_rows, subject_windows
from castlink.naming.trust import Testimony

ROUNDS = 4
# Rounds more, where the text gives the clusters a poor start.
WARM_UP_WITH_FEW_FACES, WARM_UP_WITHOUT_SCRIPT = 2, 4
FEW_FACES = 200
AVERAGED = 3  # rounds; a name that wavers between them deserves less confidence
UNSEEN = 0.7  # the odds of a name whose face is not in the description's window, against one whose face is
SIGHT_MARGIN = 2.0  # seconds


@dataclass(frozen=True, slots=True, eq=False)
class _Round:
    before: Identities
    after: Identities
    mentions: Matrix


@dataclass(slots=True, eq=False)
class Memory:
    """The last search, which holds for as long as only faces are corrected."""

    premises: object = None
    rounds: Sequence[_Round] = ()


@dataclass(frozen=True, slots=True)
class Mixture:
    cues: tuple[Cue, ...] = CUES
    mention_cues: tuple[MentionCue, ...] = MENTION_CUES
    coreference: str = "default"
    use_groups: bool = True
    refit_trust: bool = True
    memory: Memory | None = None

    def evidence(self, episode: Episode) -> list[Evidence]:
        return [claims for cue in self.cues for claims in cue(episode)]

    def mention_evidence(self, episode: Episode, mentions: Matrix) -> list[Evidence]:
        return [claims for cue in self.mention_cues for claims in cue(episode, mentions)]

    def rounds(self, episode: Episode) -> Iterator[Beliefs]:
        """The beliefs after each round of the search.

        Corrected faces act on a copy. Fed back, they would send the search elsewhere, and rename unrelated faces.
        """
        faces, memory = Faces.of(episode, use_groups=self.use_groups), self.memory or Memory()
        if (premises := _premises(episode, faces)) != memory.premises:
            memory.rounds, memory.premises = list(self._search(episode, faces)), premises
        history = []
        for number, step in enumerate(memory.rounds):
            people, last = step.after, number == ROUNDS - 1
            if episode.pinned_tracks and number >= ROUNDS - AVERAGED:
                people = step.before.copy()
                people.obey(faces.pins)
                people.improve()
            history.append(people.track_labels)
            tracks = np.mean(history[-AVERAGED:], axis=0)
            yield Beliefs(
                tracks,
                step.mentions,
                _alignment(episode, step.mentions, tracks) if last else None,
                people.track_clusters,
                people.reasons() if last else {},
                exclusive=True,
                calibrated=True,
            )

    def _search(self, episode: Episode, faces: Faces) -> Iterator[_Round]:
        """Name the faces, then the mentions, then weigh the cues again."""
        block = MentionBlock(episode, self.coreference)
        mentions, _ = block.solve()
        evidence = self.evidence(episode)
        testimony = Testimony.usual(evidence + self.mention_evidence(episode, mentions), episode)
        people = Identities(faces, testimony)
        few = len(faces.counts) <= FEW_FACES
        for _ in range(few * WARM_UP_WITH_FEW_FACES if episode.scripted else WARM_UP_WITHOUT_SCRIPT):
            people.improve()
        history = []
        for number in range(ROUNDS):
            before = people.copy()
            people.improve()
            history.append(people.track_labels)
            tracks = np.mean(history[-AVERAGED:], axis=0)
            if number == ROUNDS // 2 - 1:
                # Once only, since each side would otherwise hear its own guesses back as evidence.
                mentions, _ = block.solve(sightings(episode, tracks))
                testimony = Testimony.usual(evidence + self.mention_evidence(episode, mentions), episode)
            yield _Round(before, people.copy(), mentions)
            if number < ROUNDS - 1:
                people.hear(testimony.refitted(tracks) if self.refit_trust and episode.scripted else testimony)


def _premises(episode: Episode, faces: Faces) -> object:
    """All that a correction can change, but for the names of faces. Two of those can still break up a group."""
    told = episode.cast.people, episode.newcomers, episode.renamed, episode.dialogue.lines, episode.pinned_mentions
    return episode.tracks, faces.tracks.indices.tolist(), faces.counts.tolist(), told


def sightings(episode: Episode, tracks: Matrix) -> Matrix:
    """Log-likelihood of each name for each mention, from who is on screen in its window."""
    timed, windows = timed_mentions(episode)
    seen = np.minimum(episode.overlaps(windows, SIGHT_MARGIN).sign() @ tracks, 1)
    # People with no face of their own in the cast are among the strangers.
    seen = np.maximum(seen, seen[:, -1:] * (tracks.sum(axis=0) < 1))
    pull = np.zeros((len(episode.mentions), episode.null + 1))
    pull[timed] = np.log(UNSEEN + (1 - UNSEEN) * seen)
    return pull


def _alignment(episode: Episode, mentions: Matrix, tracks: Matrix) -> sparse.csr_array:
    subjects, windows = subject_windows(episode)
    return spread_rows(align(windows, mentions[subjects], tracks), subjects, len(mentions))
