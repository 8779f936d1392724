"""Searching, watching, body parsing and captioned pictures.

The usual input is ten episodes to search, 5 hits to cut, 6 seconds of 480p video to watch, 10 stills to parse, 47
marked people to learn from at an effort of 0.03, 30 captioned stills, and a generated film of 40 scripted shots.
"""

import csv
import shutil
from dataclasses import replace
from math import ceil

import castlink
from benchmarks import DATA
from benchmarks.actions import copy_episodes
from benchmarks.episodes import CLIPS
from benchmarks.pose import BUFFY
from castlink import actions, pose
from castlink.pipeline.posing import track_poses
from castlink.pose.sticks import read_sticks
from tests import sample_figures

NAMES = "Ada Byron", "Ben Okafor", "Clara Lindqvist", "David Moreau", "Elena Petrova"


def jobs(size, folder):
    for part in (searching, watching, stills, figures):
        (folder / part.__name__).mkdir()
        yield from part(size, folder / part.__name__)


def searching(size, folder):
    series = copy_episodes(folder / "series", round(10 * size))
    yield "`castlink find --json`", ["find", "looks", series, "--json"]
    yield "`castlink dictionary --no-clips`", ["dictionary", series, "-o", folder / "verbs", "--no-clips"]
    yield "`find`", lambda: castlink.find("looks", series)
    yield "`suggest`", lambda: actions.suggest("loks", series)


def watching(size, folder):
    video, script, subtitles = (DATA / "clips" / "angel-one" / file for file in CLIPS["angel-one"])
    out = folder / "out"
    castlink.name(video, script, subtitles, out=out, start=60 - 6 * size, voices=False, sync=False)
    yield "`castlink actions --no-objects`", ["actions", out, "--no-objects"]
    yield "`castlink pose tracks`", ["pose", "tracks", out]
    yield "`castlink pose tracks`, again", ["pose", "tracks", out]
    yield "`track_poses`, again", lambda: track_poses(out, pose.Parser.load())
    starts = [7 * number % 57 for number in range(ceil(5 * size))]
    seen = [actions.Sighting(start=0, end=2, confidence=1, lemma="wave")]
    actions.record_sightings(out, "marks", seen)
    [hit] = castlink.find("waves", out, limit=1)
    hits = [replace(hit, start=start, end=start + 2) for start in starts]
    yield "`write_clips` (`find --clips`)", lambda: actions.write_clips(hits, folder / "clips")
    yield "`write_reel` (`find --reel`)", lambda: actions.write_reel(hits, folder / "reel.mp4")


def stills(size, folder):
    people, model = read_sticks(BUFFY), folder / "model.pose"
    learnt, tested = people[: round(47 * size)], people[-round(10 * size) :]
    (folder / "images").symlink_to(BUFFY / "images")
    rows = [
        (one.image.name, split, part, *stick.ravel())
        for split, marked in (("train", learnt), ("test", tested))
        for one in marked
        for part, stick in zip(pose.PARTS, one.sticks, strict=True)
    ]
    write_table(folder / "sticks.csv", "image split part x1 y1 x2 y2", rows)
    yield "`castlink pose train`", ["pose", "train", folder, "-o", model, "--effort", 0.03]
    yield (
        "`castlink pose predict`",
        ["pose", "predict", model, *(one.image for one in tested), "--draw", folder / "drawn"],
    )
    yield "`castlink pose evaluate`", ["pose", "evaluate", model, folder]
    (album := folder / "album").mkdir()
    pictures = [shutil.copy(one.image, album) for one in people[: round(30 * size)]]
    captions = [(path, f"{NAMES[n % 5]} greets {NAMES[n % 3]}.") for n, path in enumerate(pictures)]
    write_table(folder / "captions.csv", "file caption", captions)
    command = ["photos", album, "--captions", folder / "captions.csv", "-o", folder / "out"]
    yield "`castlink photos`", command
    yield "`castlink photos`, again", command


def figures(size, folder):
    film, out = sample_figures.make_film(folder / "film", round(40 * size)), folder / "out"
    sample_figures.save_true_poses(film, castlink.name(**film.files, out=out), out)
    yield "`castlink pose actions`", ["pose", "actions", out]
    yield "`read_poses`", lambda: pose.read_poses(out)
    yield "`read_actions`", lambda: actions.read_actions(out)
    yield "`read_locations`", lambda: actions.read_locations(out)
    yield "`record_sightings`", lambda: actions.record_sightings(out, "nothing", [])


def write_table(path, header, rows):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([header.split(), *rows])
