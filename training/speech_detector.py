"""Fit the speech detector on simulated soundtracks: clean speech mixed with music, effects, crowds and noise.

    apt-get download fillets-ng-data fillets-ng-data-cs fillets-ng-data-nl tuxpaint-stamps-default \\
        wesnoth-1.16-music asterisk-moh-opsound-g722 asterisk-core-sounds-{en,es,fr,it,ru}-g722
    for package in *.deb; do dpkg -x "$package" SOUNDS; done
    python -m training.speech_detector SOUNDS

Sounds are mixed as mel power spectra, where powers add, which is far cheaper than mixing samples.
"""

import sys
from pathlib import Path

import numpy as np
from scipy.ndimage import binary_closing, gaussian_filter1d, maximum_filter1d
from scipy.signal import lfilter
from scipy.special import expit

from castlink.audio.decode import SAMPLE_RATE, read_samples
from castlink.audio.detector import CONTEXT, DILATIONS, HOP, WEIGHTS, WINDOW, activations, features, taps
from castlink.audio.spectrum import N_BANDS, mel_power
from castlink.sound import SPEECH_RATE
from castlink.span import Span

# For each kind of sound: where its files are, how many of them to take, and how many seconds of each.
SOURCES = {
    "speech": [
        ("games/fillets-ng/sound/*/cs/*.ogg", 1000, 10),
        ("games/fillets-ng/sound/*/nl/*.ogg", 400, 10),
        ("asterisk/sounds/*/*.g722", 600, 10),
        ("tuxpaint/stamps/**/*_desc*.ogg", 900, 10),
    ],
    "music": [
        ("games/wesnoth/**/*.ogg", 50, 70),
        ("games/fillets-ng/music/rybky*.ogg", 20, 50),
        ("asterisk/moh/*.g722", 5, 120),
    ],
    "effects": [
        ("games/fillets-ng/sound/*/en/*-x-*.ogg", 200, 10),
        ("games/fillets-ng/sound/share/*.ogg", 20, 10),
        *((f"tuxpaint/stamps/{group}/**/*.ogg", 200, 10) for group in ("animals", "hobbies", "household", "vehicles")),
    ],
}
WIDTH = 48
SCENE = 600  # frames
SCENES_A_STEP = 6
STEPS = 8000
LEARNING_RATE = 3e-3
BANDS = np.arange(N_BANDS)

rng = np.random.default_rng(0)


def load(folder, kind):
    """Spectra of one kind of sound, each with a mean power of one."""
    cache = folder / f"{kind}.npz"
    if not cache.exists():
        spectra = []
        for pattern, count, seconds in SOURCES[kind]:
            paths = sorted((folder / "usr" / "share").glob(pattern))
            paths = [path for path in paths if kind == "speech" or "_desc" not in path.name]
            for index in np.random.default_rng(0).permutation(len(paths))[:count]:
                samples = np.concatenate(list(read_samples(paths[index], window=Span(0, seconds))))
                if len(power := mel_power(samples, WINDOW, HOP)) > 10 and power.any():
                    spectra.append(power / power.sum(axis=1).mean())
        np.savez(cache, *spectra)
    with np.load(cache) as arrays:
        return list(arrays.values())


def spoken(power):
    """Frames of clean speech that stand out from its pauses, with the gaps between words closed."""
    level = power[:, 1:].sum(axis=1)
    floor = np.clip(4 * np.quantile(level, 0.05), level.max() / 1000, level.max() / 100)
    return binary_closing(np.pad(level > floor, 10), np.ones(8))[10:-10]


def decibels(low, high):
    return np.float32(10 ** (rng.uniform(low, high) / 10))


def pick(sounds):
    return sounds[rng.integers(len(sounds))]


def colour(power, depth, warp=0.0):
    """Another microphone (a smooth gain over the bands) and another throat or instrument (bands stretched)."""
    curve = np.interp(BANDS, np.linspace(0, N_BANDS, 7), rng.normal(0, depth, 7))
    source = (BANDS * np.exp(rng.uniform(-warp, warp))).clip(max=N_BANDS - 1)
    mixing = (1 - np.abs(BANDS[:, None] - source)).clip(min=0) * 10 ** (curve / 10)
    return power @ mixing.astype(np.float32)


def reverberate(power, low=-25, high=-2):
    decay = 10 ** (-6 / (rng.uniform(0.15, 1.2) * SPEECH_RATE))
    tail = lfilter([0, 1 - decay], [1, -decay], power, axis=0).astype(np.float32)
    return power + decibels(low, high) * tail * pick(GRAINS)


def retime(length, low, high):
    return np.arange(0, length, rng.uniform(low, high)).astype(int)


