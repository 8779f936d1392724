"""Batches on all cores, with results that do not depend on how many there are."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

import numba
from threadpoolctl import threadpool_limits

from castlink.bitext.corpus import Corpus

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
    threads = threads or numba.config.NUMBA_NUM_THREADS  # type: ignore[attr-defined]
    if threads == 1 or len(jobs) == 1:
        yield from map(work, jobs)
        return
    with threadpool_limits(1), ThreadPoolExecutor(threads) as pool:
        pending: deque[Future[Outcome]] = deque()
        for job in jobs:
            pending.append(pool.submit(work, job))
            if len(pending) > threads + 1:  # Outcomes are large, so few may wait.
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
