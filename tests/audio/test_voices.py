from itertools import pairwise

import numpy as np
import pytest

from castlink.audio import cluster_voices, embed_voices, find_voice_model
from castlink.audio.decode import SAMPLE_RATE
from castlink.errors import InputError
from castlink.models import Models
from castlink.span import Span


@pytest.fixture
def voice_models(models):
    if not find_voice_model(models):
        pytest.skip("the voice model is absent")
    return models


def simulated(speakers, durations):
    """Unit rows around a common direction, noisier for shorter spans."""
    rng = np.random.default_rng(0)
    voices = rng.normal(size=256) + rng.normal(size=(max(speakers) + 1, 256))
    rows = voices[speakers] + rng.normal(size=(len(speakers), 256)) * np.sqrt(0.1 + 1 / np.array(durations))[:, None]
    return rows / np.linalg.norm(rows, axis=1, keepdims=True)


@pytest.mark.parametrize("count", [1, 2, 7])
def test_finds_the_number_of_speakers_and_ranks_them_by_time(count):
    speakers = [speaker for speaker in range(count) for _ in range(3 * (count + 1 - speaker))]
    durations = np.resize([4.0, 2.0, 0.8], len(speakers))
    assert cluster_voices(simulated(speakers, durations), durations).tolist() == speakers


def test_silent_rows_and_short_strangers_are_not_placed():
    durations = [3, 3, 3, 0.8]
    embeddings = simulated([0, 0, 0, 1], durations)
    embeddings[1] = 0
    assert cluster_voices(embeddings, durations).tolist() == [0, -1, 0, -1]


@pytest.mark.parametrize(("durations", "expected"), [([], []), ([3], [0]), ([0.5], [-1])])
def test_few_rows(durations, expected):
    assert cluster_voices(np.ones((len(durations), 4)) / 2, durations).tolist() == expected


def test_rows_follow_their_spans_in_any_order(tmp_path, write_sound, babble, voice_models):
    sound = np.concatenate([babble(2, 100), babble(2, 230, 1), np.zeros(2 * SAMPLE_RATE), 0.2 * babble(2, 100)])
    spans = [Span(6, 8), Span(2, 4), Span(4.2, 5.8), Span(0, 2), Span(1, 1.1), Span(20, 22), Span(-3, -1)]
    rows = embed_voices(write_sound(tmp_path / "a.wav", sound), spans, voice_models)
    assert np.linalg.norm(rows, axis=1) == pytest.approx([1, 1, 0, 1, 0, 0, 0], abs=1e-5)
    assert rows[0] @ rows[3] > 0.95 > rows[1] @ rows[3]


def test_tells_real_readers_apart(tmp_path, write_sound, utterance, voice_models):
    readers = ["367", "533", "1688"] * 2
    sounds = [utterance(reader, index)[: 8 * SAMPLE_RATE] for index, reader in enumerate(readers)]
    spans = [Span(*ends) for ends in pairwise(np.cumsum([0, *map(len, sounds)]) / SAMPLE_RATE)]
    rows = embed_voices(write_sound(tmp_path / "a.wav", np.concatenate(sounds)), spans, voice_models)
    labels = cluster_voices(rows, [span.duration for span in spans]).tolist()
    assert labels[:3] == labels[3:]
    assert sorted(labels[:3]) == [0, 1, 2]


def test_other_weights_are_refused_unread(tmp_path):
    (tmp_path / "pretrained.pt").write_bytes(b"not the encoder")
    with pytest.raises(InputError, match="damaged or another version"):
        embed_voices(tmp_path / "a.wav", [], Models(tmp_path, download=False))
