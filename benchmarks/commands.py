"""How long a user waits when there is no work to do: for help, and for a rerun.

python -m benchmarks.commands
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path
from statistics import median

from benchmarks import DATA, MODELS, print_table

EPISODE, CLIP = DATA / "episodes" / "buffy-s05e01", DATA / "clips" / "friends-phone"
RUNS = 5


def seconds(*arguments):
    """The median, after one run that may have work to do."""
    times = []
    for _ in range(RUNS + 1):
        start = time.perf_counter()
        done = subprocess.run([sys.executable, *arguments], capture_output=True, check=False)
        times.append(time.perf_counter() - start)
        assert done.returncode == 0, done.stderr
    return median(times[1:])


def rows(work):
    def name(folder, script, *more):
        texts = ["--script", folder / script, "--subtitles", folder / "subtitles.srt"]
        return ["name", *texts, *more, "--models", MODELS, "-o", work / folder.name]

    commands = {
        "`castlink --help`": ["--help"],
        "A rerun, of a clip": name(CLIP, "script.html", CLIP / "video.mp4"),
        "A rerun, of an episode's tracks": name(EPISODE, "script.txt", "--tracks", EPISODE / "tracks.jsonl.gz"),
    }
    peer = seconds("-c", "import numpy")
    yield '`python -c "import numpy"`', f"{peer:.2f}", "1.0"
    for title, arguments in commands.items():
        took = seconds("-m", "castlink", *arguments)
        yield title, f"{took:.2f}", f"{took / peer:.1f}"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        print_table(["Command", "Seconds", "Times NumPy's import"], rows(Path(folder)))
