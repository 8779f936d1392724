import av
import numpy as np
import pytest

from castlink.audio.decode import SAMPLE_RATE, read_samples


@pytest.fixture(scope="session")
def write_sound():
    """Save tracks of mono samples, by language. `clock` maps each sample's own time to its timestamp."""

    def write(path, tracks, codec="pcm_s16le", clock=lambda time: time, rate=SAMPLE_RATE):
        tracks = tracks if isinstance(tracks, dict) else {"und": tracks}
        with av.open(str(path), "w") as container:
            streams = [container.add_stream(codec, rate, layout="mono") for _ in tracks]
            for stream, language in zip(streams, tracks, strict=True):
                stream.metadata["language"] = language
            for stream, samples in zip(streams, tracks.values(), strict=True):
                for first in range(0, len(samples), rate // 10):
                    block = np.asarray(samples[None, first : first + rate // 10], np.float32)
                    frame = av.AudioFrame.from_ndarray(block, format="flt", layout="mono")
                    frame.sample_rate, frame.pts = rate, round(clock(first / rate) * rate)
                    container.mux(stream.encode(frame))
                container.mux(stream.encode(None))
        return path

    return write


@pytest.fixture(scope="session")
def utterance(data):
    """The samples of one reader's nth utterance."""

    def read(speaker, number):
        return np.concatenate(list(read_samples(sorted((data / "voices" / speaker).glob("*.opus"))[number])))

    return read


@pytest.fixture(scope="session")
def babble():
    """Something like speech: syllables of a gliding buzz through moving formants."""

    def make(seconds, pitch=120, seed=0):
        rng = np.random.default_rng(seed)
        syllables = []
        while sum(map(len, syllables)) < seconds * SAMPLE_RATE:
            count = int(rng.uniform(0.12, 0.26) * SAMPLE_RATE)
            glide = np.linspace(*pitch * rng.uniform(0.85, 1.2, 2), count)
            overtones = np.arange(1, 30)[:, None]
            formants = [np.linspace(*rng.uniform(*band, 2), count) for band in ((300, 800), (900, 2200), (2400, 2900))]
            gains = sum(1 / (1 + ((overtones * glide - formant) / 90) ** 2) for formant in formants) / overtones**0.7
            vowel = (gains * np.sin(2 * np.pi * overtones * np.cumsum(glide) / SAMPLE_RATE)).sum(axis=0)
            hiss = np.diff(rng.normal(0, 0.02, int(rng.uniform(0.02, 0.08) * SAMPLE_RATE)))
            syllables += [vowel * np.hanning(count) ** 0.5, hiss]
        return 0.15 * np.concatenate(syllables)[: int(seconds * SAMPLE_RATE)]

    return make
