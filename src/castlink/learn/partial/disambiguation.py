"""The default method: beliefs about each row's label, revised in rounds by experts that never see that row's own.

A model that is trained on its own guesses learns to repeat them. The experts here are linear in the beliefs, or nearly
so, which gives every row's leave-one-out prediction in closed form.
"""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import softmax
from tqdm import tqdm

from castlink.learn.partial.convex import Floats, Mask, one_thread
from castlink.learn.partial.discriminant import Discriminant
from castlink.learn.partial.kernel import KernelSmoother, city_block, unit_spread
from castlink.learn.partial.pool import USUAL_WEIGHTS, Pool, fit_weights, opinions, pooled

# The experts' say in each round. It starts low, so that neighbours do not settle on a guess before the facts spread,
# and ends below 1, since a row's guess still echoes back to it through its neighbours.
CONFIDENCES = np.minimum(np.linspace(0.4, 0.88, 13), 0.8).tolist()
METRIC_ROUND = 7
INERTIA = 0.3
# Even a direction that tells nothing so far keeps this much of the average direction's weight in the learned metric.
METRIC_FLOOR = 0.3
# Rows times features. City-block distances are no matrix product, and beyond this they take too long.
MAX_CITY_BLOCK_VALUES = 2_000_000

# Rows with one candidate set tend to come from one scene or recording and look alike for that reason, so what they say
# of each other is discounted. Their number is capped because leaving a group out inverts a matrix of its size.
PEER_DISCOUNT = 0.5
MAX_PEERS = 256

# Within a set, a label is expected in proportion to its overall share to this power: 1 if extra candidates are drawn
# blindly, 0 if each is there because some row of the scene has it.
SHARE_POWER = 0.75
# How hard the rows of one set are pushed to divide among its labels as expected (1 would force them to).
BALANCE = 0.5
BALANCE_STEPS = 5

# The rounds run on a sample; the other rows are then labelled by its pool, and join the last fit block by block.
MAX_SAMPLE_ROWS = 20_000
MAX_SAMPLE_CELLS = 5_000_000
BLOCK_ROWS = 4096
# The last fit costs rows · landmarks², so that past 50,000 rows there are fewer landmarks.
MIN_LANDMARKS, MAX_LANDMARKS = 1000, 2000
LANDMARK_BUDGET = 50_000 * MAX_LANDMARKS**2


def blocks(start: int, stop: int) -> Iterator[slice]:
    return (slice(first, first + BLOCK_ROWS) for first in range(start, stop, BLOCK_ROWS))


