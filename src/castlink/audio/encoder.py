"""Resemblyzer's voice encoder in NumPy: three LSTM layers trained with the GE2E loss (Wan et al., ICASSP 2018)."""

import hashlib
import importlib.util
from pathlib import Path

import numpy as np

from castlink.audio.detector import Matrix, sigmoid
from castlink.audio.spectrum import N_BANDS
from castlink.errors import InputError
from castlink.models import ModelFile, Models

# Its author publishes one file in two places: on the hub, and in Resemblyzer's wheel under another name.
ENCODER = ModelFile(
    "CorentinJ/SV2TTS", "encoder.pt", "39373b86598fa3da9fcddee6142382efe09777e8d37dc9c0561f41f0070f134e"
)
PACKAGE, PACKAGED_NAME = "resemblyzer", "pretrained.pt"

WIDTH = 256
LAYERS = 3
# The checkpoint is a pickle followed by raw tensors. Its checksum fixes where they lie, so the pickle is never read.
LINEAR_BIAS_AT, LINEAR_AT, LSTM_AT = 6699, 7731, 269_883


def find_voice_model(models: Models) -> Path | None:
    """The encoder's weights, downloaded if need be but not loaded, or None when they are nowhere to be had."""
    installed = importlib.util.find_spec(PACKAGE)  # Importing it would need PyTorch.
    folders = [models.folder, Path(installed.origin).parent if installed and installed.origin else None]
    for folder in folders:
        if folder and (folder / PACKAGED_NAME).is_file():
            return folder / PACKAGED_NAME
    return models.file(ENCODER)


class Encoder:
    def __init__(self, path: Path) -> None:
        data = path.read_bytes()
        if hashlib.sha256(data).hexdigest() != ENCODER.sha256:
            raise InputError(path, "this model file is damaged or another version; delete it and run again")
        self._linear = np.frombuffer(data, "<f4", WIDTH * WIDTH, LINEAR_AT).reshape(WIDTH, WIDTH).T.copy()
        self._linear_bias = np.frombuffer(data, "<f4", WIDTH, LINEAR_BIAS_AT).copy()

        # cuDNN's layout: each layer's input and recurrent weights, then two biases a layer.
        self._kernels, at = [], LSTM_AT
        for inputs in (N_BANDS, *[WIDTH] * (LAYERS - 1)):
            both = np.frombuffer(data, "<f4", 4 * WIDTH * (inputs + WIDTH), at)
            self._kernels.append(
                np.hstack([part.reshape(4 * WIDTH, -1) for part in np.split(both, [4 * WIDTH * inputs])])
            )
            at += both.nbytes
        self._biases = np.frombuffer(data, "<f4", LAYERS * 8 * WIDTH, at).reshape(LAYERS, 2, -1, 1).sum(axis=1)

    def __call__(self, spectra: Matrix) -> Matrix:
        """A unit vector for each stretch of mel power in (n, frames, N_BANDS)."""
        hidden, cells = np.zeros((2, LAYERS, WIDTH, len(spectra)), np.float32)
        for signal in spectra.transpose(1, 2, 0):
            for layer, (kernel, bias) in enumerate(zip(self._kernels, self._biases, strict=True)):
                admit, keep, candidate, emit = np.split(kernel @ np.vstack([signal, hidden[layer]]) + bias, 4)
                cells[layer] = sigmoid(keep) * cells[layer] + sigmoid(admit) * np.tanh(candidate)
                signal = hidden[layer] = sigmoid(emit) * np.tanh(cells[layer])
        return unit_rows(np.maximum(hidden[-1].T @ self._linear + self._linear_bias, 0))


def unit_rows(rows: Matrix) -> Matrix:
    """Rows of zeros stay zeros."""
    return rows / np.linalg.norm(rows, axis=1, keepdims=True).clip(min=1e-12)
