"""Mel spectra, which the speech detector, the voice encoder and Whisper all listen to."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from castlink.audio.decode import SAMPLE_RATE, Samples

N_BANDS = 40

# Slaney's mel scale: linear up to a knee, logarithmic above it.
KNEE_HERTZ, KNEE_MELS = 1000.0, 15.0
MELS_PER_LOG = 27 / np.log(6.4)


def mel_power(samples: Samples, size: int, hop: int, n_bands: int = N_BANDS) -> NDArray[np.float32]:
    """Power in each band, (n_frames, n_bands), for each whole Hann window of `size` samples, `hop` apart."""
    if len(samples) < size:
        return np.empty((0, n_bands), np.float32)
    frames = np.lib.stride_tricks.sliding_window_view(samples, size)[::hop]
    # Unless it is asked to normalise, NumPy transforms in double precision, at a third of the speed.
    window = (np.hanning(size + 1)[:-1] * np.sqrt(size)).astype(np.float32)
    spectrum = np.fft.rfft(frames * window, norm="ortho")
    return np.matmul(spectrum.real**2 + spectrum.imag**2, _filters(size, n_bands))


@cache
def _filters(size: int, n_bands: int) -> NDArray[np.float32]:
    """Triangles of equal area, (n_frequencies, n_bands)."""
    top = KNEE_MELS + MELS_PER_LOG * np.log(SAMPLE_RATE / 2 / KNEE_HERTZ)
    mels = np.linspace(0, top, n_bands + 2)
    edges = KNEE_HERTZ * np.where(mels < KNEE_MELS, mels / KNEE_MELS, np.exp((mels - KNEE_MELS) / MELS_PER_LOG))
    low, middle, high = edges[:-2], edges[1:-1], edges[2:]
    hertz = np.fft.rfftfreq(size, 1 / SAMPLE_RATE)[:, None]
    triangles = np.minimum((hertz - low) / (middle - low), (high - hertz) / (high - middle)).clip(min=0)
    return (triangles * 2 / (high - low)).astype(np.float32)
