"""Searching for actions: the frames, their windows and the time of a search.

python -m benchmarks.actions frames     see benchmarks/verb_frames.py
python -m benchmarks.actions windows    whether the subject of a top hit is on screen, by the gold tracks
python -m benchmarks.actions errors     the development hits of which that is not so
python -m benchmarks.actions speed      a search over 100 episodes, and indexing one
"""

import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks import DEVELOPMENT_EPISODES, HELD_OUT_EPISODES, ROOT, verb_frames
from benchmarks.episodes import gold_names, matcher, material
from castlink.actions import Action, find, index_actions, telling
from castlink.evaluate.mentions import read_gold_mentions
from castlink.pipeline.solving import solve_material
from castlink.result import ACTIONS_FILE, RESULT_FILE
from castlink.span import Span

VERBS = ("walks", "sits", "smiles", "turns", "grabs", "looks")
TOP = 10
BUFFY = {
    "development": [name for name in DEVELOPMENT_EPISODES if name.startswith("buffy")],
    "held out": [name for name in HELD_OUT_EPISODES if name.startswith("buffy")],
}
SCRATCH = TemporaryDirectory()


@cache
def solved(name: str, tracks: str = "tracks"):
    return solve_material(material(name, tracks)).result


@cache
def indexed(name: str, tracks: str = "tracks") -> Path:
    folder = Path(SCRATCH.name, tracks, name)
    solved(name, tracks).save(folder)
    index_actions(solved(name, tracks), folder)
    return folder


@dataclass
class Mark:
    episode: str
    hit: Action
    on_screen: bool
    at_guess: bool  # in a window of the same length in the middle of what the script allows


def marks(name: str, tracks: str, verbs=VERBS, top: int | None = TOP) -> Iterator[Mark]:
    """A subject is whom the labels of mentions say, where there are any; elsewhere it is whom the hit names."""
    gold, files = gold_names(name), (ROOT / "benchmarks" / "labels").glob(f"{name}*.csv")
    meant = {at: one.name for file in files for one in read_gold_mentions(file) for at in range(*one.span)}
    spans = [(gold[track.id], Span(track.start, track.end)) for track in solved(name, tracks).tracks]

    def shows(person: str, window: Span) -> bool:
        return any(span & window and true and matcher().same(person, true) for true, span in spans)

    for verb in verbs:
        for hit in [hit for hit in find(verb, indexed(name, tracks)) if hit.by_person][:top]:
            middle, half = sum(hit.allowed) / 2, hit.span.duration / 2
            guess = Span(middle - half, middle + half)
            word = int(hit.key.split("-")[1])
            subject = meant.get(word, hit.subject)
            is_right = bool(subject) and matcher().same(hit.subject, subject)
            yield Mark(name, hit, is_right and shows(subject, hit.span), is_right and shows(subject, guess))


def summary(found: list[Mark]) -> str:
    lengths = [mark.hit.span.duration for mark in found]
    return (
        f"{len(found):4} hits  on screen {np.mean([mark.on_screen for mark in found]):6.1%}  "
        f"by the script alone {np.mean([mark.at_guess for mark in found]):6.1%}  "
        f"median {statistics.median(lengths):.1f} s  shortest {min(lengths):.1f} s"
    )


def windows() -> None:
    for tracks in ("tracks", "tracks-weak"):
        for part, names in BUFFY.items():
            by_episode = {name: list(marks(name, tracks)) for name in names}
            for name, found in (*by_episode.items(), (part, [mark for one in by_episode.values() for mark in one])):
                print(f"{tracks:12} {name:13}", summary(found))
    every = [mark for name in BUFFY["held out"] for mark in marks(name, "tracks", [""], None)]
    for low, high in ((0, 0.25), (0.25, 0.5), (0.5, 0.75), (0.75, 1.01)):
        band = [mark for mark in every if low <= mark.hit.confidence < high]
        print(f"held out, all verbs, confidence from {low:.2f}", summary(band))


def errors() -> None:
    found = [mark for name in BUFFY["development"] for mark in marks(name, "tracks")]
    for mark in found:
        if not mark.on_screen:
            hit = mark.hit
            print(mark.episode, hit.span, hit.allowed, hit.track, hit.confidence, hit.label, "|", hit.text)
    print(summary(found))


def seconds(job: Callable[[], object], times: int = 5) -> float:
    def once() -> float:
        start = time.perf_counter()
        job()
        return time.perf_counter() - start

    return statistics.median(once() for _ in range(times))


def copy_episodes(series: Path, count: int) -> Path:
    """The two development episodes of Buffy, over and over."""
    for number in range(count):
        (folder := series / f"e{number:03}").mkdir(parents=True)
        for file in (RESULT_FILE, ACTIONS_FILE):
            shutil.copyfile(indexed(BUFFY["development"][number % 2]) / file, folder / file)
    return series


def speed() -> None:
    names, series = BUFFY["development"], copy_episodes(Path(SCRATCH.name, "series"), 100)
    print(f"{len(find('', series))} actions")

    def command(*arguments: object) -> float:
        return seconds(lambda: subprocess.run(list(map(str, arguments)), capture_output=True, check=True), 3)

    for query in ("looks", "walks", "Buffy grabs", "opens door", "zebra"):
        best, every = (seconds(lambda: find(query, series, limit=limit)) for limit in (20, None))  # noqa: B023
        table, as_json = (
            command(sys.executable, "-m", "castlink", "find", query, series, *more) for more in ([], ["--json"])
        )
        print(
            f"{query:12} {len(find(query, series)):5} hits  best 20 {best * 1e3:3.0f} ms  all {every * 1e3:3.0f} ms  "
            f"command {table:.2f} s  --json {as_json:.2f} s"
        )

    def index() -> None:
        index_actions(solved(names[0]), indexed(names[0]))

    first = seconds(lambda: (telling.cached_frames.cache_clear(), index()))
    print(f"indexing an episode {first:.2f} s, and again after a correction {seconds(index):.2f} s")


if __name__ == "__main__":
    jobs = {"frames": verb_frames.accuracy, "windows": windows, "errors": errors, "speed": speed}
    for job in sys.argv[1:] or ("frames", "windows", "speed"):
        jobs[job]()
