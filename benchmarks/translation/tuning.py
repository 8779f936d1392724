"""Weights for the highest expected BLEU (Smith and Eisner 2006), which varies less than MERT."""

import numpy as np
from sacrebleu import BLEU
from scipy.optimize import minimize

from benchmarks.translation.decoder import FIRST_WEIGHTS, Translator

METRIC = BLEU(tokenize="none", force=True, effective_order=True)  # The text is tokenised already.
N_ROUNDS, N_DRAWS = 4, 6
BEAM = 4
SPREAD = 0.12  # of the weights with which candidates are drawn
SHARPNESS = 3.0
TRUST = 0.03  # Candidates only show what lies near the weights that drew them.


def statistics(translation: str, reference: str) -> list[int]:
    own = METRIC.sentence_score(translation, [reference])
    return [*own.counts, *own.totals, own.ref_len]


def log_bleu(totals: np.ndarray) -> np.ndarray:
    """Of sums of `statistics`, along the last axis."""
    brevity = np.minimum(1 - totals[..., 8] / totals[..., 4], 0)
    return np.log(totals[..., :4] / totals[..., 4:8]).mean(axis=-1) + brevity


def tune(translator: Translator, references: list[str]) -> np.ndarray:
    """On the translator's first sentences."""
    rng, weights, candidates = np.random.default_rng(0), FIRST_WEIGHTS, {}
    for _ in range(N_ROUNDS):
        for number, reference in enumerate(references):
            for drawn in weights + SPREAD * rng.normal(size=(N_DRAWS, len(weights))) * np.sqrt(np.abs(weights) / 0.2):
                text, features = translator.translate(number, drawn, BEAM)
                if (number, text) not in candidates:
                    candidates[number, text] = features, statistics(text, reference)
        owners = np.array([number for number, _ in candidates])
        features, counts = map(np.array, zip(*candidates.values(), strict=True))
        weights = minimize(_risk, weights, (weights, owners, features, counts), method="SLSQP", tol=1e-6).x
    return weights


def _risk(
    weights: np.ndarray, start: np.ndarray, owners: np.ndarray, features: np.ndarray, counts: np.ndarray
) -> float:
    scores = SHARPNESS * features @ weights
    highest = np.full(owners.max() + 1, -np.inf)
    np.maximum.at(highest, owners, scores)
    odds = np.exp(scores - highest[owners])
    return TRUST * np.sum((weights - start) ** 2) - log_bleu(odds / np.bincount(owners, odds)[owners] @ counts)
