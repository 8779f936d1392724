"""Accuracy and speed, each from one command: `python -m benchmarks.NAME`."""

import os
import subprocess
import sys
import tempfile
import time
from itertools import chain
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parent.parent
DATA = Path(os.environ.get("CASTLINK_DATA", ROOT.parent / "shared" / "data"))
MODELS = ROOT / ".models"

# Constants are chosen on the development episodes; the others are only reported.
DEVELOPMENT_EPISODES = ("bbt-s01e01", "bbt-s01e03", "buffy-s05e01", "buffy-s05e04")
HELD_OUT_EPISODES = ("bbt-s01e02", "bbt-s01e04", "buffy-s05e03", "buffy-s05e05")
HALVES = {"development": DEVELOPMENT_EPISODES, "held out": HELD_OUT_EPISODES}


class Usage(NamedTuple):
    seconds: float
    cpu: float
    megabytes: float

    def __str__(self):
        return f"{self.seconds:6.1f} s, {self.cpu:6.1f} s of CPU, {self.megabytes:5.0f} MB"


def run_measured(command, stdout=subprocess.DEVNULL):
    """Run a command that must succeed. Needs a Unix. Its memory counts as no less than this process's."""
    with tempfile.TemporaryFile() as errors:
        start = time.perf_counter()
        process = subprocess.Popen(list(map(str, command)), stdout=stdout, stderr=errors)
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        if status:
            errors.seek(0)
            sys.exit(f"{command} failed:\n{errors.read().decode(errors='replace')[-2000:]}")
    return Usage(seconds, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3))


def print_table(header, rows):
    """As Markdown, row by row as they come."""
    for row in chain([header, ["---"] * len(header)], rows):
        print("|", " | ".join(map(str, row)), "|", flush=True)
    print()
