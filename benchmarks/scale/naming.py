"""Usual is a 42-minute episode of 1,194 tracks. The largest has ten times its length, with the same cast."""

import csv
import gzip
import json
import logging
import math
from typing import get_args

import numpy as np
import pysubs2

import castlink
from benchmarks.episodes import EPISODES, gold_names
from castlink.export import table
from castlink.export.choices import Format

SOURCE = EPISODES / "buffy-s05e03"
NEED_VIDEO = {"video", "supercut", "faces"}


def write_episode(size, folder):
    """The first part of the episode, or copies of it end to end, each with noise of its own on the faces."""
    tracks = [json.loads(line) for line in gzip.decompress((SOURCE / "tracks.jsonl.gz").read_bytes()).splitlines()]
    length, random, names = tracks[-1]["times"][-1] + 120, np.random.default_rng(0), gold_names(SOURCE.name)
    subtitles, gold = pysubs2.SSAFile(), [("id", "name")]
    with (folder / "tracks.jsonl").open("w") as file:
        for copy in range(math.ceil(size)):
            cues = pysubs2.load(SOURCE / "subtitles.srt")
            cues.shift(s=copy * length)
            subtitles.extend(cue for cue in cues if cue.end < 1000 * size * length)
            for track in (track for track in tracks if track["times"][-1] < size * length):
                face = np.array(track["embedding"])
                later = {
                    "id": f"{copy}-{track['id']}",
                    "times": [moment + copy * length for moment in track["times"]],
                    "group": None if track.get("group") is None else f"{copy}-{track['group']}",
                    "embedding": (face + 0.1 * face.std() * random.normal(size=face.shape)).round(4).tolist(),
                }
                print(json.dumps(track | later), file=file)
                gold.append((later["id"], names[track["id"]]))
    subtitles.save(folder / "subtitles.srt")
    script = (SOURCE / "script.txt").read_bytes().splitlines()
    (folder / "script.txt").write_bytes(b"\n".join((script * math.ceil(size))[: round(size * len(script))]))
    with (folder / "gold-tracks.csv").open("w", newline="") as file:
        csv.writer(file).writerows(gold)


def jobs(size, folder):
    logging.disable()
    write_episode(size, folder)
    out, gallery = folder / "out", folder / "gallery.json"
    tracks, subtitles = ["--tracks", folder / "tracks.jsonl"], ["--subtitles", folder / "subtitles.srt"]
    whole = ["name", *tracks, *subtitles, "--script", folder / "script.txt"]
    yield "`name --tracks`", [*whole, "-o", out]
    yield "The same again", [*whole, "-o", out]
    for method in ("cour", "bidir"):
        yield f"`name --method {method}`", [*whole, "--method", method, "-o", folder / method]
    yield "`name` with no script", ["name", *tracks, *subtitles, "-o", folder / "no script"]
    yield "`gallery`", ["gallery", out, "-o", gallery]
    yield "`name --gallery`", ["name", *tracks, "--gallery", gallery, "-o", folder / "known"]
    yield "`evaluate --plots`", ["evaluate", out, folder / "gold-tracks.csv", "--plots", folder / "plots"]
    for format in get_args(Format):
        if format not in NEED_VIDEO:
            yield (
                f"`export --format {format}`",
                ["export", out, "--format", format, "--rate", 25, "-o", folder / format],
            )
    yield "`load`, `export.table`", lambda: table(castlink.load(out), "appearances")
    reviews = []
    yield "`Review`", lambda: reviews.append(castlink.Review(out))
    yield "`Review.name_tracks`", lambda: reviews[0].name_tracks(reviews[0].questions(1), "Buffy")