def disambiguate(rows: Floats, candidates: Mask, rng: np.random.Generator) -> tuple[Pool, Floats]:
    """The fitted experts, and the probability of each label for each row. Every label must be a candidate somewhere."""
    order = _sampling_order(candidates, rng)
    rows, candidates = rows[order], candidates[order]
    n_sample = min(len(rows), MAX_SAMPLE_ROWS, max(MAX_SAMPLE_CELLS // candidates.shape[1], MAX_LANDMARKS))
    n_landmarks = int(np.clip(np.sqrt(LANDMARK_BUDGET / len(rows)), MIN_LANDMARKS, MAX_LANDMARKS))
    rest = list(blocks(n_sample, len(rows)))
    beliefs = np.empty(candidates.shape, dtype=rows.dtype)

    with tqdm(desc="Fitting", total=len(CONFIDENCES) + 3 * len(rest), delay=5, leave=False, disable=None) as progress:
        with one_thread():
            sample = _Sample(rows[:n_sample], candidates[:n_sample], n_landmarks)
            for number, confidence in enumerate(CONFIDENCES):
                if number == METRIC_ROUND:
                    sample.learn_metric(by_column=rows.size <= MAX_CITY_BLOCK_VALUES)
                beliefs[:n_sample] = sample.revise(confidence)
                progress.update()
            pool = sample.pool(beliefs[:n_sample])
        for block in rest:
            evidence = _evidence(candidates[block], pool.shares)
            beliefs[block] = softmax(pool.scores(rows[block]) + evidence, axis=1)
            progress.update()

        def remaining() -> Iterator[tuple[Floats, Floats]]:
            for block in rest:
                yield rows[block], beliefs[block] - pool.shares
                progress.update()

        if rest:
            regressions = [smoother.fit(beliefs[:n_sample] - pool.shares, remaining()) for smoother in sample.smoothers]
            pool = replace(pool, discriminant=Discriminant.fit(rows, beliefs), regressions=regressions)
    return pool, beliefs[np.argsort(order)]


def _sampling_order(candidates: Mask, rng: np.random.Generator) -> NDArray[np.intp]:
    """The rows in random order, but for one row of each label first, so that no label lacks a landmark."""
    order = rng.permutation(len(candidates))
    firsts = np.unique(candidates[order].argmax(axis=0))
    return np.concatenate([order[firsts], np.delete(order, firsts)])


def _shares(beliefs: Floats) -> Floats:
    return (beliefs.sum(axis=0) + 0.5) / len(beliefs)


def _expected_split(candidates: Mask, shares: Floats) -> Floats:
    """P(y | set) before a look at the features."""
    split = candidates * shares**SHARE_POWER
    return split / split.sum(axis=1, keepdims=True)


def _evidence(candidates: Mask, shares: Floats) -> Floats:
    """log P(set | y), by Bayes' rule and up to a constant for each row."""
    with np.errstate(divide="ignore"):
        return np.log(_expected_split(candidates, shares) / shares)


class _Sample:
    """The rows on which the rounds run, and the present beliefs about them."""

    def __init__(self, rows: Floats, candidates: Mask, n_landmarks: int) -> None:
        self.rows, self.candidates, self.n_landmarks = rows, candidates, n_landmarks
        self.beliefs = (candidates / candidates.sum(axis=1, keepdims=True)).astype(rows.dtype)
        self.weights = USUAL_WEIGHTS
        self.set_of = np.unique(np.packbits(candidates, axis=1), axis=0, return_inverse=True)[1].ravel()
        self.members = sparse.csr_array((np.ones(len(rows), dtype=rows.dtype), (self.set_of, np.arange(len(rows)))))
        self.peers = [
            group[first : first + MAX_PEERS]
            for group in np.split(self.members.indices, self.members.indptr[1:-1])
            if len(group) > 1 and candidates[group[0]].sum() > 1
            for first in range(0, len(group), MAX_PEERS)
        ]
        self.smoothers = [KernelSmoother(rows, np.eye(rows.shape[1]), n_landmarks, self.peers)]

    def revise(self, confidence: float) -> Floats:
        """One round. Returns the new beliefs, of which the next round sees a damped version."""
        stacked, shares = self._weigh_opinions(self.beliefs, PEER_DISCOUNT)
        scores = confidence * pooled(stacked, self.weights) + _evidence(self.candidates, shares)
        revised = self._balance(softmax(scores, axis=1), shares)
        self.beliefs = INERTIA * self.beliefs + (1 - INERTIA) * revised
        return revised

    def learn_metric(self, by_column: bool) -> None:
        """Add a regression whose metric stretches the directions that have told the labels apart so far.

        That one mixes the features. So the first errs differently if it then compares them one by one, `by_column`.
        """
        regression = self.smoothers[0].fit(self.beliefs - _shares(self.beliefs))
        halves = []
        for directions, strengths in (regression.relevance(), Discriminant.fit(self.rows, self.beliefs).relevance()):
            halves.append(unit_spread(self.rows, directions * np.sqrt(strengths + METRIC_FLOOR * strengths.mean())))
        # A square matrix that gives the same distances as the two halves side by side.
        metric = np.linalg.qr(np.hstack(halves).T).R.T
        if by_column:
            stretches = np.diag(np.sqrt(np.linalg.norm(metric, axis=1)))
            self.smoothers = [KernelSmoother(self.rows, stretches, self.n_landmarks, self.peers, city_block)]
        self.smoothers.append(KernelSmoother(self.rows, metric, self.n_landmarks, self.peers))

    def pool(self, beliefs: Floats) -> Pool:
        """The experts for new rows, whose peers may well be among the training rows."""
        _, shares = self._weigh_opinions(beliefs, peer_discount=0.0)
        regressions = [smoother.fit(beliefs - shares) for smoother in self.smoothers]
        return Pool(Discriminant.fit(self.rows, beliefs), regressions, shares, CONFIDENCES[-1] * self.weights)

    def _weigh_opinions(self, beliefs: Floats, peer_discount: float) -> tuple[Floats, Floats]:
        """The experts' held-out opinions and the labels' shares. Refits `weights` to them."""
        shares = _shares(beliefs)
        likelihoods = Discriminant.fit(self.rows, beliefs).held_out_scores(self.rows, beliefs)
        regressions = [smoother.held_out(beliefs - shares, peer_discount) for smoother in self.smoothers]
        stacked = opinions(likelihoods, regressions, shares)
        self.weights = fit_weights(stacked, _evidence(self.candidates, shares), self.weights)
        return stacked, shares

    def _balance(self, beliefs: Floats, shares: Floats) -> Floats:
        """Keep one label from taking all the rows of a set, by damped Sinkhorn steps on counts smoothed by one row."""
        expected = self.members @ _expected_split(self.candidates, shares) + 1
        boost, balanced = np.ones_like(expected), beliefs
        for _ in range(BALANCE_STEPS):
            boost = np.sqrt(boost * (expected / (self.members @ balanced + 1)) ** BALANCE)
            balanced = beliefs * boost[self.set_of]
            balanced /= balanced.sum(axis=1, keepdims=True)
        return balanced
