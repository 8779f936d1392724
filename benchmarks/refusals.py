"""Bad input to every command: status 2 and one message that names the file, and how soon.

python -m benchmarks.refusals [WORD...]

With words, only the commands that hold one of them are run.
"""

import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from PIL import Image

from benchmarks import MODELS, print_table
from tests.sample_episode import make_episode

# Whatever is called "bad" holds random bytes. The other inputs are sound.
COMMANDS = """
name bad.mp4 --script script.txt --subtitles subtitles.srt -o out
name --tracks bad.jsonl --script script.txt --subtitles subtitles.srt -o out
name --tracks tracks.jsonl --script bad.pdf --subtitles subtitles.srt -o out
name --tracks tracks.jsonl --script script.txt --subtitles bad.srt -o out
name --tracks tracks.jsonl --script script.txt --subtitles subtitles.srt --cast bad.csv -o out
name --tracks tracks.jsonl --gallery bad.json -o out
name bad-series -o series
photos pictures --captions bad.csv -o out
demo -o bad.txt
script bad.txt
review bad-result
export bad-result -o out.srt
gallery bad-result -o gallery.json
evaluate bad-result bad.csv
doctor --models bad.txt
find walks bad-result
actions bad-result
dictionary bad-result -o verbs
pose train bad-series -o model
pose predict bad.npz pictures
pose evaluate bad.npz bad-series
pose tracks bad-result
pose actions bad-result
bitext align bad.txt
bitext symmetrise bad.txt bad.txt
bitext lexicon bad-result
bitext evaluate bad.txt bad.txt
bitext plot bad.txt bad.txt -o out.png
bitext phrases bad.txt
bitext project --source bad.txt --target bad.txt
bitext parse bad.txt --load bad-result
bitext subtitles subtitles.srt bad.srt
""".strip().splitlines()


def write_inputs(work):
    make_episode(work)
    files = [f"bad.{suffix}" for suffix in "mp4 jsonl pdf srt csv json txt npz".split()]
    for name in (*files, "bad-result/names.json", "bad-series/1.mp4"):
        (work / name).parent.mkdir(exist_ok=True)
        (work / name).write_bytes(random.Random(0).randbytes(100_000))
    (work / "pictures").mkdir()
    Image.new("RGB", (64, 64)).save(work / "pictures" / "1.jpg")


def refusal(command, work):
    start, settings = time.perf_counter(), os.environ | {"CASTLINK_MODELS": str(MODELS), "TQDM_DISABLE": "1"}
    arguments = [sys.executable, "-m", "castlink", *command.split()]
    done = subprocess.run(arguments, cwd=work, env=settings, capture_output=True, text=True, check=False)
    took, message = time.perf_counter() - start, " ".join(done.stderr.split())
    sound = done.returncode == 2 and "bad" in message and message.count("castlink:") == 1 and "Traceback" not in message
    return f"`{command}`", "yes" if sound else "**no**", f"{took:.2f}", message[-200:]


if __name__ == "__main__":
    chosen = [command for command in COMMANDS if not sys.argv[1:] or set(sys.argv[1:]) & set(command.split())]
    with tempfile.TemporaryDirectory() as folder:
        write_inputs(Path(folder))
        print_table(["Command", "Refused well", "Seconds", "Message"], (refusal(one, folder) for one in chosen))
