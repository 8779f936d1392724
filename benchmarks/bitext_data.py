"""The aligner's corpora, each as one text whose first lines have gold links."""

import lzma
from dataclasses import dataclass
from itertools import islice
from pathlib import Path

from benchmarks import DATA
from castlink.bitext import Links, read_gold
from castlink.evaluate.alignment import Score, score

BITEXT = DATA / "bitext"
XLWA_LANGUAGES = ("bg", "da", "es", "et", "pt", "sl")


@dataclass(frozen=True)
class Task:
    text: Path
    gold: Path

    def score(self, links: Links) -> Score:
        gold = read_gold(self.gold)
        return score(links.part(0, len(gold)), gold)


def hansards(n_pairs: int | None, scratch: Path, part: str = "test") -> Task:
    """The test or trial pairs, then the first `n_pairs` training pairs, or all of them."""
    folder, text = BITEXT / "hansards", scratch / "hansards.txt"
    with lzma.open(folder / "train.txt.xz") as train, text.open("wb") as file:
        file.write((folder / f"{part}.txt").read_bytes())
        file.writelines(islice(train, n_pairs))
    return Task(text, folder / f"{part}.gold")


def xlwa(language: str, scratch: Path, part: str = "test") -> Task:
    folder, text = BITEXT / "xlwa" / f"en-{language}", scratch / f"{language}.txt"
    names = dict.fromkeys([part, "test", "dev", "train"])
    text.write_bytes(b"".join((folder / f"{name}.txt").read_bytes() for name in names))
    return Task(text, folder / f"{part}.gold")


def romanian() -> Task:
    return Task(BITEXT / "ro-en" / "test.txt", BITEXT / "ro-en" / "test.gold")
