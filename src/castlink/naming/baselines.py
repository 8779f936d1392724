"""The baselines that see only each track's candidate names."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from castlink.naming.beliefs import Beliefs
from castlink.naming.cues.captions import captioned
from castlink.naming.episode import Episode
from castlink.naming.mention_block import MentionBlock
from castlink.naming.trust import softmax

CANDIDATE_MARGIN = 3.0  # seconds


def candidates(episode: Episode, margin: float = CANDIDATE_MARGIN) -> NDArray[np.bool_]:
    """The talk's ambiguous labels: those who speak within `margin` seconds of each track, or are in its caption."""
    lines = episode.dialogue.lines
    return (
        episode.overlaps(lines, margin).T @ episode.name_rows([line.speaker for line in lines]) + captioned(episode) > 0
    )


@dataclass(frozen=True, slots=True)
class Random:
    """Any one of a track's candidates."""

    coreference: str = "sieve"

    def rounds(self, episode: Episode) -> Iterator[Beliefs]:
        offered = candidates(episode)
        draws = np.random.default_rng(0).random(offered.shape) * (offered | ~offered.any(axis=1, keepdims=True))
        yield Beliefs(draws / draws.sum(axis=1, keepdims=True), MentionBlock(episode, self.coreference).solve()[0])


@dataclass(frozen=True, slots=True)
class Cour:
    """A classifier trained by the convex ambiguous-label loss of Cour, Sapp, Jordan and Taskar (2009)."""

    margin: float = 0.0  # `python -m training.published` chose these
    penalty: float = 1.0
    coreference: str = "sieve"

    def rounds(self, episode: Episode) -> Iterator[Beliefs]:
        from castlink.learn import minimise_loss

        offered = candidates(episode, self.margin)
        labelled = offered.any(axis=1)
        tracks = np.eye(episode.null + 1)[np.full(len(offered), episode.null)]
        if labelled.any():
            faces = episode.embeddings
            model = minimise_loss(
                faces[labelled], offered[labelled], loss="proposed", psi="logistic", penalty=self.penalty
            )
            tracks = softmax(model.scores(faces).astype(float))
        yield Beliefs(tracks, MentionBlock(episode, self.coreference).solve()[0])
