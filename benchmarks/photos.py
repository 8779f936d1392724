"""Naming faces from captions: stills of the labelled clips, and albums drawn from the episodes' tracks.

python -m benchmarks.photos

Captions are generated from the labels, in a random order and with no word of who stands where. A fifth of them also
name somebody who is not in the picture, and a tenth of the people in a picture go unnamed.
"""

import csv
import tempfile
import time
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
from PIL import Image

import castlink
from benchmarks import DATA, DEVELOPMENT_EPISODES, HELD_OUT_EPISODES, MODELS, print_table
from benchmarks.episodes import CLIPS, EPISODES, gold_names
from castlink.cast import Cast, Person
from castlink.footage import Footage
from castlink.photos.album import INTERVAL, as_script
from castlink.pipeline.material import Material
from castlink.pipeline.solving import solve_material
from castlink.pipeline.tracks_file import read_tracks
from castlink.span import Span
from castlink.tables import read_table
from castlink.video import frames

ABSENT, UNNAMED = 0.2, 0.1
METHODS = ("captions", "cour", "random")


def caption(seen, everybody, random):
    names = [name for name in dict.fromkeys(seen) if name and random.random() > UNNAMED]
    names += [random.choice(everybody)] * (random.random() < ABSENT)
    return "Seen here with others: " + ", ".join(random.permutation(sorted(set(names))))


def stills(clip, work):
    """The share of labelled faces that lie in a box with their name, by each method, and seconds for a picture."""
    points = defaultdict(list)
    for row in read_table(DATA / "clips" / clip / "gold-faces.csv", ["time", "x", "y", "name"]):
        points[row.number("time")].append((row.number("x"), row.number("y"), row["name"]))
    everybody, random = sorted({name for own in points.values() for *_, name in own}), np.random.default_rng(0)
    (folder := work / clip).mkdir()
    with (folder / "captions.csv").open("w", newline="") as file:
        table = csv.writer(file)
        table.writerow(["file", "caption"])
        for moment, own in points.items():
            frame = next(iter(frames(DATA / "clips" / clip / CLIPS[clip][0], Span(moment, moment + 1))))
            Image.fromarray(frame.rgb).save(folder / f"{moment}.jpg", quality=90)
            table.writerow([f"{moment}.jpg", caption([name for *_, name in own], everybody, random)])
    start = time.process_time()
    castlink.name_photos(folder, folder / "captions.csv", out=folder / "out", models=MODELS)
    took, material = time.process_time() - start, Material.load(folder / "out")
    scores = []
    for method in METHODS:
        tracks = solve_material(replace(material, method=method)).result.tracks
        boxes = [(float(Path(track.picture).stem), track.name, *track.boxes[0]) for track in tracks]
        right = [
            any(
                at == moment and given == name and 0 <= x - left <= w and 0 <= y - top <= h
                for at, given, left, top, w, h in boxes
            )
            for moment, own in points.items()
            for x, y, name in own
        ]
        scores.append(f"{np.mean(right):.1%}")
    return [f"{clip}, {len(points)} stills", *scores, f"{took / len(points):.2f}"]


def album(name, tracks, count):
    """Accuracy by each method, on the faces that are on screen at `count` random moments."""
    footage, gold, random = (
        read_tracks(EPISODES / name / f"{tracks}.jsonl.gz"),
        gold_names(name),
        np.random.default_rng(0),
    )
    everybody, faces, captions = sorted({one.title() for one in gold.values()} - {""}), [], {}
    for number, chosen in enumerate(random.choice(len(footage.tracks), count, replace=False)):
        moment = np.median(footage.tracks[chosen].times)
        seen = [track for track in footage.tracks if track.times[0] <= moment <= track.times[-1]]
        still = {"times": np.array([number * INTERVAL]), "mouth": None, "group": None, "picture": str(number)}
        faces += [replace(track, boxes=track.boxes[:1], **still) for track in seen]
        captions[str(number)] = caption([gold[track.id].title() for track in seen], everybody, random)
    script, dialogue, mentions = as_script(captions, Cast(tuple(map(Person, everybody))))
    material = Material(footage=Footage(tuple(faces)), script=script, dialogue=dialogue, mentions=mentions)
    results = (solve_material(replace(material, method=method)).result for method in METHODS)
    return [np.mean([(track.name or "").lower() == gold[track.id].lower() for track in one.tracks]) for one in results]


def albums():
    for part, names in (("development", DEVELOPMENT_EPISODES), ("held out", HELD_OUT_EPISODES)):
        for tracks, count in (("tracks", 10), ("tracks", 100), ("tracks-weak", 100)):
            scores = np.mean([album(name, tracks, count) for name in names], axis=0)
            yield [f"{part}, `{tracks}`, {count} pictures", *(f"{score:.1%}" for score in scores)]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as work:
        print_table(["Stills", *METHODS, "CPU-s a picture"], (stills(clip, Path(work)) for clip in CLIPS))
    print_table(["Albums", *METHODS], albums())
