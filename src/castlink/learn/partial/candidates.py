"""Candidate labels, in whatever form users have them, as one Boolean matrix."""

from collections.abc import Hashable, Iterable, Sequence
from collections.abc import Set as AbstractSet
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse


@dataclass(frozen=True, slots=True, eq=False)
class Candidates:
    labels: NDArray[Any]  # (n_labels,)
    mask: NDArray[np.bool_]  # (n_rows, n_labels)

    def __post_init__(self) -> None:
        if (empty := np.flatnonzero(~self.mask.any(axis=1))).size:
            raise ValueError(f"row {empty[0]} has no candidate label; add one or drop the row")

    def columns_of(self, chosen: Iterable[Hashable]) -> NDArray[np.intp]:
        """The column of one chosen label for each row, or -1 for a label that is not among `labels`."""
        column = {label: index for index, label in enumerate(self.labels)}
        columns = np.array([column.get(label, -1) for label in chosen], dtype=np.intp)
        if len(columns) != len(self.mask):
            raise ValueError(f"there are {len(columns)} labels for {len(self.mask)} rows of candidates")
        return columns

    def contain(self, chosen: Iterable[Hashable]) -> NDArray[np.bool_]:
        """Whether each row's chosen label is among its candidates."""
        columns = self.columns_of(chosen)
        return (columns >= 0) & self.mask[np.arange(len(columns)), columns]


def read_candidates(given: Any, column_labels: Any = None) -> Candidates:
    """Read a matrix of truth values (dense, sparse or a data frame), or for each row a label or a collection of them.

    A matrix's columns stand for `column_labels`, or else for the data frame's column names or for 0, 1, 2...
    """
    if isinstance(given, Candidates):
        return given
    names = getattr(given, "columns", column_labels)
    rows = given.toarray() if sparse.issparse(given) else given
    rows = np.asarray(rows) if hasattr(rows, "__array__") else rows
    if isinstance(rows, str) or not isinstance(rows, Sequence | np.ndarray) or getattr(rows, "ndim", 1) not in (1, 2):
        raise ValueError("the candidates must be a matrix, or a sequence with a label or a list of labels for each row")
    mask = _as_mask(rows)
    if mask is None:
        return _from_lists([row if _is_collection(row) else (row,) for row in rows])
    labels = np.arange(mask.shape[1]) if names is None else _label_array(list(names))
    if len(labels) != mask.shape[1]:
        raise ValueError(f"the candidate matrix has {mask.shape[1]} columns for {len(labels)} labels")
    return Candidates(labels, mask)


def _is_collection(row: object) -> bool:
    return isinstance(row, list | tuple | range | AbstractSet | np.ndarray)


def _as_mask(rows: Any) -> NDArray[np.bool_] | None:
    """`rows` as a Boolean matrix, unless they are labels."""
    if not len(rows) or not _is_collection(rows[0]):
        return None
    try:
        table = np.asarray(rows)
    except ValueError:  # rows of different lengths
        _refuse_ragged_matrix(rows)
        return None
    if table.ndim != 2 or table.dtype.kind not in "biufO":
        return None
    # One column of 0s and 1s is ordinary labels. Wider rows of them would all list the same two, so they are a matrix.
    if table.dtype == bool or (table.shape[1] > 1 and ((table == 0) | (table == 1)).all()):
        return table.astype(bool, copy=False)
    if table.dtype.kind != "O" and (odd := _stray_rows(table)).size:
        row = table[odd[0]]
        raise ValueError(f"row {odd[0]} of the candidate matrix holds {row[(row != 0) & (row != 1)][0]}, not 0 or 1")
    return None


def _refuse_ragged_matrix(rows: Any) -> None:
    """Rows of truth values that lack a column would otherwise be read as lists of the labels True and False."""
    if all(_is_collection(row) and all(isinstance(value, bool | np.bool_) for value in row) for row in rows):
        index = next(index for index, row in enumerate(rows) if len(row) != len(rows[0]))
        raise ValueError(f"row {index} of the candidate matrix has {len(rows[index])} values, not {len(rows[0])}")


def _stray_rows(table: NDArray[Any]) -> NDArray[np.intp]:
    """The rows with a stray value in what must be meant as a matrix, since most of its rows hold 0 more than once."""
    meant_as_matrix = ((table == 0).sum(axis=1) > 1).mean() > 0.5
    return np.flatnonzero(meant_as_matrix & ((table != 0) & (table != 1)).any(axis=1))


def _from_lists(rows: list[Any]) -> Candidates:
    first_row: dict[Hashable, int] = {}
    for index, row in enumerate(rows):
        for label in row:
            if not isinstance(label, Hashable):
                raise ValueError(f"row {index} has a {type(label).__name__} for a label, which cannot be hashed")
            first_row.setdefault(label, index)
    for label, index in first_row.items():
        if label is None or (isinstance(label, Real) and not np.isfinite(float(label))):
            raise ValueError(f"row {index} has {label} for a label; None, NaN and infinity name no class")
        if isinstance(label, float | np.floating) and label % 1:
            raise ValueError(f"Unknown label type: row {index} has the continuous value {label} for a label")
    try:
        labels = sorted(first_row)  # type: ignore[type-var]
    except TypeError:  # labels that have no order keep that of their first rows
        labels = list(first_row)
    column = {label: index for index, label in enumerate(labels)}
    mask = np.zeros((len(rows), len(labels)), dtype=bool)
    owners = np.repeat(np.arange(len(rows)), [len(row) for row in rows])
    mask[owners, [column[label] for row in rows for label in row]] = True
    return Candidates(_label_array(labels), mask)


def _label_array(labels: list[Any]) -> NDArray[Any]:
    """An array of numbers or of strings where that changes no label, and else of the objects themselves."""
    for plain in (int | float | np.number | np.bool_, str):
        if all(isinstance(label, plain) for label in labels):
            return np.array(labels)
    return np.fromiter(labels, dtype=object, count=len(labels))
