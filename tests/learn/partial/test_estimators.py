import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
from scipy import sparse
from sklearn.datasets import load_digits, make_circles
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks
from threadpoolctl import threadpool_limits

from castlink.learn import ConvexLossClassifier, PartialLabelClassifier, measure_ambiguity
from castlink.learn.partial import disambiguation

both = pytest.mark.parametrize("estimator", [PartialLabelClassifier, ConvexLossClassifier])


@pytest.fixture(autouse=True, scope="module")
def one_thread():
    with threadpool_limits(1):  # threads only slow matrices this small
        yield


def blobs(n_rows=90, n_labels=3, n_features=4, spread=4.0, extra=0.3):
    rng = np.random.default_rng(0)
    truth = np.arange(n_rows) % n_labels
    features = spread * rng.normal(size=(n_labels, n_features))[truth] + rng.normal(size=(n_rows, n_features))
    return features, np.eye(n_labels, dtype=bool)[truth] | (rng.random((n_rows, n_labels)) < extra), truth


def digits_with_companions(epsilon):
    """Each row has two candidates; the second is the next digit with probability `epsilon`."""
    features, truth = load_digits(return_X_y=True)
    rng = np.random.default_rng(0)
    step = np.where(rng.random(len(truth)) < epsilon, 1, rng.integers(2, 10, len(truth)))
    return features, np.eye(10, dtype=bool)[truth] | np.eye(10, dtype=bool)[(truth + step) % 10], truth


@parametrize_with_checks([PartialLabelClassifier(), ConvexLossClassifier()])
def test_estimator_checks(estimator, check):
    check(estimator)


def test_the_default_sees_through_strong_ambiguity():
    features, candidates, truth = digits_with_companions(0.7)
    model = PartialLabelClassifier().fit(features[::3], candidates[::3])
    accuracy = model.score(features[1::3], truth[1::3])
    assert accuracy > 0.93
    assert model.predict_proba(features[1::3]).max(axis=1).mean() == pytest.approx(accuracy, abs=0.03)
    assert (model.transduction_ == truth[::3]).mean() > 0.96
    assert not model.label_distributions_[~candidates[::3]].any()
    assert model.ambiguity_.degree() == pytest.approx(measure_ambiguity(candidates[::3], truth[::3]).degree(), abs=0.04)


def test_the_proposed_loss_beats_the_naive_one_under_strong_ambiguity():
    features, candidates, truth = digits_with_companions(0.8)
    proposed, naive = (
        ConvexLossClassifier(loss).fit(features[::2], candidates[::2]).score(features[1::2], truth[1::2])
        for loss in ("proposed", "naive")
    )
    assert proposed > naive + 0.03


def test_many_labels_with_few_rows_each_come_close_to_true_labels():
    features, candidates, truth = blobs(1000, n_labels=100, n_features=32, spread=1.0, extra=0.02)
    supervised = LinearDiscriminantAnalysis().fit(features[:500], truth[:500]).score(features[500:], truth[500:])
    model = PartialLabelClassifier().fit(features[:500], candidates[:500])
    assert model.score(features[500:], truth[500:]) > supervised - 0.03


def test_rows_beyond_the_sample_are_labelled_and_learned_from_in_little_memory(monkeypatch):
    monkeypatch.setattr(disambiguation, "MAX_SAMPLE_ROWS", 150)
    features, candidates, truth = blobs(10_000, n_labels=20, n_features=20, spread=0.8, extra=0.1)
    tracemalloc.start()
    model = PartialLabelClassifier().fit(features[:9000], candidates[:9000])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    small = PartialLabelClassifier().fit(features[:150], candidates[:150])
    assert peak < 9000**2 / 2
    assert (model.transduction_ == truth[:9000]).mean() > 0.9
    assert model.score(features[9000:], truth[9000:]) > small.score(features[9000:], truth[9000:]) + 0.03


@pytest.mark.parametrize("psi", ["hinge", "exponential", "logistic"])
def test_a_kernel_separates_rings(psi):
    features, truth = make_circles(80, noise=0.05, factor=0.4, random_state=0)
    candidates = [[0, 1] if row % 2 else [label] for row, label in enumerate(truth)]
    assert ConvexLossClassifier(psi=psi, kernel="rbf").fit(features, candidates).score(features, truth) == 1
    assert ConvexLossClassifier(psi=psi).fit(features, candidates).score(features, truth) < 0.8


@both
def test_units_and_constant_columns_change_nothing(estimator):
    features, candidates, _ = blobs(spread=1.0)
    odd = np.column_stack([features * [1e-12, 1, 1e3, 1e12] + [0, 1e6, 0, 0], np.full(len(features), 0.1)])
    expected = estimator().fit(features, candidates).predict_proba(features)
    np.testing.assert_allclose(estimator().fit(odd, candidates).predict_proba(odd), expected, atol=0.03)


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_wide_features(form):
    features, candidates, truth = blobs(60, n_features=700, spread=1.0)
    features = np.maximum(features - 1, 0)
    model = PartialLabelClassifier().fit(form(features[:45]), candidates[:45])
    assert model.score(form(features[45:]), truth[45:]) == 1