def talk(utterances, pause):
    power, labels = np.zeros((SCENE, N_BANDS), np.float32), np.zeros(SCENE, bool)
    position = int(rng.exponential(pause))
    while position < SCENE:
        utterance, label = pick(utterances)
        frames = retime(len(utterance), 0.85, 1.35)[: SCENE - position]
        if rng.random() < 0.3:  # Acted dialogue is full of one-word lines.
            frames = frames[: label[frames].argmax() + rng.integers(12, 50)]
        place = slice(position, position + len(frames))
        power[place], labels[place] = colour(utterance[frames], 3, 0.25) * decibels(-7, 5), label[frames]
        position += len(frames) + int(rng.exponential(pause))
    return power, labels


def excerpt(sounds):
    sound = pick(sounds)
    frames = rng.integers(len(sound)) + (np.arange(SCENE) * rng.uniform(0.8, 1.5)).astype(int)
    power = colour(sound[frames % len(sound)], 4, 0.3)
    return power / (power.sum(axis=1).mean() + 1e-6)


def swells(sharpness):
    """An envelope that comes and goes, as laughter, applause and traffic do."""
    envelope = np.zeros(SCENE)
    for start in rng.integers(SCENE, size=rng.integers(1, 5)):
        envelope[start : start + rng.integers(10, 120)] = decibels(-8, 0)
    decay = 1 - 1 / rng.uniform(2, 25)
    envelope = gaussian_filter1d(lfilter([1 - decay], [1, -decay], envelope), sharpness)
    return envelope[:, None].astype(np.float32)


def crowd(utterances):
    """Many voices at once, which subtitles do not follow."""
    power = sum(talk(utterances, 5)[0] for _ in range(rng.integers(12, 40)))
    return reverberate(power / power.sum(axis=1).mean(), -3, 10) / 3


def noise():
    hum = np.exp(rng.normal(0, rng.uniform(0, 1), N_BANDS) - BANDS * rng.uniform(0, 0.25)).astype(np.float32)
    return pick(GRAINS) * hum / hum.sum()


def note(pitch, brightness):
    """The spectrum of a steady tone with random overtones."""
    overtones = np.arange(1, min(40, SAMPLE_RATE / 2 / pitch))
    phases = 2 * np.pi * pitch / SAMPLE_RATE * np.outer(np.arange(WINDOW), overtones)
    strengths = np.exp(rng.normal(0, 0.8, len(overtones))) / overtones**brightness
    power = mel_power((np.sin(phases + rng.uniform(0, 7, len(overtones))) @ strengths).astype(np.float32), WINDOW, HOP)
    return power[0] / power.sum()


def tune(effects):
    """A few instruments and drums on a beat. Recorded music alone is too little, and the network learns it by heart."""
    power, beat = np.zeros((SCENE, N_BANDS), np.float32), rng.uniform(5, 16)
    for _ in range(rng.integers(1, 5)):
        root, brightness = 55 * 2 ** rng.uniform(0, 4), rng.uniform(0.3, 2)
        length = beat * rng.choice([1, 1, 2, 2, 4, 8])
        envelope = np.exp(-np.arange(int(length * rng.uniform(0.5, 1.5))) / rng.uniform(1, 30))[:, None]
        sounds = [envelope * note(root * 2 ** (tone / 12), brightness) for tone in rng.integers(15, size=5)]
        if rng.random() < 0.3:
            sounds = [pick(effects)[: len(envelope)] if rng.random() < 0.5 else envelope**3 * noise()[0]]
        part = np.zeros_like(power)
        for start in np.arange(0, SCENE, length).astype(int):
            sound = pick(sounds)[: SCENE - start]
            part[start : start + len(sound)] += sound * decibels(-4, 0) * (rng.random() < 0.8)
        power += colour(part, 5) * decibels(-10, 0)
    return reverberate(power)


def is_audible(voice, mixture):
    """Asked for speech that nobody could hear, the network would learn to guess at it in all loud music."""
    share = (voice[:, 1:30] / mixture[:, 1:30]).mean(axis=1)
    return maximum_filter1d(share, 25) > 0.25


