"""Using the cores for work whose libraries release the interpreter."""

from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

from threadpoolctl import threadpool_limits

from castlink.hardware import cores

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

MOST_THREADS = 4  # Each holds a whole picture, and more would only wait for the interpreter.


def in_threads(work: Callable[[Item], Outcome], items: Iterable[Item], count: int | None = None) -> Iterator[Outcome]:
    """Like `map`. Only a few items are taken ahead, so memory stays flat, and an error or Ctrl-C ends it soon."""
    count, waiting = count or min(cores(), MOST_THREADS), deque[Future[Outcome]]()
    with threadpool_limits(1), ThreadPoolExecutor(count) as pool:
        for item in items:
            waiting.append(pool.submit(work, item))
            if len(waiting) > 2 * count:
                yield waiting.popleft().result()
        yield from (future.result() for future in waiting)
