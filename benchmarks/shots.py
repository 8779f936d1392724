"""Shot boundaries on the awkward files, against PySceneDetect. A cut counts only on its exact frame."""

import csv

import numpy as np
import scenedetect

from benchmarks import DATA, MODELS
from castlink import video
from castlink.models import Models

FOLDER = DATA / "videos" / "edge-cases"


def castlink_cuts(path):
    shots = video.analyse(path, video.face_models(Models(MODELS, download=False))).shots
    return [shot.start for shot in shots[1:]]


def peer(detector):
    return lambda path: [start.seconds for start, _ in scenedetect.detect(str(path), detector())[1:]]


def matches(frames, gold):
    """How many boundaries pair off with gold rows, each a first and last frame."""
    left = sorted(frames)
    for first, last in sorted(gold, key=lambda row: row[1]):
        if inside := [frame for frame in left if first <= frame <= last]:
            left.remove(inside[0])
    return len(frames) - len(left)


def main():
    tools = {
        "castlink": castlink_cuts,
        "detect-adaptive": peer(scenedetect.AdaptiveDetector),
        "detect-content": peer(scenedetect.ContentDetector),
    }
    totals = {tool: np.zeros(3, int) for tool in tools}
    for path in sorted([*FOLDER.glob("*.mp4"), *FOLDER.glob("*.mkv")]):
        with path.with_suffix(".cuts.csv").open(encoding="utf-8") as file:
            gold = [(int(row["frame"]), int(row["last_frame"])) for row in csv.DictReader(file)]
        times = np.array([frame.time for frame in video.frames(path)])
        for tool, find in tools.items():
            frames = [int(abs(times - time).argmin()) for time in find(path)]
            totals[tool] += matches(frames, gold), len(frames), len(gold)
            print(f"{path.name:28} {tool:16} {matches(frames, gold)}/{len(gold)} {frames}")
    for tool, (right, found, wanted) in totals.items():
        print(f"{tool:16} F1 {2 * right / (found + wanted):.3f}: {right} of {wanted} found, {found - right} false")


if __name__ == "__main__":
    main()
