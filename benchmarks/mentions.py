"""Mention accuracy from raw text, for each method: `python -m benchmarks.mentions`."""

from benchmarks import DATA, ROOT
from castlink.evaluate.mentions import GoldMention, read_gold_mentions
from castlink.script import Script
from castlink.text.scripts import read_script

SCREENPLAYS = DATA / "screenplays" / "coreference"
LABELS = ROOT / "benchmarks" / "labels"
DEVELOPMENT = ("avengers_endgame", "john_wick", "prestige", "buffy-s05e01")
HELD_OUT = ("quiet_place", "zootopia", "buffy-s05e03")


def labelled_script(title: str) -> tuple[Script, list[GoldMention]]:
    if is_episode(title):
        gold = [label for part in ("", "-other") for label in read_gold_mentions(LABELS / f"{title}{part}.csv")]
        return read_script(DATA / "episodes" / title / "script.txt"), gold
    return read_script(SCREENPLAYS / f"{title}.txt"), read_gold_mentions(SCREENPLAYS / f"{title}.csv")


def is_episode(title: str) -> bool:
    return (LABELS / f"{title}.csv").is_file()
