import numpy as np
import pytest

from castlink.learn import ambiguous_error, inseparable_labels, measure_ambiguity

CANDIDATES = [["a", "b"], ["a"], ["a"], ["a"], ["b"], ["b"], ["b"], ["a", "c"]]
TRUTH = list("aaaabbbc")


def test_degree_from_true_labels():
    ambiguity = measure_ambiguity(CANDIDATES, TRUTH)
    assert ambiguity.degree() == 1  # c never comes without a
    assert ambiguity.degree(delta=1 / 8) == 1 / 4
    assert ambiguity.degree(delta=5 / 8) == 0


def test_degree_without_true_labels_shares_each_row_among_its_candidates():
    assert measure_ambiguity([["a", "b"], ["a"], ["b"], ["b"]]).degree() == pytest.approx(0.5 / 1.5)


def test_the_bound_takes_the_best_trade_of_epsilon_for_delta():
    ambiguity = measure_ambiguity(CANDIDATES, TRUTH)
    assert ambiguity.error_bound(0.3) == pytest.approx(0.3 / (1 - 1 / 4) + 1 / 8)
    assert ambiguity.error_bound(0.9) == 1
    assert measure_ambiguity([["a", "b"], ["a", "b"]]).error_bound(0) == 1


def test_the_bound_is_tight_for_a_model_that_errs_towards_the_companion():
    rng = np.random.default_rng(0)
    truth = rng.integers(4, size=20_000)
    companion = (truth + 1) % 4
    candidates = np.eye(4, dtype=bool)[truth] | np.eye(4, dtype=bool)[companion] & (rng.random((20_000, 1)) < 0.6)
    predicted = np.where(rng.random(20_000) < 0.2, companion, truth)
    seen = ambiguous_error(candidates, predicted)
    assert seen == pytest.approx(0.08, abs=0.01)
    assert measure_ambiguity(candidates, truth).error_bound(seen) == pytest.approx(0.2, abs=0.015)


def test_a_label_outside_all_candidates_is_an_error():
    assert ambiguous_error([["a", "b"], ["b"]], ["b", "z"]) == 0.5


def test_inseparable_labels():
    assert inseparable_labels([["a", "b", "c"], ["a", "b"], ["d"]]) == [["a", "b"]]
    assert inseparable_labels(np.array([[True, False, False]])) == []


@pytest.mark.parametrize(("truth", "message"), [("aaaaabbc", "row 4"), ("aa", "2 labels for 8 rows")])
def test_true_labels_that_disagree_with_the_candidates(truth, message):
    with pytest.raises(ValueError, match=message):
        measure_ambiguity(CANDIDATES, list(truth))
