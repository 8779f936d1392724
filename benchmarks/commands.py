"""How long a user waits when there is no work to do: for help, a rerun and a refusal.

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


def seconds(status, *arguments):
    """The median, after one run that may have work to do."""
    times = []
    for _ in range(RUNS + 1):
        start = time.perf_counter()
        done = subprocess.run([sys.executable, *arguments], capture_output=True, check=False)
        times.append(time.perf_counter() - start)
        assert done.returncode == status, done.stderr
    return median(times[1:])


def rows(work):
    def name(folder, script, *more):
        texts = ["--script", folder / script, "--subtitles", folder / "subtitles.srt"]
        return ["name", *texts, *more, "--models", MODELS, "-o", work / folder.name]

    (broken := work / "broken").write_text("This is neither a video nor tracks.")
    commands = {
        "`castlink --help`": (0, ["--help"]),
        "A rerun, of a clip": (0, name(CLIP, "script.html", CLIP / "video.mp4")),
        "A rerun, of an episode's tracks": (0, name(EPISODE, "script.txt", "--tracks", EPISODE / "tracks.jsonl.gz")),
        "Refusing a broken video": (2, name(CLIP, "script.html", broken)),
        "Refusing broken tracks": (2, name(EPISODE, "script.txt", "--tracks", broken)),
    }
    peer = seconds(0, "-c", "import numpy")
    yield '`python -c "import numpy"`', f"{peer:.2f}", "1.0"
    for title, (status, arguments) in commands.items():
        took = seconds(status, "-m", "castlink", *arguments)
        yield title, f"{took:.2f}", f"{took / peer:.1f}"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        print_table(["Command", "Seconds", "Times NumPy's import"], rows(Path(folder)))
