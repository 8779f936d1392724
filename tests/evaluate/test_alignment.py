import pytest
from toy_language import gold_of, links_of

from castlink.bitext import Corpus, Gold
from castlink.evaluate.alignment import curve, rare_only, score
from castlink.evaluate.alignment_plots import plot_pair

GOLD = Gold(links_of([[(0, 0), (1, 1)], [(0, 0)]]), links_of([[(0, 0), (1, 1), (1, 2)], [(0, 0)]]))
LINKS = links_of([[(0, 0), (1, 2), (2, 2)], [(1, 1)]], [0.9, 0.6, 0.3, 0.1])


def test_figures_by_hand():
    result = score(LINKS, GOLD)
    assert (result.precision, result.recall, result.aer) == pytest.approx((2 / 4, 1 / 3, 1 - (1 + 2) / (4 + 3)))


def test_no_links_at_all():
    assert score(links_of([[], []]), GOLD).aer == 1


def test_a_higher_threshold_trades_recall_for_precision():
    scores = curve(LINKS, GOLD)
    assert [scores[p].precision for p in (0.05, 0.2, 0.5)] == pytest.approx([2 / 4, 2 / 3, 1])
    assert scores[0.95].recall == 0


def test_rare_words_occur_at_most_five_times():
    text = Corpus.from_pairs([("six five", "x x")] * 4 + [("six", "x"), ("six five", "x x")])
    links, gold = rare_only(links_of([[(0, 0), (1, 0)]]), gold_of([[(0, 1), (1, 1)]]), text, first=5)
    assert (list(links), list(gold.sure)) == ([[(1, 0)]], [[(1, 1)]])


@pytest.mark.filterwarnings("error")
def test_no_word_is_drawn_as_boxes(tmp_path):
    figure = plot_pair(["tea", "чай"], ["お茶", "ชา", "$^$"], links_of([[(0, 0)]]))
    figure.savefig(tmp_path / "pair.png")
    assert [label.get_text() for label in figure.axes[0].get_yticklabels()] == ["tea", "чай"]
