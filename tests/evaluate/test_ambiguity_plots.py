import io

import numpy as np

from castlink.evaluate.ambiguity import plot_confusion, plot_network
from castlink.learn import measure_ambiguity

ODD = r"$\Bo$"  # would be bad mathematics if Matplotlib read it as such
CANDIDATES = [["Ada", ODD], ["Ada"], ["Ada"], [ODD], [ODD], ["Cy"]]
TRUTH = ["Ada", "Ada", "Ada", ODD, ODD, "Cy"]


def test_the_network_links_only_labels_that_are_offered_together():
    figure = plot_network(measure_ambiguity(CANDIDATES, TRUTH))
    figure.savefig(io.BytesIO(), dpi=20)
    (axes,) = figure.axes
    assert [text.get_text() for text in axes.texts] == ["Ada", ODD, "Cy"]
    (link,) = axes.lines
    np.testing.assert_allclose(link.get_xydata(), axes.collections[0].get_offsets()[:2])


def test_confusion_of_chance_and_of_the_model():
    figure = plot_confusion(CANDIDATES, TRUTH, ["Ada", "Ada", "Cy", ODD, "a stranger", "Cy"])
    figure.savefig(io.BytesIO(), dpi=20)
    chance, model = (axes.images[0].get_array() for axes in figure.axes[:2])
    np.testing.assert_allclose(chance, [[3 / 4, 1 / 4, 0], [0, 1, 0], [0, 0, 1]])
    np.testing.assert_allclose(model, [[2 / 3, 0, 1 / 3], [0, 1 / 2, 0], [0, 0, 1]])
