"""The naming methods, by the names that `--method` takes."""

from collections import deque
from collections.abc import Iterator
from dataclasses import replace
from typing import Protocol

import numpy as np

from castlink.dialogue import Line
from castlink.errors import CastlinkError
from castlink.naming.baselines import Cour, Random
from castlink.naming.beliefs import Beliefs
from castlink.naming.cues import captions, editing, gallery, scenes, speech
from castlink.naming.episode import Episode
from castlink.naming.mention_block import MentionBlock
from castlink.naming.mixture import Mixture
from castlink.naming.published import Published
from castlink.naming.speakers import name_lines


class Method(Protocol):
    @property
    def coreference(self) -> str:
        """The resolver that names the mentions."""

    def rounds(self, episode: Episode) -> Iterator[Beliefs]:
        """Ever better beliefs about an episode that has tracks."""


PAPER_CUES = (speech.speeches, scenes.scene_casts)
METHODS: dict[str, Method] = {
    "mixture": Mixture(),
    "captions": Mixture((captions.captions, editing.shared_frames, gallery.known_faces), (), "sieve"),  # for stills
    "random": Random(),
    "cour": Cour(),
    "boj": Published((speech.speeches,)),
    "unidir": Published(PAPER_CUES),
    "unicor": Published(PAPER_CUES, "constraints"),
    "unif": Published(PAPER_CUES, "uniform", firmness=100.0),
    "bidir": Published(PAPER_CUES, "aligned", firmness=100.0),
    "unidir-mouths": Published((*PAPER_CUES, speech.mouths, editing.shared_frames)),
}


def find_method(name: str) -> Method:
    if name.lower() not in METHODS:
        raise CastlinkError(f'there is no method "{name}"; choose from {", ".join(METHODS)}')
    return METHODS[name.lower()]


def solve_episode(episode: Episode, method: Method) -> tuple[Beliefs, tuple[Line, ...]]:
    """Named voices name more lines, the lines name the faces, and named faces name the lines that are left.

    The last step starts from the text's own lines, so that no guess comes back as evidence for itself.
    """
    heard = episode
    if any(line.voice is not None for line in episode.dialogue.lines):
        heard = replace(episode, dialogue=replace(episode.dialogue, lines=name_lines(episode)))
    beliefs = solve(heard, method)
    return beliefs, name_lines(episode, beliefs.tracks)


def solve(episode: Episode, method: Method) -> Beliefs:
    if not episode.tracks:
        return Beliefs(np.zeros((0, episode.null + 1)), MentionBlock(episode, method.coreference).solve()[0])
    return deque(method.rounds(episode), maxlen=1).pop()