def named(mask, names, collection=list):
    return [collection(names[column] for column in np.flatnonzero(row)) for row in mask]


@pytest.mark.parametrize(
    ("form", "names"),
    [
        (lambda mask, _: mask.astype(int), [0, 1, 2]),
        (lambda mask, _: mask.astype(float).tolist(), [0, 1, 2]),
        (lambda mask, _: sparse.csr_matrix(mask), [0, 1, 2]),
        (lambda mask, _: sparse.coo_array(mask), [0, 1, 2]),
        (named, [0, 1, 2]),
        (named, ["Cy", "Ada", "Bo"]),
        (named, [("Ada", 1), "Bo", 3]),
        (lambda mask, names: named(mask, names, set), [30, -1, 7]),
    ],
)
def test_forms_of_candidates(form, names):
    features, mask, truth = blobs()
    model = PartialLabelClassifier().fit(features, candidates=form(mask, names))
    assert model.predict(features).tolist() == model.transduction_.tolist() == [names[label] for label in truth]
    assert model.score(features, form(mask, names)) == 1


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array, lambda mask: named(mask, "abc", set)])
def test_grid_search_needs_no_true_label(form):
    features, mask, _ = blobs()
    pipeline = make_pipeline(StandardScaler(), ConvexLossClassifier())
    grid = {"convexlossclassifier__kernel": ["rbf"], "convexlossclassifier__gamma": [1e5, 1]}
    search = GridSearchCV(pipeline, grid, cv=2, error_score="raise").fit(features, form(mask))
    assert (search.best_index_, search.best_score_) == (1, 1)


def test_grid_search_with_lists():
    features, mask, _ = blobs()
    search = GridSearchCV(PartialLabelClassifier(), {"random_state": [0]}, cv=KFold(2))
    assert search.fit(features, named(mask, "abc")).best_score_ == 1


@both
def test_a_label_that_is_never_a_candidate_is_never_predicted(estimator):
    features, mask, truth = blobs()
    model = estimator().fit(features, np.insert(mask, 0, False, axis=1))
    assert not model.predict_proba(features)[:, 0].any()
    assert np.isfinite(model.decision_function(features)).all()
    assert model.score(features, truth + 1) == 1


@both
@pytest.mark.parametrize("width", [2, 600])
def test_constant_features_give_the_most_common_label(estimator, width):
    model = estimator().fit(np.ones((6, width)), [["a", "b"], ["b"], ["b"], ["b", "c"], ["a"], ["b"]])
    assert model.predict(np.zeros((1, width))).tolist() == ["b"]


@both
@pytest.mark.parametrize("n_rows", [1, 5])
def test_a_single_class(estimator, n_rows):
    model = estimator().fit(blobs()[0][:n_rows], np.ones((n_rows, 1), dtype=bool))
    assert model.predict_proba(np.zeros((2, 4))).tolist() == [[1], [1]]


def test_warns_of_labels_that_always_occur_together():
    with pytest.warns(UserWarning, match="told apart: 'Ada' and 'Bo'$"):
        PartialLabelClassifier().fit([[0], [1], [2]], [["Ada", "Bo"], ["Ada", "Bo", "Cy"], ["Cy"]])


@pytest.mark.parametrize(
    ("features", "candidates", "message"),
    [
        ([[0], [1], [2]], [["a"], [], ["b"]], "row 1 has no candidate"),
        ([[0], [1], [2]], np.array([[1, 0], [0, 1], [0, 0]], dtype=bool), "row 2 has no candidate"),
        ([[0, 1], [1, np.nan], [2, 1]], [0, 1, 0], "row 1 of X has NaN in column 1"),
        (sparse.csr_array([[0], [1], [np.inf]]), [0, 1, 0], "row 2 of X has infinity in column 0"),
        ([[0], [1], [2]], [0, 1], "X has 3 rows but the candidates have 2"),
        ([[0], [1], [2]], ["a", None, "b"], "row 1 has None"),
        ([[0], [1], [2]], [[1, 0], [np.nan, 1], [0, 1]], "row 1 .*nan"),
        ([[0], [1], [2]], [[1, 0, 0], [0, 2, 0], [0, 0, 1]], "row 1 of the candidate matrix holds 2"),
        ([[0], [1], [2]], [[True, False], [True], [False, True]], "row 1 of the candidate matrix has 1 values, not 2"),
        ([[0], [1], [2]], [["a"], [["b"]], ["c"]], "row 1 has a list for a label"),
        ([[0], [1], [2]], "abc", "must be a matrix"),
    ],
)
def test_bad_input(features, candidates, message):
    with pytest.raises(ValueError, match=message):
        PartialLabelClassifier().fit(features, candidates)


@pytest.mark.parametrize("setting", [{"loss": "best"}, {"psi": "square"}, {"penalty": 0}, {"kernel": "round"}])
def test_bad_settings(setting):
    with pytest.raises(ValueError, match=next(iter(setting))):
        ConvexLossClassifier(**setting).fit([[0], [1]], [0, 1])


def test_only_the_estimators_import_scikit_learn():
    code = "import sys; from castlink.learn import minimise_loss, measure_ambiguity; sys.exit('sklearn' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
