"""Features of a mention and a possible antecedent. Only a window of neighbours is paired, so work is linear."""

import numpy as np
from numpy.typing import NDArray

from castlink.naming.coreference.discourse import ROLES, Discourse

Features = dict[str, NDArray[np.generic]]  # each broadcasts to (mentions, neighbours)


class Pairs:
    """`nodes`, each against the `back` nodes before it, nearest first, and then the `ahead` nodes after it."""

    def __init__(self, discourse: Discourse, nodes: NDArray[np.int_], back: int, ahead: int = 0) -> None:
        self.discourse = discourse
        offsets = np.r_[-np.arange(1, back + 1), np.arange(1, ahead + 1)]
        others = nodes[:, None] + offsets
        self.node = nodes[:, None]
        self.other = others.clip(0, max(len(discourse) - 1, 0))
        self.is_ahead = offsets > 0
        agrees = discourse.gender[self.node] * discourse.gender[self.other] >= 0
        self.possible = (others == self.other) & agrees  # the gender constraint
        self.distance = np.abs(discourse.sentence[self.node] - discourse.sentence[self.other])

    def same(self, values: NDArray[np.generic]) -> NDArray[np.bool_]:
        return values[self.node] == values[self.other]

    def rank(self, among: NDArray[np.bool_] | bool = True) -> NDArray[np.int_]:
        """1 for the nearest earlier node that is possible and `among` these, 2 for the next; 0 for the rest."""
        counted = self.possible & among & ~self.is_ahead
        return np.cumsum(counted, axis=1) * counted

    def stack(self, features: Features) -> NDArray[np.float32]:
        """(mentions, neighbours, features)"""
        return np.stack([np.broadcast_to(value, self.other.shape) for value in features.values()], -1, dtype=np.float32)


def discourse_features(pairs: Pairs) -> Features:
    """After Haghighi and Klein: distance, syntactic position, mention type, and agreement of attributes."""
    text, node, other = pairs.discourse, pairs.node, pairs.other
    rank = pairs.rank()
    is_name = text.has_form("proper")
    return {
        "link": np.ones((1, 1)),
        "nearest": rank == 1,
        "second nearest": rank == 2,
        "log rank": np.log(np.maximum(rank, 1)),
        "same sentence": pairs.distance == 0,
        "next sentence": pairs.distance == 1,
        "log sentences": np.log1p(pairs.distance),
        "other scene": ~pairs.same(text.scene),
        **{f"to {role}": text.has_role(role)[other] & ~text.is_turn[other] for role in ROLES[:-1]},
        "to speaker": text.is_turn[other],
        "same role": pairs.same(text.role),
        "to agent": text.agent[node] == other,
        "to pronoun": text.is_pronoun[other],
        "to nominal": ~text.is_pronoun[other] & ~is_name[other],
        "same head": pairs.same(text.head) & ~text.is_pronoun[other],
        "same gender": text.gender[node] * text.gender[other] > 0,
        "other number": ~pairs.same(text.values("plural")),
        "other animacy": ~pairs.same(text.values("animal")),
        "apposition": (text.same_as[node] == other) | (text.same_as[other] == node),
    }


def screenplay_features(pairs: Pairs) -> Features:
    """What scripts add: who speaks, who has just come in, and a finer view of the sentence."""
    text, node, other = pairs.discourse, pairs.node, pairs.other
    ahead, turn = pairs.is_ahead, text.is_turn[other]
    here, last = (pairs.distance == 0) & ~ahead, (pairs.distance == 1) & ~ahead & ~turn
    subject = text.has_role("subject")[other] & ~turn
    patient = text.has_role("object", "oblique")[other]
    subordinate, aside = text.values("subordinate") > 0, text.values("aside")[node] > 0
    clause = here & pairs.same(text.values("clause"))
    opens = np.diff(text.sentence, prepend=-1) > 0
    closes = np.diff(text.sentence, append=-1) != 0
    in_scene = pairs.same(text.scene)
    turn_rank, subject_rank = pairs.rank(turn), pairs.rank(subject)
    next_turn = turn & ahead & (np.cumsum(turn & ahead, axis=1) == 1)
    new_in_script, new_in_scene = text.firsts
    return {
        "log letters": np.log1p(np.abs(text.place[node] - text.place[other]) / 10) * ~turn / 2,
        "elements apart": np.log1p(np.abs(text.element[node] - text.element[other])),
        "speaks again": turn & (turn_rank == 1) & (text.settled[other] == text.next_speaker[node]),
        "same element": pairs.same(text.element),
        "nearest subject": subject_rank == 1,
        "second subject": subject_rank == 2,
        "nearest name": pairs.rank(~text.is_pronoun[other]) == 1,
        "subject here": subject & here,
        "subject before": subject & last,
        "patient here": patient & here,
        "patient before": patient & last,
        "patient of this clause": patient & clause,
        "possessor here": text.has_role("possessor")[other] & here & ~text.is_pronoun[other],
        "same clause": clause,
        "owns subject": text.values("owns_subject")[other] * (here | last),
        "carries on": (text.topic[node] == other) & (text.values("agentless")[node] > 0),
        "latest main subject": text.topic[node] == other,
        "subject to patient before": text.has_role("subject")[node] & text.has_form("objective")[other] & last,
        "same form here": pairs.same(text.form) & here,
        "to him": text.has_form("objective")[other],
        "to subordinate": subordinate[other],
        "from subordinate here": subordinate[node] & here & subject,
        "opens sentence": opens[other] & ~turn,
        "closes sentence before": closes[other] & last,
        "both open": opens[node] & opens[other] & ~turn,
        "to frequent": np.log1p(np.bincount(text.spelt + 1)[text.spelt + 1] * (text.spelt >= 0))[other] / 4,
        "to owner": text.owner[node] == other,
        "to indefinite": text.has_form("indefinite")[other],
        "to possessed": text.has_form("possessed")[other],
        "to generic": text.values("generic")[other],
        "generic to name": text.values("generic")[node] * text.has_form("proper")[other] * in_scene,
        "to unknown gender": text.gender[other] == 0,
        "no agent to subject": (text.agent[node] < 0) & ~text.has_role("subject")[node] & subject,
        "last speaker": turn_rank == 1,
        "just spoke": turn & ~ahead & (pairs.distance == 1),
        "speaker before last": turn_rank == 2,
        "own speech": aside & (text.speaker[node] == other),
        "aside to speaker": aside & turn,
        "off screen": text.off_screen[other],
        "ahead": ahead,
        "ahead here": ahead & (pairs.distance == 0) & subject,
        "fronted": ahead & (pairs.distance == 0) & subject & ~subordinate[other] & text.is_fronted[node],
        "fronted, first in scene": ahead
        & (pairs.distance == 0)
        & subject
        & (np.diff(text.scene, prepend=-1) > 0)[node],
        "to fragment": text.has_role("other")[other],
        "agent ahead": ahead & (text.agent[node] == other),
        "ahead in other scene": ahead & ~in_scene,
        "next speaker": next_turn & in_scene,
        "ahead and new in scene": ahead & new_in_scene[other] & in_scene,
        "ahead and new": ahead & new_in_script[other] & in_scene,
        "behind and new": ~ahead & new_in_scene[other] & (pairs.distance <= 1),
    }
