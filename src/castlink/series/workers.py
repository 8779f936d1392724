"""Running a step for many episodes: here, on this machine's processes, or on a Dask cluster."""

import logging
import os
import signal
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import BrokenExecutor, ThreadPoolExecutor, as_completed
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pkgutil import resolve_name
from queue import LifoQueue
from typing import Any

from castlink.errors import CastlinkError, MissingExtraError, explain
from castlink.pipeline.notes import quietly
from castlink.series.tasks import Task

log = logging.getLogger(__name__)

CONNECTION_WAIT = 5  # seconds
CRASH = "the process that worked on it died, perhaps for want of memory"
_ONE_AT_A_TIME = threading.Lock()  # A job collects all the warnings of its process, so jobs cannot share one.


@dataclass(frozen=True, slots=True)
class Failure:
    cause: str


# Takes the name of a function in `steps`, and gives each task's value or its Failure, as they come.
Runner = Callable[[str, Sequence[Task]], Iterator[tuple[Task, Any]]]


def attempt(step: str, task: Task) -> Any:
    """Whatever goes wrong with one episode must not stop the others."""
    try:
        with _ONE_AT_A_TIME, quietly():
            return resolve_name(f"castlink.series.steps:{step}")(task)
    except (CastlinkError, OSError) as error:
        return Failure(explain(error))
    except Exception as error:
        return Failure(f"castlink met a fault of its own ({error!r}); name this episode alone to see where")


def run_here(step: str, tasks: Sequence[Task]) -> Iterator[tuple[Task, Any]]:
    return ((task, attempt(step, task)) for task in tasks)


@contextmanager
def local_processes(count: int) -> Iterator[Runner]:
    """Each process has a pool of its own, since one that dies breaks its whole pool. They start when first needed."""
    from loky import ProcessPoolExecutor

    settings = {"TQDM_DISABLE": "1", "OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
    idle: LifoQueue[ProcessPoolExecutor] = LifoQueue()

    def add_process(stack: ExitStack) -> None:
        pool = ProcessPoolExecutor(1, initializer=_follow_parent, initargs=(os.getpid(),), env=settings)
        stack.push(lambda error, *_: pool.shutdown(kill_workers=error is not None))
        idle.put(pool)

    def send(step: str, task: Task) -> tuple[Task, Any]:
        pool = idle.get()
        try:
            value = pool.submit(attempt, step, task).result()
        except BrokenExecutor:
            add_process(stack)
            return task, Failure(CRASH)
        except BaseException:
            idle.put(pool)
            raise
        idle.put(pool)
        return task, value

    def run(step: str, tasks: Sequence[Task]) -> Iterator[tuple[Task, Any]]:
        return (future.result() for future in as_completed([senders.submit(send, step, task) for task in tasks]))

    with ExitStack() as stack:
        for _ in range(count):
            add_process(stack)
        senders = ThreadPoolExecutor(count)
        stack.callback(senders.shutdown, wait=False, cancel_futures=True)
        yield run


def _follow_parent(parent: int) -> None:
    """End when the command is killed, so that no folder stays held. Ctrl+C is the command's to answer."""

    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(0.2)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    if os.name == "posix":
        threading.Thread(target=watch, daemon=True).start()


@contextmanager
def cluster(address: str) -> Iterator[Runner]:
    """Dask itself gives the task of a worker that dies to another."""
    try:
        import distributed
    except ImportError as error:
        raise MissingExtraError("Running on a cluster", "dask") from error
    try:
        client = distributed.Client(address, timeout=CONNECTION_WAIT, set_as_default=False)
    except (OSError, ValueError) as error:
        raise CastlinkError(f'no Dask scheduler answers at {address}; start one with "dask scheduler"') from error

    def run(step: str, tasks: Sequence[Task]) -> Iterator[tuple[Task, Any]]:
        if tasks and not client.nthreads():
            log.warning('The scheduler has no worker yet. Start some with "dask worker %s".', address)
        sent = {client.submit(attempt, step, task, pure=False): task for task in tasks}
        for future in distributed.as_completed(sent, loop=client.loop):
            try:
                yield sent[future], future.result()
            except distributed.KilledWorker:
                yield sent[future], Failure(CRASH)
            except Exception as error:
                cause = f"the cluster failed ({error!r}); check that it runs, with this castlink on each worker"
                raise CastlinkError(f"{cause}, and run the same command again") from error
            future.release()

    with client:
        yield run
