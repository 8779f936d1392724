import os
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack

import distributed
import psutil
import pytest

import castlink
from castlink.errors import CastlinkError
from castlink.series import workers

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@pytest.fixture
def client(tmp_path):
    """Of a real scheduler with two workers."""
    file = tmp_path / "scheduler.json"
    with ExitStack() as stack:
        for command in (["scheduler", "--port", "0"], *[["worker", "--nthreads", "1", "--no-nanny"]] * 2):
            arguments = [sys.executable, "-m", "dask", *command, *LOOPBACK, "--scheduler-file", file]
            stack.callback(stack.enter_context(subprocess.Popen(arguments, cwd=tmp_path)).kill)
        client = stack.enter_context(distributed.Client(scheduler_file=str(file), timeout=60, set_as_default=False))
        client.wait_for_workers(2, timeout=60)
        yield client


def test_a_cluster_that_loses_a_worker_gives_what_one_process_does(show, client, tmp_path):
    for number in (1, 2, 3):
        show(number)
    processes = client.run(os.getpid)
    with ThreadPoolExecutor(1) as thread:
        running = thread.submit(castlink.name_series, show.folder, show.out, scheduler=client.scheduler.address)
        while not (busy := [worker for worker, tasks in client.processing().items() if tasks]):
            assert not running.done(), running.result()
            time.sleep(0.01)
        os.kill(processes[busy[0]], 9)
        series = running.result(timeout=120)
    assert len(client.nthreads()) == 1
    assert not series.failures
    assert series == castlink.name_series(show.folder, tmp_path / "alone", workers=1)


def test_an_address_with_no_scheduler_is_refused(show, monkeypatch):
    show(1)
    monkeypatch.setattr(workers, "CONNECTION_WAIT", 0.2)
    with socket.socket() as closed, pytest.raises(CastlinkError, match="no Dask scheduler answers"):
        closed.bind(("127.0.0.1", 0))
        castlink.name_series(show.folder, show.out, scheduler=f"tcp://127.0.0.1:{closed.getsockname()[1]}")


def test_a_local_process_that_dies_fails_only_its_own_episode(show):
    show(1), show(2), show(3)
    with ThreadPoolExecutor(1) as thread:
        running = thread.submit(castlink.name_series, show.folder, show.out, workers=2)
        while not (pool := [child for child in psutil.Process().children() if "LokyProcess" in str(child.cmdline())]):
            assert not running.done(), running.result()
            time.sleep(0.01)
        pool[0].kill()
        assert list(running.result(timeout=120).failures.values()) == [workers.CRASH]
    assert not castlink.name_series(show.folder, show.out, workers=1).failures
