"""Kill commands at random moments. Nothing may be lost or half-written, and the next run must end as if undisturbed.

python -m benchmarks.kills [KILLS]

Each command is a fork of this process, with its libraries loaded, so that the kills fall in the work and not in the
imports. It needs Linux or macOS.
"""

import os
import random
import shutil
import signal
import sys
import tempfile
from pathlib import Path

import castlink
from benchmarks import MODELS, print_table
from castlink.corrections import read_corrections
from castlink.demo import make_scene
from castlink.files import SCRATCH_PREFIX
from castlink.gallery import load_gallery
from tests.sample_episode import make_episode

READERS = {
    "names.json": castlink.load,
    "gallery.json": load_gallery,
    "series.json": lambda path: castlink.load_series(path.parent),
    "index.html": lambda path: path.read_bytes().index(b"</html>"),
}


def forked(job, lifetime=None):
    """Whether the job was killed. It is if it has used `lifetime` seconds of the processor, however busy that is."""
    if not (child := os.fork()):
        try:
            if lifetime:
                signal.signal(signal.SIGPROF, signal.SIG_DFL)  # ends it at once, as SIGKILL does
                signal.setitimer(signal.ITIMER_PROF, lifetime)
            job()
            os._exit(0)
        finally:
            os._exit(1)
    status = os.waitpid(child, 0)[1]
    assert os.WIFSIGNALED(status) or status == 0, "the job failed"
    return os.WIFSIGNALED(status)


def contents(out):
    kept = (path for path in sorted(out.rglob("*")) if path.is_file() and "cache" not in path.relative_to(out).parts)
    return {path.relative_to(out): path.read_bytes() for path in kept if path.suffix != ".sqlite"}


def corrections(out):
    return {path: read_corrections(path.parent) for path in sorted(out.rglob("corrections.json"))}


def trial(title, kills, start, job):
    """`start` is the folder as it is before the job."""
    out, draw, faults = start.with_name("out"), random.Random(0), []

    def reset():
        shutil.rmtree(out, ignore_errors=True)
        shutil.copytree(start, out)

    reset()
    before, began = corrections(out), sum(os.times()[2:4])
    forked(lambda: job(out))
    lifetime, expected, done = sum(os.times()[2:4]) - began, contents(out), 0
    while done < kills:
        reset()
        if not forked(lambda: job(out), draw.uniform(0.001, lifetime)):
            continue
        done += 1
        for name, read in READERS.items():
            for path in out.rglob(name):
                read(path)
        lost = any(read_corrections(path.parent)[: len(own)] != own for path, own in before.items())
        forked(lambda: job(out))
        faults.append((lost, contents(out) != expected, any(out.rglob(f"{SCRATCH_PREFIX}*"))))
    return title, kills, *map(sum, zip(*faults, strict=True))


def rows(work, kills):
    episode = make_episode(work / "show" / "1", scenes=4, series=0)
    make_episode(work / "show" / "2", scenes=4, series=0, seed=1)
    castlink.name(**episode.files, out=work / "corrected", end=60)
    castlink.Review(work / "corrected").name_tracks([1], "Eve")
    castlink.name_series(work / "show", work / "series", workers=1, end=60)
    castlink.Review(work / "series" / "1").rename("Alice", "Alicia")
    forked(lambda: make_scene(work / "scene"))  # OpenCV's threads would hang a later fork.
    scene, empty = [next(work.glob(f"scene/{name}")) for name in ("*.mp4", "script.txt", "*.srt")], work / "empty"
    empty.mkdir()

    def correct(out):
        review = castlink.Review(out)
        if len(review.corrections) == 1:
            review.name_tracks([2], "Fay")

    share = kills // 10
    yield trial(
        "`name`, over a corrected result",
        3 * share,
        work / "corrected",
        lambda out: castlink.name(**episode.files, out=out),
    )
    yield trial("A correction", 3 * share, work / "corrected", correct)
    yield trial(
        "`name FOLDER`, over a corrected series",
        3 * share,
        work / "series",
        lambda out: castlink.name_series(work / "show", out, workers=1),
    )
    yield trial(
        "`name`, on the demo's video", share, empty, lambda out: castlink.name(*scene, out=out, models=MODELS, end=9)
    )


if __name__ == "__main__":
    header = ["Command", "Kills", "Lost a correction", "Next run differed", "Left scratch files"]
    with tempfile.TemporaryDirectory() as folder:
        print_table(header, rows(Path(folder), int(sys.argv[1]) if sys.argv[1:] else 200))
