"""Verb frames against model-labelled sentences.

python -m benchmarks.verb_frames           precision and recall of each set of labels
python -m benchmarks.verb_frames errors    the development sentences that come out wrong

A row of labels gives a sentence's span and, as offsets into the script, the main words of a frame's subject, verb and
direct object. The subject may be "speaker", or "earlier" if it stands in another sentence. A sentence that tells no
action has one empty row. A frame is right if all three words are.
"""

import sys
from collections import defaultdict
from functools import cache

from benchmarks import DATA, ROOT
from castlink.tables import read_table
from castlink.text.frames import VerbFrame, find_frames
from castlink.text.mentions import find_mentions
from castlink.text.scripts import read_script

LABELS = {part: ROOT / "benchmarks" / "labels" / f"verb-frames-{part}.csv" for part in ("development", "test")}
COLUMNS = ["file", "begin", "end", "subject", "verb", "object"]


@cache
def frames_of(file: str) -> tuple[str, list[VerbFrame]]:
    """The script's text and all its frames, from the raw file."""
    script = read_script(DATA / file)
    names = tuple(mention.span for mention in find_mentions(script).items if mention.kind == "name")
    prose = (one for one in script.elements if one.type in ("description", "parenthetical", "heading"))
    return script.text, find_frames(script.text, [(one.span, one.type == "parenthetical") for one in prose], names)


def as_label(frame: VerbFrame, begin: int, end: int) -> tuple[str, str, str]:
    subject = "speaker" if frame.by_speaker else ""
    if frame.subject:
        subject = str(frame.subject.head[0]) if begin <= frame.subject.head[0] < end else "earlier"
    return subject, str(frame.verb[0]), str(frame.object.head[0]) if frame.object and not frame.preposition else ""


def compared(part: str):
    """For each sentence: its file, its script's text, its span, the true frames and the found ones."""
    sentences = defaultdict(set)
    for row in read_table(LABELS[part], COLUMNS):
        frames = {(row["subject"], row["verb"], row["object"])} if row["verb"] else set()
        sentences[row["file"], int(row["begin"]), int(row["end"])] |= frames
    for (file, begin, end), true in sentences.items():
        text, frames = frames_of(file)
        found = {as_label(frame, begin, end) for frame in frames if begin <= frame.verb[0] < end}
        yield file, text, (begin, end), true, found


def accuracy(parts=tuple(LABELS)) -> None:
    for part in parts:
        rows = list(compared(part))
        for kind in ("episodes", "screenplays", ""):
            pairs = [(true, found) for file, _, _, true, found in rows if file.startswith(kind)]
            right, true, found = (sum(len(pick(*pair)) for pair in pairs) for pick in _COUNTED)
            scores = f"precision {right / found:.1%} of {found:3}  recall {right / true:.1%} of {true:3}"
            print(f"{part:12} {kind or 'all':12} {len(pairs):4} sentences  {scores}")


_COUNTED = (lambda true, found: true & found, lambda true, _: true, lambda _, found: found)


def errors() -> None:
    def worded(frames: set[tuple[str, str, str]], text: str) -> list[str]:
        return [
            " ".join(text[int(at) :][:40].split()[0] if at.isdigit() else at or "-" for at in one) for one in frames
        ]

    for _, text, (begin, end), true, found in compared("development"):
        if true != found:
            print(" ".join(text[begin:end].split()))
            print(f"    missed {worded(true - found, text)}, wrong {worded(found - true, text)}")
    accuracy(["development"])


if __name__ == "__main__":
    {"accuracy": accuracy, "errors": errors}[sys.argv[1] if sys.argv[1:] else "accuracy"]()
