"""The word aligner, as programs use it."""

from collections.abc import Iterable, Iterator
from functools import partial
from typing import Literal, NamedTuple, get_args

import numpy as np
from numpy.typing import ArrayLike
from threadpoolctl import threadpool_limits

from castlink.bitext import storage
from castlink.bitext.choices import Direction, ModelName
from castlink.bitext.corpus import Corpus, Floats, Sentence, split
from castlink.bitext.decoding import Decoding, decode, link_probabilities
from castlink.bitext.links import Gold, Links, check_gold, join
from castlink.bitext.model import Model
from castlink.bitext.workers import batches_of, in_order
from castlink.files import StrPath
from castlink.progress import progress_bar

Pairs = Corpus | Iterable[tuple[Sentence, Sentence]]
DEFAULT = Decoding()
MIN_LEXICON_LINKS = 0.5  # A pair of words that expects fewer links was probably never linked.


class Translation(NamedTuple):
    source: str
    target: str
    target_given_source: float
    source_given_target: float
    links: float  # expected in the training text


class Aligner:
    """Learns word alignments from sentence pairs alone. A sentence is a list of tokens, or tokens between spaces.

    >>> aligner = Aligner().fit([("a red door", "une porte rouge"), ("a door", "une porte"), ("red", "rouge")] * 9)
    >>> aligner.align("a red door", "une porte rouge")
    [(0, 0), (1, 2), (2, 1)]

    `iterations` (passes of the named model) and `online` (stepwise EM) are for the published models.
    """

    def __init__(
        self,
        model: ModelName = "agreement",
        *,
        iterations: int | None = None,
        online: bool = False,
        threads: int | None = None,
    ) -> None:
        if model not in get_args(ModelName):
            raise ValueError(f"model must be one of {', '.join(get_args(ModelName))}, not {model!r}")
        if model == "agreement" and (online or iterations is not None):
            raise ValueError(
                "the default model has its own schedule; name another model to set iterations or online EM"
            )
        for name, value in (("iterations", iterations), ("threads", threads)):
            if value is not None and value < 1:
                raise ValueError(f"{name} must be at least 1, not {value}")
        self.model, self.iterations, self.online, self.threads = model, iterations, online, threads
        self._trained: Model | None = None

    def fit(self, pairs: Pairs, gold: Gold | None = None) -> "Aligner":
        """With `gold` links for the first pairs, a supervised model is trained on top. Pairs with none are skipped."""
        corpus = _as_corpus(pairs)
        if gold is not None:
            check_gold(gold, corpus, "the gold links")
        if not corpus.n_cells:
            raise ValueError("there is no pair with words on both sides to learn from")
        if self.model == "agreement":
            from castlink.bitext.agreement import training as agreement

            self._trained = agreement.train(corpus, self.threads)
        else:
            from castlink.bitext.classic import training as classic

            self._trained = classic.train(corpus, self.model, self.iterations, self.online, self.threads)
        if gold is not None:
            from castlink.bitext.supervised.model import SupervisedModel

            with threadpool_limits(1):  # Its matrices are small, and sums must not depend on the cores.
                self._trained = SupervisedModel.train(self._trained, corpus, gold)
        return self

    def align(self, source: Sentence, target: Sentence, decoding: Decoding = DEFAULT) -> list[tuple[int, int]]:
        """One pair's links, as (source position, target position) from 0."""
        pair = Corpus.from_pairs([(source, target)])
        return next(iter(decode(self._model.inference(pair), decoding, pair)))

    def align_all(self, pairs: Pairs, decoding: Decoding = DEFAULT) -> Links:
        return join(list(self.align_in_parts(pairs, decoding)))

    def align_in_parts(self, pairs: Pairs, decoding: Decoding = DEFAULT) -> Iterator[Links]:
        """The links of one stretch of pairs after another, for text whose links should not all be held at once."""
        corpus = _as_corpus(pairs)
        work, batches = partial(decode, self._model.inference(corpus), decoding), batches_of(corpus)
        with progress_bar("Aligning", len(batches)) as bar:
            for links in in_order(work, batches, self.threads):
                yield links
                bar.update()

    def posteriors(self, source: Sentence, target: Sentence, direction: Direction = "both") -> Floats:
        """The probability of each link of one pair, as a (source length, target length) matrix."""
        pair = Corpus.from_pairs([(source, target)])
        inference = self._model.inference(pair)
        cells = link_probabilities(inference, pair, inference.beliefs(pair), direction)
        return cells.clip(0, 1).reshape(len(split(source)), len(split(target)))

    def project(
        self,
        source: Sentence,
        target: Sentence,
        features: ArrayLike,
        bounds: ArrayLike,
        equal: ArrayLike = False,
        direction: Literal["forward", "reverse"] = "forward",
    ) -> Floats:
        """One direction's HMM posteriors q, moved as little as makes `(features[k] * q).sum() <= bounds[k]` for all k.

        `features` is (n_constraints, source length, target length). Where `equal` is true, the two must be equal.
        """
        from castlink.bitext.classic.constraints import constrained

        shape = np.size(bounds), len(split(source)), len(split(target))
        if np.shape(features) != shape:
            raise ValueError(f"features must have the shape {shape}, not {np.shape(features)}")
        pair = Corpus.from_pairs([(source, target)])
        chain = self._model.inference(pair).chains(pair)[("forward", "reverse").index(direction)]
        flat = np.asarray(features, np.float32).reshape(shape[0], pair.n_cells)
        return constrained(chain, flat, bounds, equal).infer()[0].reshape(shape[1:])

    def lexicon(self, min_probability: float = 0.05) -> Iterator[Translation]:
        """The word pairs that reach `min_probability` either way, by source word and then likeliest first."""
        counts, (source, target) = self._model.link_counts().tocoo(), self._model.words
        tiny = np.finfo(np.float32).tiny
        forward = counts.data / (np.bincount(counts.row, counts.data)[counts.row] + tiny)
        reverse = counts.data / (np.bincount(counts.col, counts.data)[counts.col] + tiny)
        kept = np.flatnonzero((np.maximum(forward, reverse) >= min_probability) & (counts.data >= MIN_LEXICON_LINKS))
        for n in kept[np.lexsort((counts.col[kept], -counts.data[kept], counts.row[kept]))]:
            figures = float(forward[n]), float(reverse[n]), float(counts.data[n])
            yield Translation(source[counts.row[n]], target[counts.col[n]], *figures)

    def save(self, folder: StrPath) -> None:
        storage.save(folder, self.model, self._model)

    @classmethod
    def load(cls, folder: StrPath, *, threads: int | None = None) -> "Aligner":
        name, model = storage.load(folder)
        aligner = cls(name, threads=threads)
        aligner._trained = model
        return aligner

    @property
    def _model(self) -> Model:
        if self._trained is None:
            raise ValueError("the aligner has no model yet; call fit, or use Aligner.load")
        return self._trained


def _as_corpus(pairs: Pairs) -> Corpus:
    return pairs if isinstance(pairs, Corpus) else Corpus.from_pairs(pairs)
