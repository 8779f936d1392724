"""Subtitles put out of step and brought back, against ffsubsync (with its splits on) if it is on the PATH.

The clips are real. The programmes are simulated: an episode's real cue times, filled with read speech.
With --picture, the episodes' real tracks stand in for sound. With --speed, whole processes are timed.
"""

import logging
import shutil
import subprocess
import sys
import tempfile
import time
import wave
from dataclasses import replace
from pathlib import Path

import numpy as np
import pysubs2
from scipy.signal import lfilter

from benchmarks import DATA, DEVELOPMENT_EPISODES, HELD_OUT_EPISODES
from castlink.audio import find_speech, synchronise
from castlink.audio.decode import SAMPLE_RATE, read_samples
from castlink.audio.fit import speaking_time
from castlink.dialogue import Cue
from castlink.pipeline.tracks_file import read_tracks
from castlink.text.subtitles import read_subtitles

PAL = 25 / (24000 / 1001)
TOLERANCE = 0.3
# Each gives a cue's wrong times, from a time and the share of all cues that come before that cue.
FAULTS = {
    "in sync": lambda time, _: time,
    "4 s late": lambda time, _: time + 4,
    "stretched": lambda time, _: time * PAL,
    "30 s gap": lambda time, share: time + 30 * (share >= 0.5),
    "all three": lambda time, share: (time + 30 * (share >= 0.5)) * PAL + 4,
}
SYNCHRONISE = """
import sys
from castlink.audio import find_speech, synchronise
from castlink.text.subtitles import read_subtitles
synchronise(read_subtitles(sys.argv[2]), find_speech(sys.argv[1]))
"""


def retimed(cues, change):
    shares = np.arange(len(cues)) / len(cues)
    return [replace(c, start=change(c.start, s), end=change(c.end, s)) for c, s in zip(cues, shares, strict=True)]


def samples_of(path):
    return np.concatenate(list(read_samples(path)))


def write_sound(path, samples):
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, SAMPLE_RATE, 0, "NONE", ""))
        file.writeframes((samples / np.abs(samples).max() * 30_000).astype("<i2").tobytes())
    return path


def clip(name):
    """Its sound, and subtitles that are in sync with it."""
    folder = DATA / "clips" / name
    video = next(folder.glob("video.*"))
    if name == "friends-phone":
        return video, read_subtitles(folder / "subtitles.srt")
    # These were timed for 23.976 frames a second and the video has 25. The offset is read off the speech's onsets.
    return video, retimed(read_subtitles(folder / "subtitles.vtt"), lambda time, _: time / PAL + 0.25)


def loop(name, times, path):
    video, cues = clip(name)
    samples = samples_of(video)
    period = len(samples) / SAMPLE_RATE
    looped = [replace(c, start=c.start + n * period, end=c.end + n * period) for n in range(times) for c in cues]
    return write_sound(path, np.tile(samples, times)), looped


def music(seconds, rng):
    """Chords of plucked notes, at unit power."""
    clock = np.arange(int(rng.uniform(0.25, 0.6) * SAMPLE_RATE)) / SAMPLE_RATE
    pitches = 110 * 2 ** (np.arange(30) / 12)
    notes = sum(np.sin(2 * np.pi * k * pitches[:, None] * clock) / k for k in range(1, 8)) * np.exp(-4 * clock)
    tune = notes[rng.integers(30, size=(int(seconds / clock[-1]) + 1, 3))].sum(axis=1).ravel()
    return tune / tune.std()


