"""The type of each line: a small network scores it given the type of the line above, and Viterbi picks the best run."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from operator import add
from pathlib import Path

import numpy as np

from castlink.script import ElementType
from castlink.text.scripts.conventions import MAX_CUE_WORDS, MAX_PHRASE_LENGTH, has_cue_extension, is_capitals
from castlink.text.scripts.lines import Line, plain
from castlink.text.scripts.screenplay.features import Array, describe

WEIGHTS = Path(__file__).with_name("line_types.npz")
WEIGHTS_FORMAT = 1
TYPES: tuple[ElementType, ...] = ("description", "speaker", "speech", "parenthetical")

_IMPOSSIBLE = -1e4
_EXTENSION_BONUS = 10.0  # in log odds
# Rows: the line above. A cue has words under it, and words have a cue above them.
_GRAMMAR = _IMPOSSIBLE * np.array([[0, 0, 1, 1], [1, 1, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0]], dtype=np.float32)


@dataclass(frozen=True, slots=True, eq=False)
class LineClassifier:
    """A maximum-entropy Markov model with one hidden layer."""

    hidden: Array  # (n_features, n_hidden)
    above: Array  # (n_types, n_hidden): the hidden layer's bias, for each type of the line above
    output: Array  # (n_hidden, n_types)
    output_bias: Array  # (n_types,)
    spokenness: dict[int, float]

    def predict(self, lines: list[Line], is_break: Sequence[bool]) -> list[ElementType]:
        """A type for each line. Headings and transitions, which `is_break` marks, count as descriptions."""
        if not lines:
            return []
        evidence = describe(lines, is_break, self.spokenness) @ self.hidden
        scores = np.stack([np.maximum(evidence + bias, 0) @ self.output for bias in self.above], axis=1)
        scores += self.output_bias  # (n_lines, type above, type)
        scores += _GRAMMAR - np.logaddexp.reduce(scores, axis=2, keepdims=True)
        scores[:, :, TYPES.index("speaker")] += np.array([_cue_bonus(plain(line.text)) for line in lines])[:, None]
        scores[np.array(is_break)] = _GRAMMAR + _IMPOSSIBLE * (np.arange(len(TYPES)) > 0)
        return [TYPES[state] for state in best_path(scores)]

    def save(self, path: Path) -> None:
        np.savez_compressed(
            path,
            format=WEIGHTS_FORMAT,
            **{name: getattr(self, name).astype(np.float16) for name in ("hidden", "above", "output", "output_bias")},
            words=np.array(list(self.spokenness), dtype=np.uint32),
            spokenness=np.array(list(self.spokenness.values()), dtype=np.float16),
        )


@cache
def fitted_classifier() -> LineClassifier:
    with np.load(WEIGHTS) as saved:
        hidden, above, output, bias = (
            saved[n].astype(np.float32) for n in ("hidden", "above", "output", "output_bias")
        )
        spokenness = dict(zip(saved["words"].tolist(), saved["spokenness"].tolist(), strict=True))
    return LineClassifier(hidden, above, output, bias, spokenness)


def _cue_bonus(text: str) -> float:
    """What a rule knows better than the network: "ANA (V.O.)" is a cue; a sentence or a scanner's specks are not."""
    name = text[:MAX_PHRASE_LENGTH].partition("(")[0].strip()
    is_sentence = name.endswith((".", "!", "?", ",")) and not is_capitals(name)
    if is_sentence or name.count(" ") >= 2 * MAX_CUE_WORDS:
        return _IMPOSSIBLE
    if 2 * sum(map(str.isalpha, name)) < max(1, len(name) - name.count(" ")):
        return _IMPOSSIBLE
    return _EXTENSION_BONUS * (text.endswith(")") and name.isupper() and has_cue_extension(text))


def best_path(scores: Array) -> list[int]:
    """The states with the highest sum of `scores[step, previous, state]`, starting after state 0."""
    totals = [0.0] + [-math.inf] * (scores.shape[1] - 1)
    came_from = []
    for step in scores.swapaxes(1, 2).tolist():  # With so few states, lists are quicker than arrays.
        paths = [list(map(add, totals, moves)) for moves in step]
        totals = list(map(max, paths))
        came_from.append(list(map(list.index, paths, totals)))
    path = [totals.index(max(totals))]
    for previous in reversed(came_from[1:]):
        path.append(previous[path[-1]])
    return path[::-1]