def scene(utterances, music, effects, crowds):
    voice, labels = talk(utterances, rng.choice([15, 40, 100, 500]))
    power = reverberate(voice) if rng.random() < 0.6 else voice.copy()
    under_speech = 1 - 0.9 * rng.random() * gaussian_filter1d(labels.astype(np.float32), 10)[:, None]
    power += noise() * decibels(-50, -5)
    if rng.random() < 0.55:
        power += excerpt(music) * decibels(-20, 6) * under_speech
    if rng.random() < 0.4:
        power += excerpt(crowds) * decibels(-10, 8) * swells(rng.uniform(1, 6)) * under_speech
    if rng.random() < 0.15:
        power += excerpt(crowds) * decibels(-25, -5)
    if rng.random() < 0.3:
        power += noise() * decibels(-10, 12) * swells(rng.uniform(0.3, 10))
    for start in rng.integers(SCENE, size=rng.integers(4)):
        effect = pick(effects)[: SCENE - start]
        power[start : start + len(effect)] += colour(effect, 4, 0.3) * decibels(-20, 5)
    labels &= is_audible(voice, power)
    if rng.random() < 0.15:  # telephones and old soundtracks
        power[:, rng.integers(24, 36) :] *= decibels(-50, -10)
        power[:, : rng.integers(5)] *= decibels(-25, -5)
    power = colour(power, 3) * decibels(-42, 5)
    if rng.random() < 0.1:  # where a file begins or ends
        silent = slice(0, rng.integers(200)) if rng.random() < 0.5 else slice(SCENE - rng.integers(200), SCENE)
        power[silent], labels[silent] = 0, False
    return features(power), labels


def gradients(inputs, labels, weights):
    """The mean cross-entropy and its gradient, by backpropagation."""
    *layers, logits = activations(inputs, weights)
    labels = labels[CONTEXT:-CONTEXT].astype(np.float32)
    error = (expit(logits) - labels) / len(labels)
    found = {name: np.empty_like(weights[name]) for name in ("kernels", "biases")}
    found["last"], found["last_bias"] = error @ layers[-1], error.sum()
    above = error[:, None] * weights["last"]
    for depth, dilation in reversed(list(enumerate(DILATIONS))):
        heard, below = taps(layers[depth], dilation), np.zeros_like(layers[depth])
        active = above * (layers[depth + 1] > heard[1])
        found["biases"][depth] = active.sum(axis=0)
        for tap, part in enumerate(taps(below, dilation)):
            found["kernels"][depth, tap] = heard[tap].T @ active
            part += active @ weights["kernels"][depth, tap].T
        below[dilation:-dilation] += above
        above = below
    above *= layers[0] > 0
    found["first"], found["first_bias"] = inputs.T @ above, above.sum(axis=0)
    return np.mean(np.logaddexp(0, logits) - labels * logits), found


def fit(make_scene):
    """Adam, with a learning rate that warms up and then falls to zero."""
    weights = {
        "first": rng.normal(0, N_BANDS**-0.5, (N_BANDS, WIDTH)),
        "first_bias": np.zeros(WIDTH),
        "kernels": rng.normal(0, 0.4 * (3 * WIDTH) ** -0.5, (len(DILATIONS), 3, WIDTH, WIDTH)),
        "biases": np.zeros((len(DILATIONS), WIDTH)),
        "last": rng.normal(0, 0.02, WIDTH),
        "last_bias": np.zeros(1),
    }
    weights = {name: array.astype(np.float32) for name, array in weights.items()}
    means, squares = dict.fromkeys(weights, 0), dict.fromkeys(weights, 0)
    losses = []
    for step in range(1, STEPS + 1):
        inputs, labels = map(np.concatenate, zip(*(make_scene() for _ in range(SCENES_A_STEP)), strict=True))
        loss, found = gradients(inputs, labels, weights)
        rate = LEARNING_RATE * min(step / 200, 1 - step / STEPS)
        for name, gradient in found.items():
            means[name] = 0.9 * means[name] + 0.1 * gradient
            squares[name] = 0.99 * squares[name] + 0.01 * gradient**2
            weights[name] -= rate * means[name] / (np.sqrt(squares[name]) + 1e-8)
        losses.append(loss)
        if step % 250 == 0:
            print(f"step {step}: loss {np.mean(losses[-250:]):.4f}", flush=True)
    return weights


def make_grains():
    """Spectra of white noise with a mean of one: the flicker that any noise has from frame to frame."""
    power = mel_power(rng.normal(size=50 * SCENE * HOP + WINDOW - HOP).astype(np.float32), WINDOW, HOP)
    return (power / power.mean(axis=0)).reshape(-1, SCENE, N_BANDS)


GRAINS = make_grains()


def main(folder):
    utterances = [(power, spoken(power)) for power in load(folder, "speech")]
    music, effects = load(folder, "music"), load(folder, "effects")
    music = 25 * music + [tune(effects) for _ in range(1500)]
    crowds = [crowd(utterances) for _ in range(200)]
    weights = fit(lambda: scene(utterances, music, effects, crowds))
    np.savez_compressed(WEIGHTS, **{name: array.astype(np.float16) for name, array in weights.items()})


if __name__ == "__main__":
    main(Path(sys.argv[1]))
