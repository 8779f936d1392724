"""One direction's parameters, and the M-step that makes them from expected counts."""

import numpy as np

from castlink.bitext.chain import first_jumps
from castlink.bitext.classic.fertility import MAX_FERTILITY, N_CLASSES, N_OFFSETS
from castlink.bitext.corpus import Integers
from castlink.bitext.model import Arrays
from castlink.bitext.trellis import FAR

FLOOR = 1e-9  # the least translation probability, which is also that of words never seen together
SPARSE_PRIOR = 0.01  # fast_align's Dirichlet prior, for Model 2 when it starts no other: EM never undoes a zero
FIRST_TENSION = 4.0
TENSION_RANGE = (0.1, 14.0)
BACK_OFF = 30.0  # the observations that the overall fertility or distortion is worth to each word or class


def first_parameters(n_slots: int, n_given: int, n_emitted: int) -> Arrays:
    """Every parameter of every model, so that each model can start from the one before."""
    shapes = {
        "translation": (n_slots,),
        "null": (n_emitted + 1,),
        "fertility": (n_given + 1, MAX_FERTILITY + 1),
        "spurious": (2,),
        "diagonal": (N_OFFSETS,),
        "head": (N_CLASSES + 1, N_CLASSES, N_OFFSETS),
        "tail": (N_CLASSES, N_OFFSETS),
    }
    parameters = {name: np.full(shape, 1 / shape[-1], np.float32) for name, shape in shapes.items()}
    parameters["translation"][:] = parameters["null"][0]
    return parameters | {"tension": np.array([FIRST_TENSION], np.float32), "jumps": first_jumps(1 / FAR)}


def maximise(counts: Arrays, owners: Integers, sparse: bool) -> Arrays:
    """New values for the parameters that have `counts`. `owners` is the given word of each slot."""
    parameters = {}
    for name, values in counts.items():
        if name == "translation":
            estimate = _translations(values, np.bincount(owners, values + sparse * SPARSE_PRIOR)[owners], sparse)
        elif name == "null":
            estimate = _translations(values, np.sum(values + sparse * SPARSE_PRIOR), sparse)
        elif name == "tension":
            estimate = np.clip(values[:1] / max(values[1], FLOOR), *TENSION_RANGE)
        else:
            overall = values.reshape(-1, values.shape[-1]).sum(axis=0) + 0.1
            smoothed = values + BACK_OFF * overall / overall.sum()
            estimate = smoothed / smoothed.sum(axis=-1, keepdims=True)
        parameters[name] = estimate.astype(np.float32)
    return parameters


def _translations(counts: np.ndarray, totals: np.ndarray | np.floating, sparse: bool) -> np.ndarray:
    if not sparse:
        return np.maximum(counts / np.maximum(totals, FLOOR), FLOOR)
    from scipy.special import digamma

    return np.maximum(np.exp(digamma(counts + SPARSE_PRIOR) - digamma(totals)), FLOOR)  # variational Bayes
