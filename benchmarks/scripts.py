"""Reading scripts: `python -m benchmarks.scripts [lines] [forms] [speed]`."""

import csv
import subprocess
import sys
import tempfile
import time
from collections import Counter
from pathlib import Path

from benchmarks import DATA
from castlink.files import MEGABYTE, read_text
from castlink.text.scripts import read_script

TYPES = {"S": "heading", "N": "description", "C": "speaker", "D": "speech", "E": "parenthetical", "T": "transition"}
# F1 in that order, as Baruah and Narayanan report it.
PUBLISHED = {
    "their transformer": (95.7, 98.7, 99.8, 99.3, 98.4, 97.1),
    "their rules": (97.8, 89.8, 97.8, 93.5, 86.2, 89.4),
}

# In alphabetical order, every third script is held out: no weight was fitted on it.
_LABELLED = sorted((DATA / "screenplays" / "line-types").glob("*.txt"))
HELD_OUT_SCRIPTS = _LABELLED[2::3]
DEVELOPMENT_SCRIPTS = [path for path in _LABELLED if path not in HELD_OUT_SCRIPTS]
FORMS = DATA / "screenplays" / "forms"


def read_gold(path):
    with path.open(encoding="utf-8") as file:
        return {int(row["line"]): TYPES[row["type"]] for row in csv.DictReader(file)}


def line_types(script):
    return {line: element.type for element in script.elements for line in range(element.lines[0], element.lines[1] + 1)}


def f1_scores(pairs):
    """F1 of each type in percent, from counts of (gold, predicted)."""
    totals = Counter()
    for (gold, predicted), count in pairs.items():
        totals.update({gold: count})
        totals.update({predicted: count})
    return [200 * pairs[kind, kind] / max(1, totals[kind]) for kind in TYPES.values()]


def score_lines(paths, folder, flush_left=False):
    pairs = Counter()
    for path in paths:
        gold = read_gold(path.with_suffix(".csv"))
        if flush_left:
            text = "\n".join(line.strip() for line in read_text(path, 10 * MEGABYTE).split("\n"))
            path = folder / path.name
            path.write_text(text, encoding="utf-8")
        predicted = line_types(read_script(path))
        pairs.update((kind, predicted.get(line)) for line, kind in gold.items())
    return f1_scores(pairs)


def report_lines(folder):
    rows = {
        "development": score_lines(DEVELOPMENT_SCRIPTS, folder),
        "held out": score_lines(HELD_OUT_SCRIPTS, folder),
        "held out, flush left": score_lines(HELD_OUT_SCRIPTS, folder, flush_left=True),
    }
    print(f"{'F1':22}" + "".join(f"{kind:>14}" for kind in (*TYPES.values(), "mean")))
    for name, scores in (rows | PUBLISHED).items():
        print(f"{name:22}" + "".join(f"{score:14.1f}" for score in (*scores, sum(scores) / len(scores))))


def count_script(script):
    """Scenes, speeches and top speakers, as `expected.csv` counts them."""
    cues = [element for element in script.elements if element.type == "speaker"]
    speakers = Counter(name.upper() for cue in cues for name in cue.speakers)
    scenes = sum(element.type == "heading" for element in script.elements)
    return scenes, len(cues), ";".join(name for name, _ in speakers.most_common(3))


def report_forms(_folder):
    with (FORMS / "expected.csv").open(encoding="utf-8") as file:
        expected = {Path(row["file"]).stem: list(row.values())[1:] for row in csv.DictReader(file)}
    for path in sorted(set(FORMS.iterdir()) - {FORMS / "README.md", FORMS / "expected.csv"}):
        scenes, speeches, top = count_script(read_script(path))
        wanted = "  expected " + " ".join(expected[path.stem]) if path.stem in expected else ""
        print(f"{path.name:26}{scenes:5}{speeches:6} {top}{wanted}")


def report_speed(folder):
    """A fresh process each time, so that imports count."""
    text = read_text(DATA / "films" / "chinatown" / "script.txt", 10 * MEGABYTE)
    for name, repeats in (("feature.txt", 1), ("ten-features.txt", 10)):
        (folder / name).write_text(text * repeats, encoding="utf-8")
    for path in (folder / "feature.txt", folder / "ten-features.txt", FORMS / "big-fish.pdf"):
        wall, cpu = min(time_reading(path) for _ in range(2))
        print(f"{path.name:18}{path.stat().st_size / MEGABYTE:6.2f} MB{wall:7.2f} s{cpu:7.2f} CPU-s")


def time_reading(path):
    code = "import castlink, sys, time; castlink.read_script(sys.argv[1]); print(time.process_time())"
    start = time.perf_counter()
    cpu = subprocess.run([sys.executable, "-c", code, path], check=True, capture_output=True).stdout
    return time.perf_counter() - start, float(cpu)


if __name__ == "__main__":
    reports = {"lines": report_lines, "forms": report_forms, "speed": report_speed}
    with tempfile.TemporaryDirectory() as scratch:
        for report in sys.argv[1:] or reports:
            reports[report](Path(scratch))
