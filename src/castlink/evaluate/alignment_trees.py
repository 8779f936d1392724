"""Scoring projected trees against gold trees."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from castlink.bitext.trees.conllu import Tree


class Attachment(NamedTuple):
    """Shares of all the words whose gold tag is not PUNCT."""

    unlabelled: float
    labelled: float  # with the right relation too, whatever its subtype
    tags: float


def attachment(predicted: Sequence[Tree], gold: Sequence[Tree]) -> Attachment:
    right = [
        (
            head == true_head,
            head == true_head and relation.split(":")[0] == true_relation.split(":")[0],
            tag == true_tag,
        )
        for tree, true in zip(predicted, gold, strict=True)
        for head, tag, relation, true_head, true_tag, true_relation in zip(*tree, *true, strict=True)
        if true_tag != "PUNCT"
    ]
    return Attachment(*np.mean(right, axis=0).tolist())
