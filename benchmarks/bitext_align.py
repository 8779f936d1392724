"""`castlink bitext align` beside eflomal and fast_align: error rate, time and memory.

    python -m benchmarks.bitext_align small
    python -m benchmarks.bitext_align hansards [--pairs N | --all] [--peers eflomal fast_align]

eflomal is scored by whichever direction or heuristic suits it best on the test pairs. fast_align is SYSTRAN's build.
"""

import argparse
import subprocess
import sys
import tempfile
import timeit
from pathlib import Path

import numpy as np

from benchmarks import Usage
from benchmarks.bitext_data import XLWA_LANGUAGES, Task, hansards, romanian, xlwa
from benchmarks.bitext_peers import CASTLINK, FOUR_LETTERS, eflomal, fast_align, run_into
from castlink.bitext import Aligner, read_links

LOAD = """
import sys, time
start = time.perf_counter()
from castlink.bitext import Aligner
imported = time.perf_counter()
aligner = Aligner.load(sys.argv[1])
loaded = time.perf_counter()
aligner.align("one", "un")
aligned = time.perf_counter()
print(f"import {imported - start:.2f} s, load {loaded - imported:.2f} s, first pair {aligned - loaded:.2f} s")
"""


def run_castlink(task: Task, scratch: Path, *options: object) -> tuple[float, Usage]:
    cost = run_into(scratch / "links", [*CASTLINK, "align", task.text, *options])
    return task.score(read_links(scratch / "links")).aer, cost


def run_eflomal(task: Task, scratch: Path, *options: str) -> tuple[float, Usage]:
    candidates, cost = eflomal(task.text, scratch, *options)
    return min(task.score(links).aer for links in candidates.values()), cost


def run_fast_align(task: Task, scratch: Path) -> tuple[float, Usage]:
    links, cost = fast_align(task.text, scratch)
    return task.score(links).aer, cost


PEERS = {"eflomal": run_eflomal, "fast_align": run_fast_align}


def small(scratch: Path) -> None:
    print("corpus  castlink AER, wall   eflomal on four letters")
    rows = []
    for name, task in [*((language, xlwa(language, scratch)) for language in XLWA_LANGUAGES), ("ro", romanian())]:
        ours, cost = run_castlink(task, scratch)
        theirs, peer = run_eflomal(task, scratch, *FOUR_LETTERS)
        print(f"{name:6}  {ours:12.1%} {cost.seconds:4.1f} s  {theirs:6.1%} {peer.seconds:4.1f} s", flush=True)
        rows.append((ours, theirs))
    ours, theirs = np.mean(rows[: len(XLWA_LANGUAGES)], axis=0)
    print(f"XL-WA mean: {ours:.2%} against {theirs:.2%}, {1 - ours / theirs:.1%} lower")


def large(n_pairs: int | None, peers: list[str], scratch: Path) -> None:
    task = hansards(n_pairs, scratch)
    aer, ours = run_castlink(task, scratch, "--save", scratch / "model")
    print(f"castlink    AER {aer:.2%}  {ours}", flush=True)
    subprocess.run([sys.executable, "-c", LOAD, scratch / "model"], check=True)
    aligner = Aligner.load(scratch / "model")
    with task.gold.with_suffix(".txt").open(encoding="utf-8") as lines:
        pairs = [line.split("|||") for line in lines]
    seconds = min(timeit.repeat(lambda: [aligner.align(*pair) for pair in pairs], number=1, repeat=3))
    print(f"one pair at a time: {1000 * seconds / len(pairs):.2f} ms", flush=True)
    for name in peers:
        aer, cost = PEERS[name](task, scratch)
        print(f"{name:10}  AER {aer:.2%}  {cost}  {cost.seconds / ours.seconds:.1f} times the wall time", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("corpus", choices=["small", "hansards"])
    parser.add_argument("--pairs", type=int, default=100_000)
    parser.add_argument("--all", dest="pairs", action="store_const", const=None)
    parser.add_argument("--peers", nargs="*", choices=PEERS, default=[])
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        run_castlink(romanian(), scratch)  # so that the kernels are compiled
        if arguments.corpus == "small":
            small(scratch)
        else:
            large(arguments.pairs, arguments.peers, scratch)


if __name__ == "__main__":
    main()
