"""Learning from candidate labels: `python -m benchmarks.partial_labels [real] [many] [large] [plot]`."""

import resource
import sys
import time
import warnings

import numpy as np
from matplotlib.figure import Figure
from sklearn.datasets import load_digits
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis
from sklearn.model_selection import train_test_split
from sklearn.neighbors import KNeighborsRegressor
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from benchmarks import DATA, ROOT
from castlink.learn import ConvexLossClassifier, PartialLabelClassifier

BEST_PUBLISHED = {"lost": 81.2, "msrcv2": 54.8, "birdsong": 77.8}
METHODS = {
    "default": PartialLabelClassifier,
    "proposed loss": ConvexLossClassifier,
    "naive loss": lambda: ConvexLossClassifier("naive"),
    "10-NN vote": lambda: make_pipeline(StandardScaler(), KNeighborsRegressor(10)),
}


def measure(method, features, candidates, truth, test):
    """Accuracy in percent on the test rows, and seconds to fit on the others."""
    training = features[~test], candidates[~test]
    start = time.perf_counter()
    model = METHODS[method]().fit(*training)
    seconds = time.perf_counter() - start
    predicted = model.predict(features[test])
    labels = predicted.argmax(axis=1) if predicted.ndim == 2 else predicted
    return 100 * np.mean(labels == truth[test]), seconds


def real():
    for name, published in BEST_PUBLISHED.items():
        data = np.load(DATA / "partial-labels" / f"{name}.npz")
        print(f"{name}: best published {published}")
        for method in METHODS:
            runs = [measure(method, data["X"], data["candidates"], data["y"], test) for test in data["test"]]
            accuracies, seconds = np.transpose(runs)
            print(f"  {method:14} {accuracies.mean():.1f} ± {accuracies.std():.1f}  slowest fit {seconds.max():.2f} s")


def gaussian_classes(n_rows, n_features, n_labels, spread):
    """Equally common labels, each row with two more candidates on average."""
    rng = np.random.default_rng(0)
    truth = np.arange(n_rows) % n_labels
    features = rng.standard_normal((n_rows, n_features), dtype=np.float32)
    features += spread * rng.standard_normal((n_labels, n_features), dtype=np.float32)[truth]
    candidates = rng.random((n_rows, n_labels), dtype=np.float32) < 2 / n_labels
    candidates[np.arange(n_rows), truth] = True
    return features, candidates, truth


def many():
    for n_labels, rows_each in [(200, 10), (500, 5)]:
        features, candidates, truth = gaussian_classes(n_labels * (rows_each + 4), 64, n_labels, spread=0.8)
        test = np.arange(len(truth)) >= n_labels * rows_each
        supervised = LinearDiscriminantAnalysis().fit(features[~test], truth[~test]).score(features[test], truth[test])
        print(f"{n_labels} labels, {rows_each} rows each: discriminant analysis on true labels {100 * supervised:.1f}")
        for method in ("default", "proposed loss", "10-NN vote"):
            print("  {:14} {:.1f}  {:.1f} s".format(method, *measure(method, features, candidates, truth, test)))


def large():
    features, candidates, truth = gaussian_classes(210_000, 128, 100, spread=0.3)
    test = np.arange(len(truth)) >= 200_000
    accuracy, seconds = measure("default", features, candidates, truth, test)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    supervised = LinearDiscriminantAnalysis(solver="lsqr").fit(features[~test], truth[~test])
    print(f"200,000 rows: {accuracy:.1f} in {seconds:.0f} s, the whole process peaking at {peak / 1e9:.2f} GB")
    print(f"  discriminant analysis on true labels {100 * supervised.score(features[test], truth[test]):.1f}")


def plot():
    """Digits with one extra candidate, which is the next digit with probability ε and else any other."""
    features, truth = load_digits(return_X_y=True)
    epsilons = [1 / 9, 0.3, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95]
    errors = {method: np.zeros((len(epsilons), 5)) for method in ("naive loss", "proposed loss", "default")}
    for level, seed in np.ndindex(len(epsilons), 5):
        rng = np.random.default_rng(seed)
        step = np.where(rng.random(len(truth)) < epsilons[level], 1, rng.integers(2, 10, len(truth)))
        candidates = np.eye(10, dtype=bool)[truth] | np.eye(10, dtype=bool)[(truth + step) % 10]
        rows = np.arange(len(truth))
        test = np.isin(rows, train_test_split(rows, test_size=0.5, random_state=seed)[1])
        for method, table in errors.items():
            table[level, seed] = 100 - measure(method, features, candidates, truth, test)[0]

    figure = Figure(figsize=(6, 3.6), layout="constrained")
    axes = figure.subplots()
    for method, table in errors.items():
        axes.errorbar(epsilons, table.mean(axis=1), table.std(axis=1), marker="o", capsize=2, label=method)
        print(f"{method:14}", table.mean(axis=1).round(1))
    axes.set(
        xlabel="Degree of ambiguity ε", ylabel="Test error (%)", ylim=(0, None), title="Digits, two candidates each"
    )
    axes.legend(frameon=False)
    figure.savefig(ROOT / "docs" / "images" / "partial-labels.png", dpi=110)


if __name__ == "__main__":
    warnings.filterwarnings("ignore", "labels that always occur together")
    parts = {"large": large, "real": real, "many": many, "plot": plot}  # large first, since it reads the peak memory
    for part in sys.argv[1:] or parts:
        parts[part]()
