"""The naming methods, by the names that `--method` takes."""

from collections import deque
from collections.abc import Iterator
from typing import Protocol

import numpy as np

from castlink.errors import CastlinkError
from castlink.naming.baselines import Cour, Random
from castlink.naming.beliefs import Beliefs
from castlink.naming.cues import editing, scenes, speech
from castlink.naming.episode import Episode
from castlink.naming.mention_block import MentionBlock
from castlink.naming.mixture import Mixture
from castlink.naming.published import Published


class Method(Protocol):
    @property
    def coreference(self) -> str:
        """The resolver that names the mentions."""

    def rounds(self, episode: Episode) -> Iterator[Beliefs]:
        """Ever better beliefs about an episode that has tracks."""


PAPER_CUES = (speech.speeches, scenes.scene_casts)
METHODS: dict[str, Method] = {
    "mixture": Mixture(),
    "random": Random(),
    "cour": Cour(),
    "boj": Published((speech.speeches,)),
    "unidir": Published(PAPER_CUES),
    "unicor": Published(PAPER_CUES, "constraints"),
    "unif": Published(PAPER_CUES, "uniform"),
    "bidir": Published(PAPER_CUES, "aligned"),
    "unidir-mouths": Published((*PAPER_CUES, speech.mouths, editing.shared_frames)),
}


def find_method(name: str) -> Method:
    if name.lower() not in METHODS:
        raise CastlinkError(f'there is no method "{name}"; choose from {", ".join(METHODS)}')
    return METHODS[name.lower()]


def solve(episode: Episode, method: Method) -> Beliefs:
    if not episode.tracks:
        return Beliefs(np.zeros((0, episode.null + 1)), MentionBlock(episode, method.coreference).solve()[0])
    return deque(method.rounds(episode), maxlen=1).pop()
