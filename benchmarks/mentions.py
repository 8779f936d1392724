"""Whom pronouns and nominals mean, from raw text.

python -m benchmarks.mentions            accuracy of each method, with each script left out of the default's training
python -m benchmarks.mentions sample     accuracy on pronouns drawn at random from other screenplays
python -m benchmarks.mentions speed      time at one and at ten times an episode's length
"""

import sys
import time
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from benchmarks import DATA, ROOT
from castlink.evaluate.mentions import GoldMention, mark_mentions, read_gold_mentions
from castlink.mentions import Mentions
from castlink.naming.coreference import METHODS, resolver
from castlink.naming.coreference.ranker import Ranker
from castlink.result import NamedMention
from castlink.script import Script
from castlink.tables import read_table
from castlink.text.mentions import find_mentions
from castlink.text.scripts import read_script

SCREENPLAYS = DATA / "screenplays" / "coreference"
UNLABELLED = DATA / "screenplays" / "line-types"
LABELS = ROOT / "benchmarks" / "labels"
DEVELOPMENT_SCREENPLAYS, HELD_OUT_SCREENPLAYS = (
    ("avengers_endgame", "john_wick", "prestige"),
    ("quiet_place", "zootopia"),
)
DEVELOPMENT = (*DEVELOPMENT_SCREENPLAYS, "buffy-s05e01")
TAUGHT = (*DEVELOPMENT, *HELD_OUT_SCREENPLAYS)
PARTS = {
    "development screenplays": DEVELOPMENT_SCREENPLAYS,
    "held-out screenplays": HELD_OUT_SCREENPLAYS,
    "development transcript": ("buffy-s05e01",),
    "held-out transcript": ("buffy-s05e03",),
}
SURE = 0.9

Marks = list[tuple[GoldMention, bool]]


def labelled_script(title: str) -> tuple[Script, list[GoldMention]]:
    if (LABELS / f"{title}.csv").is_file():
        gold = [label for part in ("", "-other") for label in read_gold_mentions(LABELS / f"{title}{part}.csv")]
        return read_script(DATA / "episodes" / title / "script.txt"), gold
    return read_script(SCREENPLAYS / f"{title}.txt"), read_gold_mentions(SCREENPLAYS / f"{title}.csv")


def named(mentions: Mentions, names: np.ndarray) -> list[NamedMention]:
    columns = [*mentions.cast.names, None]
    return [
        NamedMention(item.span, item.text, item.kind, columns[row.argmax()], row.max())
        for item, row in zip(mentions.items, names, strict=True)
    ]


def summary(parts: Iterable[Marks]) -> str:
    marks = [mark for part in parts for mark in part]
    by_kind = {kind: [right for gold, right in marks if gold.kind == kind] for kind in ("pronoun", "nominal")}
    return "   ".join(f"{kind}s {np.mean(rights):6.1%} of {len(rights):4}" for kind, rights in by_kind.items())


def accuracy() -> None:
    from training.mentions import material, teach

    start, doubtful, lessons = material()

    def solve(method: str, title: str, found: Mentions) -> list[NamedMention]:
        if method != "default":
            return named(found, resolver(method, found).solve().names)
        weights = teach([*(lesson for other, lesson in lessons.items() if other != title), *doubtful], start)
        return named(found, Ranker(found, weights).solve().names)

    for part, titles in PARTS.items():
        print(part)
        scripts = [(find_mentions(script), gold) for script, gold in map(labelled_script, titles)]
        for method in METHODS:
            results = [
                (solve(method, title, found), gold) for title, (found, gold) in zip(titles, scripts, strict=True)
            ]
            print(f"  {method:9}", summary(mark_mentions(*result) for result in results))
            if method == "default":
                rights = [right for result in results for right in _sure_pronouns(*result)]
                print(f"  {'':9} pronouns named at {SURE} or more: {len(rights)}, right {np.mean(rights):.1%}")


def _sure_pronouns(mentions: Sequence[NamedMention], gold: Sequence[GoldMention]) -> list[bool]:
    sure = {
        mention.span
        for mention in mentions
        if mention.kind == "pronoun" and mention.name and mention.confidence >= SURE
    }
    return [right for label, right in mark_mentions(mentions, gold) if label.span in sure]


def pronoun_labels(name: str) -> dict[str, dict[int, list[str]]]:
    """By screenplay and first character: each name that the script has for the person, or "" if it has none."""
    labels = defaultdict(lambda: defaultdict(list))
    for row in read_table(LABELS / name, ["script", "begin", "name"]):
        labels[row["script"]][int(row["begin"])].append(row["name"])
    return labels


def sample() -> None:
    marks = defaultdict(list)
    for title, labels in pronoun_labels("sampled-pronouns.csv").items():
        found = find_mentions(read_script(UNLABELLED / f"{title}.txt"))
        for method in METHODS:
            guesses = {one.span[0]: one for one in named(found, resolver(method, found).solve().names)}
            for begin, names in labels.items():
                guess = guesses.get(begin)
                marks[method].append((bool(guess and (guess.name or "") in names), guess.confidence if guess else 0))
    for method, pairs in marks.items():
        print(f"{method:9} {np.mean([right for right, _ in pairs]):.1%} of {len(pairs)}")
    sure = [right for right, confidence in marks["default"] if confidence >= SURE]
    print(f"named at {SURE} or more: {len(sure)}, right {np.mean(sure):.1%}")


def speed() -> None:
    """CPU seconds. The first line of each kind includes its imports and loading."""
    episode, _ = labelled_script("buffy-s05e01")
    scenes = episode.elements[-1].scene + 1
    for copies in (1, 10):
        elements = (replace(e, scene=e.scene + copy * scenes) for copy in range(copies) for e in episode.elements)
        script = replace(episode, elements=tuple(elements))
        start = time.process_time()
        mentions = find_mentions(script)
        print(f"{len(mentions.items):5} mentions  {'finding':15} {time.process_time() - start:5.2f} s")
        for method in METHODS:
            start = time.process_time()
            resolver(method, mentions).solve()
            print(f"{len(mentions.items):5} mentions  {method:15} {time.process_time() - start:5.2f} s")


if __name__ == "__main__":
    {"accuracy": accuracy, "sample": sample, "speed": speed}[sys.argv[1] if sys.argv[1:] else "accuracy"]()
