"""The default method: every cue, weighed by the episode itself, in a mixture over people."""

from collections.abc import Iterator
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


@dataclass(frozen=True, slots=True)
class Mixture:
    cues: tuple[Cue, ...] = CUES
    mention_cues: tuple[MentionCue, ...] = MENTION_CUES
    coreference: str = "default"
    use_groups: bool = True
    refit_trust: bool = True

    def evidence(self, episode: Episode) -> list[Evidence]:
        return [claims for cue in self.cues for claims in cue(episode)]

    def mention_evidence(self, episode: Episode, mentions: Matrix) -> list[Evidence]:
        return [claims for cue in self.mention_cues for claims in cue(episode, mentions)]

    def rounds(self, episode: Episode) -> Iterator[Beliefs]:
        """The beliefs after each round of naming the faces, then the mentions, then weighing the cues again."""
        block = MentionBlock(episode, self.coreference)
        mentions, _ = block.solve()
        evidence = self.evidence(episode)
        testimony = Testimony.usual(evidence + self.mention_evidence(episode, mentions), episode)
        faces = Faces.of(episode, use_groups=self.use_groups)
        people = Identities(faces, testimony)
        few = len(faces.counts) <= FEW_FACES
        for _ in range(few * WARM_UP_WITH_FEW_FACES if episode.scripted else WARM_UP_WITHOUT_SCRIPT):
            people.improve()
        history, obedient_history = [], []
        for number in range(ROUNDS):
            last = number == ROUNDS - 1
            # Corrections act on a copy. Fed back, they would send the search elsewhere, and rename unrelated faces.
            obedient = people.obeying() if episode.pinned_tracks and number >= ROUNDS - AVERAGED else people
            obedient.improve()
            if obedient is not people and not last:
                people.improve()
            history.append(people.track_labels)
            obedient_history.append(obedient.track_labels)
            guessed, tracks = (np.mean(rounds[-AVERAGED:], axis=0) for rounds in (history, obedient_history))
            if number == ROUNDS // 2 - 1:
                # Once only, since each side would otherwise hear its own guesses back as evidence.
                mentions, _ = block.solve(sightings(episode, guessed))
                testimony = Testimony.usual(evidence + self.mention_evidence(episode, mentions), episode)
            if not last:
                people.hear(testimony.refitted(guessed) if self.refit_trust and episode.scripted else testimony)
            yield Beliefs(
                tracks,
                mentions,
                _alignment(episode, mentions, tracks) if last else None,
                obedient.track_clusters,
                obedient.reasons() if last else {},
                exclusive=True,
                calibrated=True,
            )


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
