"""Accuracy and speed, each from one command: `python -m benchmarks.NAME`."""

import os
from itertools import chain
from pathlib import Path

ROOT = Path(__file__).parent.parent
DATA = Path(os.environ.get("CASTLINK_DATA", ROOT.parent / "shared" / "data"))
MODELS = ROOT / ".models"

# Constants are chosen on the development episodes; the others are only reported.
DEVELOPMENT_EPISODES = ("bbt-s01e01", "bbt-s01e03", "buffy-s05e01", "buffy-s05e04")
HELD_OUT_EPISODES = ("bbt-s01e02", "bbt-s01e04", "buffy-s05e03", "buffy-s05e05")
HALVES = {"development": DEVELOPMENT_EPISODES, "held out": HELD_OUT_EPISODES}


def print_table(header, rows):
    """As Markdown, row by row as they come."""
    for row in chain([header, ["---"] * len(header)], rows):
        print("|", " | ".join(map(str, row)), "|", flush=True)
    print()
