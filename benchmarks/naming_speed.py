"""How long naming takes.

python -m benchmarks.naming_speed solver     the paper's track block against CVXPY with an interior-point solver
python -m benchmarks.naming_speed command    the whole command on an episode, and on ten copies of it end to end
"""

import gzip
import json
import logging
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import cvxpy as cp
import numpy as np
import pysubs2

from benchmarks import episodes
from castlink.naming.methods import PAPER_CUES
from castlink.naming.published import track_problem

RIDGE = 0.01


def solver():
    episode = episodes.episode("bbt-s01e02")
    evidence = [claims for cue in PAPER_CUES for claims in cue(episode)]
    start = time.perf_counter()
    problem = track_problem(episode, evidence, RIDGE)
    found = problem.solve(np.full((len(episode.tracks), episode.null + 1), 1 / (episode.null + 1)))
    ours = time.perf_counter() - start

    labels, weights = cp.Variable(found.shape, nonneg=True), cp.Variable((episode.embeddings.shape[1], found.shape[1]))
    cost = cp.sum_squares(labels - episode.embeddings @ weights) + RIDGE * cp.sum_squares(weights)
    cost += cp.sum_squares(cp.pos(problem.bounds - problem.constraints @ cp.vec(labels, order="C")))
    start = time.perf_counter()
    optimum = cp.Problem(cp.Minimize(cost), [cp.sum(labels, axis=1) == 1]).solve(cp.CLARABEL)
    theirs = time.perf_counter() - start
    print(f"{found.shape[0]} tracks, {found.shape[1]} names")
    print(f"castlink {ours:.3f} s to {problem.cost(found):.5f}; Clarabel {theirs:.1f} s to {optimum:.5f}")
    print(f"{theirs / ours:.0f} times as fast")


def write_copies(source, copies, folder):
    tracks = [json.loads(line) for line in gzip.decompress((source / "tracks.jsonl.gz").read_bytes()).splitlines()]
    length, subtitles = tracks[-1]["times"][-1] + 120, pysubs2.SSAFile()
    with (folder / "tracks.jsonl").open("w") as file:
        for copy in range(copies):
            cues = pysubs2.load(source / "subtitles.srt")
            cues.shift(s=copy * length)
            subtitles.extend(cues)
            for track in tracks:
                later = {"id": f"{copy}-{track['id']}", "times": [moment + copy * length for moment in track["times"]]}
                group = None if track.get("group") is None else f"{copy}-{track['group']}"
                print(json.dumps(track | later | {"group": group}), file=file)
    subtitles.save(folder / "subtitles.srt")
    (folder / "script.txt").write_bytes(b"\n\n".join([(source / "script.txt").read_bytes()] * copies))
    return copies * len(tracks)


def command():
    for copies in (1, 10):
        with tempfile.TemporaryDirectory() as folder:
            count = write_copies(episodes.EPISODES / "buffy-s05e03", copies, Path(folder))
            arguments = "name --tracks tracks.jsonl --script script.txt --subtitles subtitles.srt -o out".split()
            start = time.perf_counter()
            subprocess.run([sys.executable, "-m", "castlink", *arguments], cwd=folder, check=True, capture_output=True)
            print(f"{count} tracks: {time.perf_counter() - start:.1f} s")


if __name__ == "__main__":
    logging.disable()
    for part in sys.argv[1:] or ("solver", "command"):
        {"solver": solver, "command": command}[part]()
