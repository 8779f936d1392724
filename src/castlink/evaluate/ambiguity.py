"""Pictures of ambiguous labels: which are offered together, and which a model confuses."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from numpy.typing import NDArray
from sklearn.metrics import confusion_matrix

from castlink.evaluate.lettering import lettering
from castlink.learn import Ambiguity, measure_ambiguity

# More labels than this cannot be read in one picture; the most common are shown.
MAX_LABELS = 30
WEAKEST_LINK = 0.1


def _most_common(ambiguity: Ambiguity) -> NDArray[np.intp]:
    order = np.argsort(-ambiguity.shares, kind="stable")
    return order[ambiguity.shares[order] > 0][:MAX_LABELS]


def plot_network(ambiguity: Ambiguity) -> Figure:
    """The labels on a ring, larger if common, and linked more boldly the more often one is offered beside the other."""
    shown = _most_common(ambiguity)
    links = np.maximum(ambiguity.seen_with, ambiguity.seen_with.T)[np.ix_(shown, shown)]
    angles = np.pi / 2 - 2 * np.pi * np.arange(len(shown)) / len(shown)
    places = np.column_stack([np.cos(angles), np.sin(angles)])

    figure = Figure(figsize=(7, 6), layout="constrained")
    axes = figure.subplots()
    for pair in np.argwhere(np.triu(links, 1) >= WEAKEST_LINK):
        strength = links[tuple(pair)]
        axes.plot(*places[pair].T, color="tab:red", linewidth=8 * strength, alpha=0.15 + 0.85 * strength, zorder=1)
    areas = 40 + 600 * ambiguity.shares[shown] / ambiguity.shares.max()
    axes.scatter(places[:, 0], places[:, 1], s=areas, edgecolors="white", zorder=2)
    names, style = lettering(ambiguity.labels[shown])
    for name, (x, y) in zip(names, 1.14 * places, strict=True):
        side = "center" if abs(x) < 0.1 else "left" if x > 0 else "right"
        axes.text(x, y, name, ha=side, va="center", **style)
    axes.set(xlim=(-1.5, 1.5), ylim=(-1.3, 1.3), aspect="equal", title=f"Ambiguity, ε = {ambiguity.degree():.2f}")
    axes.set_axis_off()
    return figure


def plot_confusion(candidates: Any, true_labels: Any, predicted: Any) -> Figure:
    """The confusion matrices of chance (how often i is offered with j) and of the model, rows summing to 1."""
    ambiguity = measure_ambiguity(candidates, true_labels)
    column = {label: index for index, label in enumerate(ambiguity.labels)}
    truth, guesses = ([column.get(label, -1) for label in labels] for labels in (true_labels, predicted))
    learned = confusion_matrix(truth, guesses, labels=[*column.values(), -1], normalize="true")
    shown = _most_common(ambiguity)
    names = ambiguity.labels[shown]

    figure = Figure(figsize=(11, 5), layout="constrained")
    left, right = figure.subplots(1, 2)
    _draw_matrix(left, ambiguity.chance_confusion[np.ix_(shown, shown)], names, "Chance", "Candidate")
    _draw_matrix(right, learned[np.ix_(shown, shown)], names, "Model", "Predicted")
    figure.colorbar(right.images[0], ax=[left, right], label="Share of the row")
    return figure


def _draw_matrix(axes: Axes, shares: NDArray[np.floating], labels: NDArray[Any], title: str, columns: str) -> None:
    names, style = lettering(labels)
    axes.imshow(shares, cmap="Blues", vmin=0, vmax=1)
    axes.set_xticks(range(len(names)), names, rotation=90, **style)
    axes.set_yticks(range(len(names)), names, **style)
    axes.set(title=title, xlabel=columns, ylabel="True label")
