"""What every alignment model offers, whatever it is inside."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, NamedTuple, Protocol

import numpy as np

from castlink.bitext.chain import Chain
from castlink.bitext.corpus import Corpus, Floats, Integers
from castlink.bitext.links import Links
from castlink.bitext.table import Table

if TYPE_CHECKING:
    from scipy.sparse import csr_array

Arrays = dict[str, np.ndarray]
Words = tuple[list[str], list[str]]
Both = tuple[Floats, Floats]  # forward and reverse, over cells


class Beliefs(NamedTuple):
    """Over cells."""

    posteriors: Both  # each direction's probability of each link
    association: Floats  # how strongly the two words go together, wherever they stand; weak pairs have 1 or less


class Inference(Protocol):
    """A model at work on the batches of one corpus, whose words it has looked up."""

    def beliefs(self, batch: Corpus) -> Beliefs: ...

    def viterbi(self, batch: Corpus) -> Both:
        """Each direction's likeliest alignment, as ones and zeros."""

    def combine(self, batch: Corpus, beliefs: Beliefs) -> Floats:
        """One probability for each link."""

    def chains(self, batch: Corpus) -> tuple[Chain, Chain]:
        """Each direction's HMM, before any constraint."""


class Matcher(ABC):
    """The inference of a model that chooses a pair's links jointly."""

    @abstractmethod
    def match(self, batch: Corpus) -> Links: ...


class Model(Protocol):
    @property
    def words(self) -> Words:
        """The sorted source and target words of the training text."""

    def inference(self, corpus: Corpus) -> Inference: ...

    def link_counts(self) -> "csr_array":
        """The expected number of links between each source word and each target word."""

    def arrays(self) -> Arrays:
        """All that must be saved beside the words."""


class Stored(Arrays):
    """A model's arrays as read from a file. The kernels check no bounds, so each is checked as it is taken."""

    def require(self, holds: bool | np.bool_) -> None:
        if not holds:
            raise ValueError("its arrays do not fit each other")

    def weights(self, name: str, shape: tuple[int, ...], dtype: type = np.float32) -> np.ndarray:
        array = self[name]
        self.require(array.shape == shape and array.dtype == dtype and array.flags.c_contiguous)
        self.require(np.isfinite(array).all())
        return array

    def numbers(self, name: str, shape: tuple[int, ...], dtype: type = np.float32) -> np.ndarray:
        array = self.weights(name, shape, dtype)
        self.require(array.min(initial=0) >= 0)
        return array

    def indices(self, name: str, shape: tuple[int, ...], limit: int) -> Integers:
        array = self.numbers(name, shape, np.int32)
        self.require(array.max(initial=0) < limit)
        return array

    def table(self, n_rows: int, n_columns: int) -> Table:
        starts = self.numbers("starts", (n_rows + 1,), np.int64)
        self.require(starts[0] == 0 and (np.diff(starts) >= 0).all())
        return Table(starts, self.indices("partners", (starts[-1],), n_columns), self.numbers("values", (starts[-1],)))
