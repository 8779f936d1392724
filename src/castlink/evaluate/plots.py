"""Precision-recall curves and confusion matrices of a result."""

from collections import Counter
from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from castlink.evaluate.scores import Marks

NAMES_SHOWN = 25


def plot_marks(marks: Marks, title: str) -> Figure:
    figure = Figure(figsize=(11, 5), layout="constrained")
    left, right = figure.subplots(1, 2)
    draw_precision_recall(left, {title: marks})
    draw_confusion(right, marks)
    return figure


def draw_precision_recall(axes: Axes, curves: Mapping[str, Marks]) -> None:
    """Recall is the share of items that are given a name, as in Everingham et al. (2006)."""
    for label, marks in curves.items():
        precisions = marks.precisions
        recall = np.arange(1, len(precisions) + 1) / len(precisions)
        axes.plot(recall, precisions, label=f"{label} (AP {marks.average_precision:.3f})")
    axes.set(xlabel="Recall: the share answered, surest first", ylabel="Precision", xlim=(0, 1), ylim=(0, 1.02))
    axes.grid(alpha=0.3)
    axes.legend(loc="lower left")


def draw_confusion(axes: Axes, marks: Marks) -> None:
    """Each row is shaded by its shares, and shows its counts."""
    true = [name for name, _ in Counter(marks.gold.tolist()).most_common(NAMES_SHOWN)]
    guessed = [*true, *sorted(set(marks.predicted[np.isin(marks.gold, true)].tolist()) - set(true))]
    pairs = Counter(zip(marks.gold.tolist(), marks.predicted.tolist(), strict=True))
    counts = np.array([[pairs[row, column] for column in guessed] for row in true])
    shares = counts / counts.sum(axis=1, keepdims=True)
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
    for row, column in np.argwhere(counts):
        colour = "white" if shares[row, column] > 0.5 else "black"
        axes.text(column, row, counts[row, column], ha="center", va="center", color=colour, fontsize=8)
    axes.set_xticks(range(len(guessed)), [name or "(unknown)" for name in guessed], rotation=90, parse_math=False)
    axes.set_yticks(range(len(true)), [name or "(unknown)" for name in true], parse_math=False)
    axes.set(xlabel="Predicted", ylabel="True")
