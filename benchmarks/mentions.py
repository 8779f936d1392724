"""Mention accuracy from raw text, for each method: `python -m benchmarks.mentions`."""

from benchmarks import DATA

SCREENPLAYS = DATA / "screenplays" / "coreference"
DEVELOPMENT_SCREENPLAYS = ("avengers_endgame", "john_wick", "prestige")
HELD_OUT_SCREENPLAYS = ("quiet_place", "zootopia")
