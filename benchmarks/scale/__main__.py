"""python -m benchmarks.scale [MODULE...]"""

import os
import pkgutil
import sys
import tempfile
import time
from collections import defaultdict
from importlib import import_module
from pathlib import Path

from benchmarks import MODELS, Usage, print_table, run_measured

SMALL, USUAL, LARGE = 0.1, 1, 10


def measure(job):
    if not callable(job):
        return run_measured([sys.executable, "-m", "castlink", *job])
    wall, cpu = time.perf_counter(), time.process_time()
    job()
    return Usage(time.perf_counter() - wall, time.process_time() - cpu, 0)


def rows(module):
    usages = defaultdict(dict)
    for size in (SMALL, SMALL, USUAL, LARGE):  # The first round pays for imports and compiling.
        with tempfile.TemporaryDirectory() as folder:
            for title, job in module.jobs(size, Path(folder)):
                usages[title][size] = usage = measure(job)
                print(f"{title} × {size}: {usage.seconds:.2f} s", file=sys.stderr, flush=True)
    for title, by_size in usages.items():
        usual, large = by_size[USUAL], by_size[LARGE]
        seconds = (f"{usage.seconds:.2f}" for usage in by_size.values())
        ratios = f"{large.seconds / usual.seconds:.1f}", f"{large.cpu / usual.cpu:.1f}"
        yield title, *seconds, *ratios


if __name__ == "__main__":
    os.environ.setdefault("CASTLINK_MODELS", str(MODELS))
    every = [found.name for found in pkgutil.iter_modules([str(Path(__file__).parent)]) if found.name != "__main__"]
    for name in sys.argv[1:] or every:
        header = [name, "A tenth, s", "Usual, s", "Ten times, s", "Ratio", "Ratio of CPU"]
        print_table(header, rows(import_module(f"benchmarks.scale.{name}")))
