"""What episodes gain from each other, what a gallery does alone, and how a series grows.

python -m benchmarks.series [together] [gallery] [scale [EPISODES...]]

The tracks are real and their appearance vectors simulated. `scale` needs Linux.
"""

import gzip
import json
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil

import castlink
from benchmarks import DEVELOPMENT_EPISODES, HELD_OUT_EPISODES, MODELS, print_table
from benchmarks.episodes import EPISODES, matcher
from castlink.evaluate.scores import mark_tracks

PARTS = {"Development": DEVELOPMENT_EPISODES, "Held out": HELD_OUT_EPISODES}
NAMES = sorted(DEVELOPMENT_EPISODES + HELD_OUT_EPISODES)
SHOWS = {show: [name for name in NAMES if name.startswith(show)] for show in ("bbt", "buffy")}


def files(name, tracks):
    folder = EPISODES / name
    return {
        "tracks": folder / f"{tracks}.jsonl.gz",
        "script": folder / "script.txt",
        "subtitles": folder / "subtitles.srt",
    }


def link(folder, stem, paths):
    folder.mkdir(exist_ok=True)
    for path in paths:
        (folder / (stem + "".join(path.suffixes))).symlink_to(path)


def marks(name, result):
    return mark_tracks(result, EPISODES / name / "gold-tracks.csv", matcher())


def as_series(work, tracks):
    """Each episode's folder, once its show has been named together."""
    for show, names in SHOWS.items():
        if not (folder := work / f"{show} {tracks}").exists():
            for name in names:
                link(folder, name, files(name, tracks).values())
            assert not castlink.name_series(folder, folder / "out", models=MODELS, workers=1).failures
    return {name: work / f"{show} {tracks}" / "out" / name for show, names in SHOWS.items() for name in names}


def together(work):
    def rows():
        for tracks in ("tracks-weak", "tracks"):
            alone = {name: marks(name, castlink.name(**files(name, tracks), models=MODELS)) for name in NAMES}
            joint = {name: marks(name, castlink.load(out)) for name, out in as_series(work, tracks).items()}
            for part, names in PARTS.items():
                before, after = (sum((~way[name].right).sum() for name in names) for way in (alone, joint))
                accuracies = (f"{np.mean([way[name].accuracy for name in names]):.1%}" for way in (alone, joint))
                yield f"`{tracks}`", part, *accuracies, f"{before} → {after}", f"{1 - after / before:.0%}"

    print_table(["Faces", "Episodes", "One by one", "Together", "Errors", "Fewer"], rows())


def gallery(work):
    """People count as in the gallery if it has faces under their name."""

    def scores(name, tracks):
        others = [out for other, out in as_series(work, tracks).items() if other != name and other[:3] == name[:3]]
        known = castlink.collect_gallery(others)
        known.save(work / "gallery.json")
        found = marks(name, castlink.name(tracks=files(name, tracks)["tracks"], gallery=work / "gallery.json"))
        seen, gold = {one.name for one in known.sightings if len(one.faces)}, sorted(set(found.gold.tolist()))
        inside = np.isin(found.gold, [matcher().translate(one, "", gold) for one in seen]) & (found.gold != "")
        return found.right[inside].mean(), (found.predicted[~inside] != "").sum(), (~inside).sum()

    def rows():
        for tracks in ("tracks", "tracks-weak"):
            for part, names in PARTS.items():
                right, misnamed, others = np.array([scores(name, tracks) for name in names]).T
                yield (
                    f"`{tracks}`",
                    part,
                    f"{right.mean():.1%}",
                    f"{right.min():.1%}",
                    f"{misnamed.sum():.0f} of {others.sum():.0f}",
                )

    print_table(["Faces", "Episodes", "Known people right", "Worst episode", "Others given a known name"], rows())


def scale(work, counts=(10, 100)):
    """The episodes of one show over and over, each time with noise of its own on the faces."""
    folder, random, names = work / "long", np.random.default_rng(0), SHOWS["bbt"]
    records = {name: list(map(json.loads, gzip.open(files(name, "tracks")["tracks"]))) for name in names}  # noqa: SIM115

    def add(number):
        name = names[number % len(names)]
        link(folder, f"E{number}", list(files(name, "tracks").values())[1:])
        faces = np.array([record["embedding"] for record in records[name]])
        faces = (faces + 0.1 * faces.std() * random.normal(size=faces.shape)).round(4).tolist()
        lines = (json.dumps(record | {"embedding": face}) for record, face in zip(records[name], faces, strict=True))
        (folder / f"E{number}.jsonl").write_text("\n".join(lines))

    def rows():
        for first, count in zip((0, *counts), counts, strict=False):
            for number in range(first, count):
                add(number)
            yield f"{count} episodes", *measure("name", folder, "-o", out := work / f"out {count}")
        yield "The same again", *measure("name", folder, "-o", out)
        before = {path: path.stat().st_mtime_ns for path in out.glob("*/cache/alone.msgpack")}
        add(count)
        cost = measure("name", folder, "-o", out)
        yield (
            f"One more, with {sum(path.stat().st_mtime_ns != was for path, was in before.items())} others read again",
            *cost,
        )

    print_table(["Run", "Seconds", "CPU seconds", "Memory of all processes"], rows())


def measure(*arguments):
    command = [sys.executable, "-m", "castlink", *arguments, "--models", MODELS]
    start, memory, processor = time.perf_counter(), 0, {}
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        parent = psutil.Process(process.pid)
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                family = [parent, *parent.children(recursive=True)]
                processor |= {one.pid: sum(one.cpu_times()[:2]) for one in family}
                memory = max(memory, sum(one.memory_info().rss for one in family))
            time.sleep(0.05)
    assert process.returncode == 0
    return f"{time.perf_counter() - start:.1f}", f"{sum(processor.values()):.1f}", f"{memory / 1e6:.0f} MB"


if __name__ == "__main__":
    parts = [word for word in sys.argv[1:] if not word.isdigit()] or ["together", "gallery", "scale"]
    counts = [int(word) for word in sys.argv[1:] if word.isdigit()] or (10, 100)
    with tempfile.TemporaryDirectory() as work:
        for part in parts:
            {"together": together, "gallery": gallery, "scale": lambda work: scale(work, counts)}[part](Path(work))