def programme(episode, talk, path):
    """Speech begins 0.1 ± 0.15 s into each cue. One cue in twenty is silent, and some speech has no cue."""
    rng = np.random.default_rng(0)
    cues = read_subtitles(DATA / "episodes" / episode / "subtitles.srt")
    duration = cues[-1].end + 20
    mix = lfilter([0.03], [1, -0.95], rng.normal(size=int(duration * SAMPLE_RATE))).astype(np.float32)  # -20 dB

    def add(start, sound, decibels):
        place = mix[max(int(start * SAMPLE_RATE), 0) :][: len(sound)]
        place += sound[: len(place)] * 10 ** (decibels / 20)

    def words(seconds):
        return talk[rng.integers(len(talk) - 30 * SAMPLE_RATE) :][: int(seconds * SAMPLE_RATE)]

    for cue in cues:
        if rng.random() > 0.05:
            seconds = min(cue.end - cue.start, speaking_time(cue) * rng.uniform(0.7, 1.4))
            add(cue.start + rng.normal(0.1, 0.15), words(seconds), rng.uniform(-8, 4))
        if rng.random() < 0.25:  # an audience
            seconds = rng.uniform(1, 3)
            crowd = sum(words(seconds) for _ in range(16)) / 4
            add(cue.end - 0.5, crowd * np.hanning(len(crowd)), rng.uniform(-6, 2))
    for start in rng.uniform(0, duration, len(cues) // 10):
        add(start, words(rng.uniform(0.5, 2)), rng.uniform(-10, 0))
    for start in rng.uniform(0, duration, int(duration / 60)):
        add(start, music(rng.uniform(10, 40), rng), rng.uniform(-15, 0))
    return write_sound(path, mix), cues


def unbroken_talk():
    """All of the read speech without its pauses, at unit power."""
    parts = []
    for path in sorted((DATA / "voices").glob("*/*.opus")):
        samples = samples_of(path)
        frames = samples[: len(samples) // 1600 * 1600].reshape(-1, 1600)
        parts.append(frames[frames.std(axis=1) > 0.1 * samples.std()].ravel() / samples.std())
    return np.concatenate(parts)


def save(cues, path):
    file = pysubs2.SSAFile()
    file.events = [pysubs2.SSAEvent(round(1000 * c.start), round(1000 * c.end), text=c.text) for c in cues]
    file.save(path)
    return path


def ffsubsync(reference, cues, folder, *options):
    command = ["ffsubsync", reference, "-i", save(cues, folder / "in.srt"), "-o", folder / "out.srt", *options]
    subprocess.run(command, capture_output=True, check=True)
    return [Cue(event.start / 1000, event.end / 1000, event.text) for event in pysubs2.load(folder / "out.srt")]


def share_in_place(found, cues):
    """Cues may have been dropped or sorted anew, so each is looked for by its text."""
    starts = {}
    for cue in found:
        starts.setdefault("".join(filter(str.isalpha, cue.text.replace(r"\N", ""))), []).append(cue.start)
    return np.mean(
        [any(abs(s - c.start) <= TOLERANCE for s in starts.get("".join(filter(str.isalpha, c.text)), ())) for c in cues]
    )


def compare(name, sound, cues, folder):
    speech = find_speech(sound)
    wrong = [retimed(cues, fault) for fault in FAULTS.values()]
    rows = {"castlink": [synchronise(version, speech) for version in wrong]}
    if shutil.which("ffsubsync"):
        sound = Path(shutil.copy(sound, folder / f"peer{sound.suffix}"))
        ffsubsync(sound, cues, folder, "--serialize-speech")
        rows["ffsubsync"] = [ffsubsync(folder / "peer.npz", version, folder, "--split-penalty") for version in wrong]
    for tool, results in rows.items():
        print(f"{name:24}{tool:10}" + "".join(f"{share_in_place(found, cues):11.1%}" for found in results), flush=True)


def by_picture(episode):
    footage = read_tracks(DATA / "episodes" / episode / "tracks.jsonl.gz")
    cues = read_subtitles(DATA / "episodes" / episode / "subtitles.srt")
    shares = (share_in_place(synchronise(retimed(cues, fault), footage), cues) for fault in FAULTS.values())
    print(f"{episode:34}" + "".join(f"{share:11.1%}" for share in shares), flush=True)


def compare_speed(folder):
    """Whole processes, imports included, on five minutes of AAC."""
    video, (_, cues) = folder / "five.mp4", loop("friends-phone", 10, folder / "sound.wav")
    subprocess.run(["ffmpeg", "-v", "error", "-stream_loop", "9", "-i", clip("friends-phone")[0], "-c", "copy", video])
    subtitles = save(cues, folder / "five.srt")
    commands = {
        "castlink": [sys.executable, "-c", SYNCHRONISE, video, subtitles],
        "ffsubsync": ["ffsubsync", video, "-i", subtitles, "-o", folder / "out.srt"],
    }
    for tool, command in commands.items():
        seconds = []
        for _ in range(3):
            start = time.perf_counter()
            subprocess.run(command, capture_output=True, check=True)
            seconds.append(time.perf_counter() - start)
        print(f"{tool}: {min(seconds):.2f} s for five minutes")


def main():
    logging.disable(logging.WARNING)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        if "--speed" in sys.argv:
            compare_speed(folder)
            return
        print(f"{f'Cues within {TOLERANCE} s':34}" + "".join(f"{fault:>11}" for fault in FAULTS))
        if "--picture" in sys.argv:
            for episode in (*DEVELOPMENT_EPISODES, *HELD_OUT_EPISODES):
                by_picture(episode)
            return
        for name, times in (("friends-phone", 10), ("angel-one", 5)):
            compare(name, *clip(name), folder)
            compare(f"{name} × {times}", *loop(name, times, folder / "sound.wav"), folder)
        talk = unbroken_talk()
        for episode in (*DEVELOPMENT_EPISODES[::2], *HELD_OUT_EPISODES[::2]):
            compare(f"{episode}, simulated", *programme(episode, talk, folder / "sound.wav"), folder)


if __name__ == "__main__":
    main()
