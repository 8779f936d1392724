"""Which sentence of the script each word of the subtitles comes from, as a hidden Markov model.

Each sentence has two states: it is being said, or a line that the script lacks is being said after it. The chain
mostly moves on to the next sentence, sometimes skips ahead (a cut), and seldom jumps (a moved scene, a recap).
"""

from dataclasses import dataclass
from typing import Protocol

import numpy as np

from castlink.learn.monotone import Floats, Indices, smooth
from castlink.text.timing.pieces import Break
from castlink.text.timing.sentences import Sentences

# The weight, at each kind of break, of: staying in the sentence, moving on with the same speaker, moving on to
# another speaker, and starting a line that the script lacks.
WEIGHTS = {
    Break.NONE: (1.0, 0.02, 0.0003, 0.0003),
    Break.CLAUSE: (0.7, 0.3, 0.005, 0.01),
    Break.SENTENCE: (0.25, 0.7, 0.03, 0.06),
    Break.OPEN: (0.2, 0.7, 0.7, 0.1),
    Break.TURN: (0.003, 0.02, 0.9, 0.15),
    Break.UNKNOWN: (0.85, 0.12, 0.15, 0.001),
}
RETURN = 3.0  # how much likelier an added line is to end than to begin
SKIP, SKIP_SCALE, SKIP_POWER = 0.15, 8.0, 1.5  # a skip of n words weighs SKIP * (1 + n / SKIP_SCALE) ** -SKIP_POWER
STEP_BACK = 0.02  # of the weight of a skip as long
JUMP = 1e-6

AHEAD, SEED_REACH = 18, 3  # sentences kept live after a leading state, and around a seed
LEADERS, SEEDS = 4, 4
NEGLIGIBLE = 1e-5
SOURCES = 4  # sentences kept for each word


class Evidence(Protocol):
    block_size: int
    breaks: Indices  # before each step
    words: Indices  # in each step

    def seeds(self, steps: slice, count: int) -> list[int]:
        """Sentences, from anywhere in the script, that these steps may come from."""

    def ratios(self, steps: slice, sentences: Indices) -> Floats:
        """(n_steps, n_sentences) likelihood of a step given a sentence, over its likelihood in an added line."""


@dataclass(frozen=True, slots=True, eq=False)
class Alignment:
    """For each word of the subtitles, its likeliest sources. What their probabilities lack of one is an added line."""

    sentences: Indices  # (n_words, SOURCES), best first
    chances: Floats  # (n_words, SOURCES)
    support: Floats  # (n_words,) log likelihood ratio of the best source


def align(evidence: Evidence, sentences: Sentences) -> Alignment:
    n_steps = len(evidence.breaks)
    sources, chances = np.zeros((n_steps, SOURCES), np.intp), np.zeros((n_steps, SOURCES))
    support = np.zeros(n_steps)
    for block in smooth(_ScriptChain(evidence, sentences), n_steps, evidence.block_size):
        live, said = block.states[::2] // 2, block.posterior[:, ::2]
        best = np.argsort(-said, axis=1)[:, :SOURCES]
        sources[block.steps, : best.shape[1]] = live[best]
        chances[block.steps, : best.shape[1]] = np.take_along_axis(said, best, axis=1)
        support[block.steps] = np.log(np.take_along_axis(block.likelihoods[:, ::2], best[:, :1], axis=1)[:, 0])
    words = evidence.words
    return Alignment(sources.repeat(words, axis=0), chances.repeat(words, axis=0), (support / words).repeat(words))


@dataclass(frozen=True, slots=True)
class _ScriptChain:
    """State 2 * s says sentence s, and state 2 * s + 1 adds a line after it."""

    evidence: Evidence
    sentences: Sentences

    def propose(self, steps: slice, states: Indices, belief: Floats) -> Indices:
        best = np.argsort(-belief)[:LEADERS]
        leaders = states[best[belief[best] > NEGLIGIBLE]] // 2 if len(states) else np.zeros(1, np.intp)
        # The next block's seeds count too, since a scene may open with lines that are too common to find it by.
        following = slice(steps.stop, 2 * steps.stop - steps.start)
        seeds = self.evidence.seeds(steps, SEEDS) + self.evidence.seeds(following, SEEDS // 2)
        near = {place for leader in leaders.tolist() for place in range(leader - SEED_REACH, leader + AHEAD)}
        near.update(place for seed in seeds for place in range(seed - SEED_REACH, seed + SEED_REACH + 1))
        live = np.array(sorted(place for place in near if 0 <= place < len(self.sentences.texts)), np.intp)
        return (2 * live[:, None] + (0, 1)).ravel()

    def likelihoods(self, steps: slice, states: Indices) -> Floats:
        likelihoods = np.ones((steps.stop - steps.start, len(states)))
        likelihoods[:, ::2] = self.evidence.ratios(steps, states[::2] // 2)
        return likelihoods

    def transitions(self, steps: slice, states: Indices) -> list[Floats]:
        live = states[::2] // 2
        offsets, voices = self.sentences.offsets, self.sentences.voices[live]
        skipped = offsets[live] - offsets[live + 1, None]
        onward = SKIP * (1 + np.abs(skipped) / SKIP_SCALE) ** -SKIP_POWER
        onward[skipped < 0] *= STEP_BACK
        onward += JUMP
        after_added = onward * RETURN
        onward[skipped == 0], after_added[skipped == 0] = 1.0, 1.0
        same_voice = voices[:, None] == voices
        diagonal = np.arange(len(live)) * 2

        def moves(kind: Break) -> Floats:
            stay, same, other, add = WEIGHTS[kind]
            matrix = np.zeros((len(states), len(states)))
            matrix[::2, ::2] = onward * np.where(same_voice, same, other)
            matrix[1::2, ::2] = after_added * (RETURN * add)
            matrix[diagonal, diagonal] = stay
            matrix[diagonal, diagonal + 1] = add
            matrix[diagonal + 1, diagonal] = add / RETURN
            matrix[diagonal + 1, diagonal + 1] = 1 - RETURN * add
            return matrix

        breaks = self.evidence.breaks[steps].tolist()
        matrices = {kind: moves(kind) for kind in set(breaks)}
        return [matrices[kind] for kind in breaks]
