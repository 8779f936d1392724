"""Sentence embeddings that are alike across languages (Reimers and Gurevych 2020), run in NumPy."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from castlink.errors import CastlinkError, MissingExtraError
from castlink.models import ModelFolder, Models

Vectors = NDArray[np.float32]

MODEL = ModelFolder(
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    {
        "tokenizer.json": "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8",
        "model.safetensors": "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
    },
)
LAYERS, HEADS, WIDTH = 12, 12, 384  # of the pinned weights
LONGEST = 128  # tokens
BATCH_TOKENS = 1024
_WORD_TABLE = "embeddings.word_embeddings.weight"


class MissingModelError(CastlinkError):
    """Neither the models folder nor the hub has the model."""


def embed(texts: Sequence[str], models: Models) -> Vectors:
    """A unit vector for each text."""
    try:
        from safetensors import safe_open
        from tokenizers import Tokenizer, Truncation
    except ImportError as error:
        raise MissingExtraError("Aligning subtitles in another language than the script's", "multilingual") from error
    from castlink.progress import progress_bar

    if (folder := models.directory(MODEL)) is None:
        raise MissingModelError(
            f"Aligning them needs the model {MODEL.repository}, which could not be downloaded. "
            f'Put its files in the models folder, under "{MODEL.name}".'
        )
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json")).compile()
    tokens = [tuple(tokenizer.encode(text, padding=None, truncation=Truncation(LONGEST)).ids) for text in texts]
    del tokenizer  # It holds a few hundred megabytes.

    with safe_open(folder / "model.safetensors", "numpy") as file:
        weights = {name: file.get_tensor(name) for name in file.keys() if name != _WORD_TABLE}  # noqa: SIM118
        # The table is four fifths of the model, and a film uses one row in fifty.
        table = file.get_slice(_WORD_TABLE)
        rows = {token: table[token : token + 1][0] for token in set().union(*tokens)}

    by_length = defaultdict(list)  # Sentences of one length need no padding and no mask.
    for sentence in dict.fromkeys(tokens):
        by_length[len(sentence)].append(sentence)
    vectors: dict[tuple[int, ...], Vectors] = {}
    with progress_bar("Comparing languages", sum(map(len, set(tokens)))) as bar:
        for length, sentences in by_length.items():
            for first in range(0, len(sentences), size := BATCH_TOKENS // length):
                batch = sentences[first : first + size]
                words = np.array([[rows[token] for token in sentence] for sentence in batch])
                vectors.update(zip(batch, _Bert(weights).encode(words), strict=True))
                bar.update(len(batch) * length)
    return np.array([vectors[sentence] for sentence in tokens])


class _Bert:
    """The encoder of Devlin et al. (2019), with the mean over tokens as its output."""

    def __init__(self, weights: dict[str, Vectors]) -> None:
        self.weights = weights

    def encode(self, words: Vectors) -> Vectors:
        """(n_sentences, n_tokens, WIDTH) word vectors to (n_sentences, WIDTH) unit vectors."""
        count, length, _ = words.shape
        places = self.weights["embeddings.position_embeddings.weight"][:length]
        states = words + places + self.weights["embeddings.token_type_embeddings.weight"][0]
        states = self._normalise(states.reshape(-1, WIDTH), "embeddings")
        for number in range(LAYERS):
            layer = f"encoder.layer.{number}"
            attended = self._dense(self._attend(states, layer, length), f"{layer}.attention.output.dense")
            states = self._normalise(states + attended, f"{layer}.attention.output")
            hidden = _gelu(self._dense(states, f"{layer}.intermediate.dense"))
            states = self._normalise(states + self._dense(hidden, f"{layer}.output.dense"), f"{layer}.output")
        mean = states.reshape(count, length, WIDTH).mean(axis=1)
        return mean / np.linalg.norm(mean, axis=1, keepdims=True)

    def _attend(self, states: Vectors, layer: str, length: int) -> Vectors:
        query, key, value = (
            self._dense(states, f"{layer}.attention.self.{part}")
            .reshape(-1, length, HEADS, WIDTH // HEADS)
            .swapaxes(1, 2)
            for part in ("query", "key", "value")
        )
        scores = query @ key.swapaxes(2, 3) / (WIDTH // HEADS) ** 0.5
        shares = np.exp(scores - scores.max(axis=3, keepdims=True))
        return (shares / shares.sum(axis=3, keepdims=True) @ value).swapaxes(1, 2).reshape(-1, WIDTH)

    def _dense(self, states: Vectors, name: str) -> Vectors:
        return states @ self.weights[f"{name}.weight"].T + self.weights[f"{name}.bias"]

    def _normalise(self, states: Vectors, name: str) -> Vectors:
        centred = states - states.mean(axis=1, keepdims=True)
        scaled = centred / np.sqrt(np.square(centred).mean(axis=1, keepdims=True) + 1e-12)
        return scaled * self.weights[f"{name}.LayerNorm.weight"] + self.weights[f"{name}.LayerNorm.bias"]


def _gelu(values: Vectors) -> Vectors:
    """The tanh form of Hendrycks and Gimpel (2016)."""
    return 0.5 * values * (1 + np.tanh(values * (0.7978846 + 0.0356774 * values * values)))
