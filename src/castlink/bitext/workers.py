"""Batches on all cores, with results that do not depend on how many there are."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

import numba

from castlink.bitext.corpus import Corpus
from castlink.hardware import cores
from castlink.threads import in_threads

Job = TypeVar("Job")
Outcome = TypeVar("Outcome")

# Kernels release the interpreter's lock, so plain threads serve; `parallel=True` would triple the time to compile.
_OPTIONS = {"cache": True, "nogil": True, "error_model": "numpy", "fastmath": {"contract"}, "no_cfunc_wrapper": True}
allocating_kernel = numba.njit(**_OPTIONS)  # type: ignore[call-overload]
# A kernel that makes no array needs no reference counts, which are slow to compile and slow down every inner call.
kernel = numba.njit(**_OPTIONS, _nrt=False)  # type: ignore[call-overload]


# Large batches share the cost of reading the lexicon; small ones keep all cores busy on a small corpus.
MIN_BATCH_CELLS = 60_000
MAX_BATCH_CELLS = 400_000
BATCHES_WANTED = 64


def batches_of(corpus: Corpus) -> list[Corpus]:
    return corpus.batches(min(max(corpus.n_cells // BATCHES_WANTED, MIN_BATCH_CELLS), MAX_BATCH_CELLS))


def in_order(work: Callable[[Job], Outcome], jobs: Sequence[Job], threads: int | None) -> Iterator[Outcome]:
    """`map` on threads. Outcomes come in the jobs' order, so that sums over them always round alike."""
    if threads == 1 or len(jobs) <= 1:
        return map(work, jobs)
    return in_threads(work, jobs, threads or cores())
