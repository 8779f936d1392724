"""Precision-recall curves of word links, and one pair's posteriors over its gold links."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.figure import Figure

from castlink.bitext.links import Gold, Links
from castlink.evaluate.alignment import Score
from castlink.evaluate.lettering import lettering

Curve = Mapping[float, Score]

INCHES_A_WORD = 0.3
MAX_INCHES = 40
MIN_LINKS = 10  # A precision over fewer links is noise.


def plot_curves(panels: Mapping[str, Mapping[str, Curve]]) -> Figure:
    """A panel for each title, with the same names in each. A curve of one point is drawn as a mark."""
    figure = Figure(figsize=(5.5 * len(panels), 4.6), layout="constrained")
    for axes, (title, curves) in zip(figure.subplots(1, len(panels), squeeze=False)[0], panels.items(), strict=True):
        for name, scores in curves.items():
            shown = [score for score in scores.values() if score.predicted >= MIN_LINKS] or list(scores.values())
            recall, precision = 100 * np.array([(score.recall, score.precision) for score in shown]).T
            axes.plot(recall, precision, "D" if len(shown) == 1 else ".-", label=name)
        axes.set(title=title, xlabel="Recall of sure links (%)", ylabel="Precision (%)")
        axes.grid(alpha=0.3)
    for text in figure.axes[0].legend(loc="lower left").get_texts():
        text.set_parse_math(False)
    return figure


def plot_pair(source: Sequence[str], target: Sequence[str], links: Links, gold: Gold | None = None) -> Figure:
    """Rows are source words and columns target words. A dot's area and colour show its link's probability."""
    step = min(INCHES_A_WORD, MAX_INCHES / max(len(source), len(target), 1))
    figure = Figure(figsize=(step * len(target) + 3, step * len(source) + 2.2), layout="compressed")
    axes = figure.subplots()
    shades = np.zeros((len(source), len(target)))
    if gold is not None:
        shades[gold.possible.i, gold.possible.j] = 0.17
        shades[gold.sure.i, gold.sure.j] = 0.5
        figure.supxlabel("Gold links: sure in dark grey, possible in light grey", fontsize=9)
    axes.imshow(shades, cmap="Greys", vmin=0, vmax=1)
    probabilities = np.ones(len(links.i)) if links.probabilities is None else links.probabilities
    area = (0.7 * 72 * step) ** 2 * (0.05 + 0.95 * probabilities)
    dots = axes.scatter(links.j, links.i, area, probabilities, cmap="plasma_r", vmin=0, vmax=1, edgecolors="white")
    figure.colorbar(dots, label="Probability", shrink=0.6)
    words, style = lettering([*source, *target])
    axes.set_xticks(range(len(target)), words[len(source) :], rotation=60, ha="left", rotation_mode="anchor", **style)
    axes.set_yticks(range(len(source)), words[: len(source)], **style)
    axes.set_xticks(np.arange(len(target)) - 0.5, minor=True)
    axes.set_yticks(np.arange(len(source)) - 0.5, minor=True)
    axes.tick_params(which="both", length=0, labeltop=True, labelbottom=False)
    axes.grid(which="minor", color="0.88")
    axes.set_axisbelow(True)
    return figure
