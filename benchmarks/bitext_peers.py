"""Running and timing aligners. The peers come with `pip install ".[bench-bitext]"`, which needs a C compiler."""

import sys
from pathlib import Path
from typing import get_args

from benchmarks import Usage, run_measured
from castlink.bitext import Links, read_links, symmetrise
from castlink.bitext.choices import Heuristic

CASTLINK = sys.executable, "-m", "castlink", "bitext"
FOUR_LETTERS = "--source-prefix", "4", "--target-prefix", "4"
FAST_ALIGN = """
import sys, systran_align
text, *tables = sys.argv[1:]
systran_align.generate_alignment_probabilities(
    text, *tables, favor_diagonal=True, optimize_tension=True, variational_bayes=True
)
aligner = systran_align.Aligner(*tables)
for line in open(text, encoding="utf-8"):
    links = aligner.align(*(side.split() for side in line.split("|||")))["alignments"]
    print(*(f"{i}-{j}" for i, j in links))
"""


def run_into(output: Path, command: list) -> Usage:
    with output.open("wb") as file:
        return run_measured(command, file)


def eflomal(text: Path, scratch: Path, *options: str) -> tuple[dict[str, Links], Usage]:
    """Its links in each direction, and by each heuristic."""
    files = scratch / "forward", scratch / "reverse"
    command = ["eflomal-align", "--overwrite", "-i", text, "-f", files[0], "-r", files[1], *options]
    cost = run_measured(command)
    directions = {file.name: read_links(file) for file in files}
    return directions | {name: symmetrise(*directions.values(), name) for name in get_args(Heuristic)}, cost


def fast_align(text: Path, scratch: Path) -> tuple[Links, Usage]:
    """SYSTRAN's build, with -d -o -v, merged by grow-diag-final-and."""
    command = [sys.executable, "-c", FAST_ALIGN, text, scratch / "forward", scratch / "reverse"]
    cost = run_into(scratch / "links", command)
    return read_links(scratch / "links"), cost
