"""Telling voices apart, on read speech and on the clips' lines."""

import tempfile
import time
from collections import Counter
from pathlib import Path

import numpy as np
from sklearn.metrics import adjusted_rand_score, roc_curve

from benchmarks import DATA, MODELS
from benchmarks.audio_sync import clip, samples_of, write_sound
from castlink.audio import cluster_voices, embed_voices, find_speech, find_turns
from castlink.audio.decode import SAMPLE_RATE
from castlink.models import Models
from castlink.span import Span
from castlink.tables import read_table


def read_speech(folder):
    """All the utterances in one file, shuffled, with the span and the speaker of each."""
    paths = np.random.default_rng(0).permutation(sorted((DATA / "voices").glob("*/*.opus")))
    sounds = [samples_of(path) for path in paths]
    ends = np.cumsum([len(sound) for sound in sounds]) / SAMPLE_RATE
    spans = [Span(end - len(sound) / SAMPLE_RATE, end) for end, sound in zip(ends, sounds, strict=True)]
    return write_sound(folder / "voices.wav", np.concatenate(sounds)), spans, [path.parent.name for path in paths]


def clip_lines(name):
    """The cues that have one speaker."""
    video, cues = clip(name)
    rows = read_table(DATA / "clips" / name / "gold-speakers.csv", required=["start", "name"])
    counts, speakers = Counter(row["start"] for row in rows), {row["start"]: row["name"] for row in rows}
    alone = [(cue, speakers[start]) for cue, start in zip(cues, counts, strict=True) if counts[start] == 1]
    return video, [Span(cue.start, cue.end) for cue, _ in alone], [speaker for _, speaker in alone]


def report(name, path, spans, speakers):
    start = time.perf_counter()
    embeddings = embed_voices(path, spans, Models(MODELS))
    labels = cluster_voices(embeddings, [span.duration for span in spans])
    speed = spans[-1].end / (time.perf_counter() - start)

    heard, speakers = np.flatnonzero(embeddings.any(axis=1)), np.array(speakers)
    first, second = heard[np.array(np.triu_indices(len(heard), 1))]
    similarity, same = (embeddings[first] * embeddings[second]).sum(axis=1), speakers[first] == speakers[second]
    false_alarms, hits, _ = roc_curve(same, similarity)
    # Each row without a label counts as a cluster of its own.
    rand_index = adjusted_rand_score(speakers, np.where(labels < 0, -1 - np.arange(len(labels)), labels))
    print(
        f"{name:24}{len(spans):4} spans, {labels.max() + 1} voices for {len(set(speakers))}, "
        f"{np.sum(labels < 0)} unplaced, ARI {rand_index:.3f}, EER {np.maximum(false_alarms, 1 - hits).min():.1%}, "
        f"same {similarity[same].mean():.2f} ± {similarity[same].std():.2f}, "
        f"different {similarity[~same].mean():.2f} ± {similarity[~same].std():.2f}, {speed:.0f}× real time"
    )


def main():
    with tempfile.TemporaryDirectory() as scratch:
        path, spans, speakers = read_speech(Path(scratch))
        report("read speech, utterances", path, spans, speakers)
        turns = find_turns(find_speech(path))
        owners = [speakers[np.argmax([turn.overlap(span) for span in spans])] for turn in turns]
        report("read speech, turns", path, turns, owners)
    for name in ("friends-phone", "angel-one"):
        report(name, *clip_lines(name))


if __name__ == "__main__":
    main()
