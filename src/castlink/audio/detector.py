"""Finding speech: a small network of dilated convolutions over mel spectra, fitted by `training/speech_detector.py`."""

from collections.abc import Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from castlink.audio.decode import SAMPLE_RATE, Samples, read_samples
from castlink.audio.spectrum import mel_power
from castlink.files import StrPath
from castlink.sound import SPEECH_RATE, Speech
from castlink.span import Span

Matrix = NDArray[np.float32]

WEIGHTS = Path(__file__).with_name("speech_detector.npz")
HOP = SAMPLE_RATE // SPEECH_RATE
WINDOW = 512
DILATIONS = (1, 2, 4, 8, 16, 32, 1)
CONTEXT = sum(DILATIONS)  # frames that the network hears on either side
MARGIN = CONTEXT * HOP + (WINDOW - HOP) // 2  # the same in samples
BATCH = 20 * SAMPLE_RATE  # large beside the margins, small enough for the processor's cache
SILENT_BAND = 1e-8
SILENT_POWER = 1e-10


def find_speech(path: StrPath, *, track: int | str | None = None, window: Span | None = None) -> Speech:
    """Where there is speech in a video or sound file. `track` is a number, counted from 1, or a language."""
    return detect(read_samples(path, track, window, "Finding speech"), window.start if window else 0.0)


def detect(blocks: Iterable[Samples], start: float = 0.0) -> Speech:
    probability: list[Matrix] = [np.empty(0, np.float32)]
    loudness = probability.copy()
    for samples in _with_margins(blocks):
        logits = activations(features(mel_power(samples, WINDOW, HOP)), _weights())[-1]
        probability.append(sigmoid(logits))
        frames = samples[MARGIN : MARGIN + len(logits) * HOP].reshape(-1, HOP)
        loudness.append(10 * np.log10(np.einsum("ij,ij->i", frames, frames) / HOP + SILENT_POWER))
    return Speech(np.concatenate(probability), np.concatenate(loudness), start)


def sigmoid(values: Matrix) -> Matrix:
    """Through tanh, which cannot overflow and spares the import of SciPy."""
    return 0.5 + 0.5 * np.tanh(0.5 * values)


def features(power: Matrix) -> Matrix:
    """Log power, brought to about unit scale."""
    return (np.log(power + SILENT_BAND) + 8) / 4


def activations(inputs: Matrix, weights: Mapping[str, Matrix]) -> list[Matrix]:
    """Each layer's output. The last is a logit for every frame but the `CONTEXT` at either end."""
    layers = [np.maximum(inputs @ weights["first"] + weights["first_bias"], 0)]
    for dilation, kernel, bias in zip(DILATIONS, weights["kernels"], weights["biases"], strict=True):
        before, now, after = taps(layers[-1], dilation)
        layers.append(now + np.maximum(before @ kernel[0] + now @ kernel[1] + after @ kernel[2] + bias, 0))
    return [*layers, layers[-1] @ weights["last"] + weights["last_bias"]]


def taps(layer: Matrix, dilation: int) -> tuple[Matrix, Matrix, Matrix]:
    return layer[: -2 * dilation], layer[dilation:-dilation], layer[2 * dilation :]


@cache
def _weights() -> dict[str, Matrix]:
    with np.load(WEIGHTS) as arrays:
        return {name: array.astype(np.float32) for name, array in arrays.items()}


def _with_margins(blocks: Iterable[Samples]) -> Iterator[Samples]:
    """Consecutive whole frames in batches, each with `MARGIN` samples more on both sides."""
    silence = np.zeros(MARGIN, np.float32)
    held = silence
    for block in blocks:
        held = np.concatenate([held, block])
        while len(held) >= BATCH + 2 * MARGIN:
            yield held[: BATCH + 2 * MARGIN]
            held = held[BATCH:]
    if len(held) >= MARGIN + HOP:
        yield np.concatenate([held, silence])
