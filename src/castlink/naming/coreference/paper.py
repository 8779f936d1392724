"""The mention block of Ramanathan et al. (2014), eq. 6-8, relaxed to [0, 1].

    minimise    vec(R)' B vec(R)  +  SLACK · Σ max(0, |Z_mp - Z_m'p| - 1 + R_mm')²  -  Σ pull · Z
    subject to  each row of R (eq. 7) and of Z on the simplex, no link across genders, no pronoun linked to itself

The paper names neither its slack's form nor its weight; the square is that of Bojanowski et al., on whom it builds.
"""

import numba
import numpy as np
from numpy.typing import NDArray

from castlink.learn.assignment import project_to_simplex
from castlink.learn.regression import RegressionCost
from castlink.mentions import Mentions
from castlink.naming.coreference.discourse import Discourse, Resolution
from castlink.naming.coreference.pairs import Pairs, discourse_features

RIDGE = 0.0001  # λ^mention
SLACK = 1.0
# R is zero beyond this many earlier mentions, which makes the block linear in the script's length.
# A wider window spreads the relaxed R thinner, and does worse on the development screenplays.
BACK = 3
_TOLERANCE = 1e-5  # of a step's length over its size, for each mention
_MAX_STEPS = 300
_BARRED = -1e9

Matrix = NDArray[np.float64]


class MentionBlock:
    """Row m of `links` is R between mention m and `antecedents[m]`, the last of which is m itself."""

    def __init__(self, mentions: Mentions) -> None:
        self._text = text = Discourse(mentions)
        nodes = text.of_mention
        pairs = Pairs(text, nodes, BACK)
        self.antecedents = np.column_stack([pairs.other, nodes])
        # A pronoun with nobody to refer to may link to itself after all, or eq. 7 could not hold.
        self.may_link = np.column_stack([pairs.possible, ~text.is_pronoun[nodes] | ~pairs.possible.any(axis=1)])
        to_others = np.pad(pairs.stack(discourse_features(pairs)), ((0, 0), (0, 1), (0, 0)))
        to_itself = np.zeros((*self.may_link.shape, 2), dtype=np.float32)
        to_itself[:, -1] = np.column_stack([text.has_form("proper")[nodes], ~text.has_form("proper")[nodes]])
        self.features = np.concatenate([to_others, to_itself], axis=2)[self.may_link]  # Φ^mention
        self._clustering = RegressionCost(self.features, RIDGE)

        # Words that spell a cast name are matched as strings.
        spelt = text.spelt
        self.may_name = np.where(spelt[:, None] < 0, text.allowed(np.arange(len(text))), text.one_hot(spelt) > 0)
        self._free = np.flatnonzero(spelt < 0)
        self.links = self.may_link / self.may_link.sum(axis=1, keepdims=True)
        self.names = text.one_hot(spelt)  # Z, with a fixed row for each turn as well
        self._start()

    def solve(self, pull: Matrix | None = None) -> Resolution:
        """Descend from the last solution."""
        reward = np.zeros_like(self.names)
        if pull is not None:
            reward[self._text.of_mention] = pull
        self._descend(reward)
        return Resolution(self.names[self._text.of_mention], self._cost(self.links, self.names)[0])

    def _start(self) -> None:
        """Eq. 8 leaves Z much freedom while R is fractional. Of the equal optima we seek the one that follows R."""
        for _ in range(2):
            for row in np.flatnonzero(np.isin(self._text.of_mention, self._free)):
                node = self._text.of_mention[row]
                inherited = self.links[row, :-1] @ self.names[self.antecedents[row, :-1]] * self.may_name[node]
                inherited[-1] += max(self.links[row, -1], 1e-9)
                self.names[node] = inherited / inherited.sum()
            self._descend(np.zeros_like(self.names))

    def _cost(self, links: Matrix, names: Matrix) -> tuple[float, Matrix, Matrix]:
        """C_mention, and its gradients by R and by Z."""
        slack, by_links, by_names = _connection(links, names, self.antecedents)
        residual = self._clustering.apply(links[self.may_link])
        by_links[self.may_link] += 2 * residual
        return float(links[self.may_link] @ residual) + slack, by_links, by_names

    def _descend(self, reward: Matrix) -> None:
        """Accelerated projected gradient with backtracking, which restarts rather than take a step upwards."""
        free = self._free
        links, names = self.links, self.names
        best = self._cost(links, names)[0] - np.vdot(reward, names)
        step, run = 0.5, 0
        for _ in range(_MAX_STEPS if len(links) else 0):
            cost, by_links, by_names = self._cost(links, names)
            new_links = project_to_simplex(np.where(self.may_link, links - step * by_links, _BARRED))
            new_names = self.names.copy()
            moved = names[free] - step * (by_names[free] - reward[free])
            new_names[free] = project_to_simplex(np.where(self.may_name[free], moved, _BARRED))
            new_cost = self._cost(new_links, new_names)[0]
            link_step, name_step = new_links - links, new_names - names
            length = np.vdot(link_step, link_step) + np.vdot(name_step, name_step)
            slope = np.vdot(by_links, link_step) + np.vdot(by_names, name_step)
            if new_cost > cost + slope + length / (2 * step) + 1e-12:
                step /= 2
            elif (value := new_cost - np.vdot(reward, new_names)) > best:
                links, names, run = self.links, self.names, 0
            else:
                momentum = run / (run + 3)
                links = new_links + momentum * (new_links - self.links)
                names = new_names + momentum * (new_names - self.names)
                self.links, self.names, best, run = new_links, new_names, value, run + 1
            if length < (step * _TOLERANCE) ** 2 * len(links):
                break


@numba.njit(cache=True)
def _connection(links: Matrix, names: Matrix, antecedents: NDArray[np.int_]) -> tuple[float, Matrix, Matrix]:
    """The slack that eq. 8 needs, and its gradients by R and by Z."""
    total, by_links, by_names = 0.0, np.zeros(links.shape), np.zeros(names.shape)
    for row in range(links.shape[0]):
        node = antecedents[row, -1]
        for column in range(links.shape[1] - 1):
            other = antecedents[row, column]
            for person in range(names.shape[1]):
                difference = names[node, person] - names[other, person]
                excess = abs(difference) - 1 + links[row, column]
                if excess > 0:
                    total += SLACK * excess**2
                    by_links[row, column] += 2 * SLACK * excess
                    push = 2 * SLACK * excess * np.sign(difference)
                    by_names[node, person] += push
                    by_names[other, person] -= push
    return total, by_links, by_names
