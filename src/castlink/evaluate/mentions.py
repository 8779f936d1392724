"""Mention accuracy: how many labelled mentions go to the right character."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.optimize import linear_sum_assignment

from castlink.errors import InputError
from castlink.files import StrPath
from castlink.result import NamedMention
from castlink.tables import read_table

_DESCRIPTION = "N"


@dataclass(frozen=True, slots=True)
class GoldMention:
    span: tuple[int, int]
    kind: str
    name: str
    in_description: bool = True


def read_gold_mentions(path: StrPath) -> list[GoldMention]:
    """A CSV file with `begin`, `end`, `kind`, `name` and, if it also labels dialogue, `line_type`."""
    mentions = []
    for row in read_table(path, ["begin", "end", "kind", "name"], ["line_type"]):
        begin, end = int(row.number("begin")), int(row.number("end"))
        if not 0 <= begin < end:
            raise row.error(f"a mention cannot run from {begin} to {end}")
        in_description = row["line_type"].upper() in (_DESCRIPTION, "")
        mentions.append(GoldMention((begin, end), row["kind"].lower(), row["name"], in_description))
    if not mentions:
        raise InputError(path, "this file labels no mentions")
    return mentions


def mention_accuracy(mentions: Sequence[NamedMention], gold_csv: StrPath) -> dict[str, float]:
    """For each kind of labelled mention in descriptions, the share that is right. A missed mention is wrong."""
    marks = mark_mentions(mentions, read_gold_mentions(gold_csv))
    kinds = sorted({gold.kind for gold, _ in marks})
    return {kind: float(np.mean([right for gold, right in marks if gold.kind == kind])) for kind in kinds}


def mark_mentions(mentions: Sequence[NamedMention], gold: Sequence[GoldMention]) -> list[tuple[GoldMention, bool]]:
    """Each labelled mention in a description, and whether a mention that overlaps it has the matching character.

    Characters are matched one to one, so as to share most mentions. A label with no name is somebody outside the cast,
    for whom "unknown" is right, as is a character that matches nobody.
    """
    spans = np.array([mention.span for mention in mentions]).reshape(-1, 2)
    guesses = [
        {mentions[index].name for index in np.flatnonzero((spans[:, 0] < end) & (spans[:, 1] > begin)).tolist()}
        for begin, end in (label.span for label in gold)
    ]
    shared = Counter(
        (label.name, name) for label, names in zip(gold, guesses, strict=True) for name in names if name and label.name
    )
    match = _match(shared)
    return [
        (label, match.get(label.name, "") in names if label.name else bool(names - set(match.values())))
        for label, names in zip(gold, guesses, strict=True)
        if label.in_description
    ]


def _match(shared: Counter[tuple[str, str]]) -> dict[str, str]:
    true, guessed = sorted({pair[0] for pair in shared}), sorted({pair[1] for pair in shared})
    counts = np.array([[shared[row, column] for column in guessed] for row in true]).reshape(len(true), len(guessed))
    pairs = zip(*linear_sum_assignment(counts, maximize=True), strict=True)
    return {true[row]: guessed[column] for row, column in pairs if counts[row, column]}
