"""scikit-learn estimators for rows that each have a few candidate labels."""

import warnings
from abc import ABC, abstractmethod
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.special import log_softmax, softmax
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.kernel_approximation import Nystroem
from sklearn.utils import Tags, check_random_state, column_or_1d
from sklearn.utils.validation import check_is_fitted, validate_data

from castlink.learn.partial.ambiguity import expected_ambiguity, inseparable_labels
from castlink.learn.partial.candidates import read_candidates
from castlink.learn.partial.convex import Floats, LossName, Mask, PsiName, minimise_loss
from castlink.learn.partial.disambiguation import MAX_SAMPLE_ROWS, blocks, disambiguate
from castlink.learn.partial.scaling import Scaler

# The log-probability of a label that was never a candidate: finite, yet its probability is exactly 0.
NEVER = -1e4
CONVEX_LANDMARKS = 1000
GROUPS_NAMED = 10


class _CandidateClassifier(ClassifierMixin, BaseEstimator, ABC):
    """What the estimators share: reading the input, scaling the features, and turning scores into answers."""

    random_state: Any

    @abstractmethod
    def _fit(self, rows: Floats, candidates: Mask, seed: int) -> Floats:
        """Fit to scaled rows, and return each row's probabilities over its candidates."""

    @abstractmethod
    def _scores(self, rows: Floats) -> Floats:
        """Log-probabilities, up to a constant for each row."""

    def fit(self, X: Any, y: Any = None, *, candidates: Any = None) -> Self:
        """Learn from features, (n_rows, n_features), and candidates, which scikit-learn's tools pass as `y`.

        Candidates are a Boolean (n_rows, n_labels) matrix, dense or sparse, or a label or list of labels for each row.
        """
        if (y is None) == (candidates is None):
            raise ValueError("fit requires y to be passed, but the target y is None, or is given twice")
        X = self._read_features(X, reset=True)
        if isinstance(y, np.ndarray) and y.shape[1:] == (1,) and y.dtype != bool:
            y = column_or_1d(y, warn=True)
        given = read_candidates(candidates if y is None else y)
        if len(given.mask) != X.shape[0]:
            raise ValueError(f"X has {X.shape[0]} rows but the candidates have {len(given.mask)}")
        if groups := inseparable_labels(given):
            named = "; ".join(" and ".join(map(repr, group)) for group in groups[:GROUPS_NAMED])
            more = f"; and {len(groups) - GROUPS_NAMED} more groups" if len(groups) > GROUPS_NAMED else ""
            warnings.warn(f"labels that always occur together cannot be told apart: {named}{more}", stacklevel=2)

        seed = check_random_state(self.random_state).randint(np.iinfo(np.int32).max)
        sample = np.random.default_rng(seed).permutation(X.shape[0])[:MAX_SAMPLE_ROWS]
        self._scaler = Scaler().fit(X[sample], seed)
        rows = np.vstack([self._scaler.transform(X[block]) for block in blocks(0, X.shape[0])])
        self._offered = given.mask.any(axis=0)
        beliefs = self._fit(rows, given.mask[:, self._offered], seed)

        self.classes_ = given.labels
        self.label_distributions_ = np.zeros(given.mask.shape, dtype=np.float32)
        self.label_distributions_[:, self._offered] = beliefs
        self.transduction_ = self.classes_[self.label_distributions_.argmax(axis=1)]
        self.ambiguity_ = expected_ambiguity(given, self.label_distributions_)
        return self

    def predict(self, X: Any) -> NDArray[Any]:
        best = self.predict_log_proba(X).argmax(axis=1)
        return self.classes_[best]

    def predict_log_proba(self, X: Any) -> Floats:
        check_is_fitted(self)
        X = self._read_features(X, reset=False)
        result = np.full((X.shape[0], len(self.classes_)), NEVER)
        for block in blocks(0, X.shape[0]):
            # In double precision, so that a row's answer does not depend on which rows come with it.
            scores = self._scores(self._scaler.transform(X[block]).astype(np.float64))
            result[block, self._offered] = log_softmax(scores, axis=1)
        return result

    def predict_proba(self, X: Any) -> Floats:
        """(n_rows, n_labels), in the order of `classes_`."""
        return np.exp(self.predict_log_proba(X))

    def decision_function(self, X: Any) -> Floats:
        """Log-probabilities; for two labels, as everywhere in scikit-learn, the log-odds of the second."""
        scores = self.predict_log_proba(X)
        return scores[:, 1] - scores[:, 0] if len(self.classes_) == 2 else scores

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The share of predictions that are candidates: 1 - the ambiguous error, or with ordinary labels accuracy."""
        predicted = self.predict(X)
        return float(np.average(read_candidates(y, self.classes_).contain(predicted), weights=sample_weight))

    def _read_features(self, X: Any, reset: bool) -> Any:
        X = validate_data(
            self, X, reset=reset, accept_sparse="csr", dtype=(np.float64, np.float32), ensure_all_finite=False
        )
        if not np.isfinite(X.data if sparse.issparse(X) else X).all():
            cells = sparse.coo_array(X)
            first = np.isfinite(cells.data).argmin()
            cause = "NaN" if np.isnan(cells.data[first]) else "infinity"
            raise ValueError(f"row {cells.row[first]} of X has {cause} in column {cells.col[first]}")
        return X

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = True
        return tags


class PartialLabelClassifier(_CandidateClassifier):
    """A classifier that learns from a few candidate labels for each row, with nothing to tune or scale.

    >>> model = PartialLabelClassifier().fit([[0], [1], [8], [9]], [["ant"], ["ant", "bee"], ["ant", "bee"], ["bee"]])
    >>> model.transduction_.tolist()
    ['ant', 'ant', 'bee', 'bee']

    Attributes
    ----------
    classes_ : (n_labels,) the labels; for a candidate matrix, its column numbers or names
    transduction_ : (n_rows,) the label chosen for each training row, always one of its candidates
    label_distributions_ : (n_rows, n_labels) the probabilities behind that choice
    ambiguity_ : the `Ambiguity` of the training rows, estimated from those probabilities
    """

    def __init__(self, *, random_state: Any = 0) -> None:
        self.random_state = random_state

    def _fit(self, rows: Floats, candidates: Mask, seed: int) -> Floats:
        self._pool, beliefs = disambiguate(rows, candidates, np.random.default_rng(seed))
        return beliefs

    def _scores(self, rows: Floats) -> Floats:
        return self._pool.scores(rows)


class ConvexLossClassifier(_CandidateClassifier):
    """The convex losses of Cour, Sapp, Jordan and Taskar, with the methods and attributes of `PartialLabelClassifier`.

    The features are standardised and then shrunk to rows about 1 long. Probabilities are a softmax, not calibrated.

    Parameters
    ----------
    loss : "proposed", "naive" or "one-against-all"
    psi : "logistic", "hinge" or "exponential"
    penalty : the weight of half the squared norm against the loss summed over rows
    kernel : "linear", or one of scikit-learn's ("rbf", "poly"...), exact up to 1,000 rows and on landmarks beyond
    gamma : that kernel's coefficient
    """

    def __init__(
        self,
        loss: LossName = "proposed",
        psi: PsiName = "logistic",
        *,
        penalty: float = 0.1,
        kernel: str = "linear",
        gamma: float = 1.0,
        random_state: Any = 0,
    ) -> None:
        self.loss = loss
        self.psi = psi
        self.penalty = penalty
        self.kernel = kernel
        self.gamma = gamma
        self.random_state = random_state

    def _fit(self, rows: Floats, candidates: Mask, seed: int) -> Floats:
        self._length = np.sqrt(rows.var(axis=0, dtype=np.float64).sum()) or np.float64(1)
        self._kernel_map = None
        if self.kernel != "linear":
            n_landmarks = min(len(rows), CONVEX_LANDMARKS)
            self._kernel_map = Nystroem(self.kernel, gamma=self.gamma, n_components=n_landmarks, random_state=seed)
            self._kernel_map.fit(rows / self._length)
        features = self._features(rows)
        self._model = minimise_loss(features, candidates, self.loss, self.psi, self.penalty)
        return softmax(np.where(candidates, self._model.scores(features), -np.inf), axis=1)

    def _scores(self, rows: Floats) -> Floats:
        return self._model.scores(self._features(rows))

    def _features(self, rows: Floats) -> Floats:
        rows = rows / self._length
        return rows if self._kernel_map is None else self._kernel_map.transform(rows)
