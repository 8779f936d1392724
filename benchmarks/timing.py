"""Timing scripts against subtitles: `python -m benchmarks.timing [speakers|drafts|matching|languages|speed]`."""

import argparse
import csv
import difflib
import logging
import os
import random
import re
import subprocess
import sys
import tempfile
import time
from dataclasses import replace
from functools import cache
from itertools import groupby, pairwise
from pathlib import Path

from benchmarks import DATA, DEVELOPMENT_EPISODES, HELD_OUT_EPISODES
from castlink.cast import Cast, Person
from castlink.dialogue import Cue, Line
from castlink.evaluate.names import NameMatcher
from castlink.evaluate.scores import mark_speakers
from castlink.files import read_text
from castlink.script import Element, Script
from castlink.text.scripts import read_script
from castlink.text.subtitles import read_subtitles
from castlink.text.timing import time_script

PARTS = {"development": DEVELOPMENT_EPISODES, "held out": HELD_OUT_EPISODES}
FILMS = ("chinatown", "mission-impossible", "birthday-girl", "mystery-men")


@cache
def load(name):
    folder = DATA / ("films" if name in FILMS else "episodes") / name
    return read_script(folder / "script.txt"), read_subtitles(folder / "subtitles.srt")


def words(text):
    return re.findall(r"\w+", re.sub("['’]", "", text.lower()))


def plain_alignment(script, cues):
    """The usual method (Everingham et al. 2006): align the two rows of words, and let each subtitle line vote."""
    written = [
        (word, element.speaker)
        for element in script.elements
        if element.type == "speech"
        for word in words(element.text)
    ]
    rows = [Line(cue.start, cue.end, row) for cue in cues for row in cue.text.split("\n")]
    said = [(word, number) for number, row in enumerate(rows) for word in words(row.text)]
    matcher = difflib.SequenceMatcher(None, [word for word, _ in said], [word for word, _ in written], autojunk=False)
    votes = [[] for _ in rows]
    for first, source, size in matcher.get_matching_blocks():
        for step in range(size):
            votes[said[first + step][1]].append(written[source + step][1])
    return [
        replace(row, speaker=max(names, key=names.count, default=None)) for row, names in zip(rows, votes, strict=True)
    ]


def count_right(lines, episode):
    matcher = NameMatcher.from_file(DATA / "episodes" / "aliases.csv")
    right = mark_speakers(lines, DATA / "episodes" / episode / "gold-speakers.csv", matcher).right
    return right.sum(), len(right)


def speakers():
    totals = [0, 0, 0]
    for part, episodes in PARTS.items():
        for episode in episodes:
            if (DATA / "episodes" / episode / "gold-speakers.csv").exists():
                right, rows = count_right(time_script(*load(episode)).lines, episode)
                peer, _ = count_right(plain_alignment(*load(episode)), episode)
                print(f"{episode:14} {part:12} {right / rows:.1%}   difflib {peer / rows:.1%}   {rows} rows")
                totals = [total + count for total, count in zip(totals, (right, peer, rows), strict=True)]
    print(f"{'all':27} {totals[0] / totals[2]:.1%}   difflib {totals[1] / totals[2]:.1%}")


def as_draft(script, rng):
    """A fifth of the speeches lost, two fifths reworded, and a tenth of the scenes each dropped, added and moved."""
    vocabulary = [word for element in script.elements if element.type == "speech" for word in element.text.split()]

    def reword(element, share):
        changed = (rng.choice(vocabulary) if rng.random() < share else word for word in element.text.split())
        return replace(element, text=" ".join(changed)) if element.type == "speech" else element

    scenes = []
    for _, group in groupby(script.elements, lambda element: element.scene):
        scene = list(group)
        if rng.random() < 0.1:
            scenes.append([reword(element, 1) for element in scene])
        if rng.random() > 0.1:
            kept = [element for element in scene if element.type != "speech" or rng.random() > 0.2]
            place = rng.randrange(len(scenes) + 1) if rng.random() < 0.1 else len(scenes)
            scenes.insert(place, [reword(element, rng.choice([0, 0, 0.5, 0.9])) for element in kept])
    elements = [
        replace(element, scene=number) for number, scene in enumerate(filter(None, scenes)) for element in scene
    ]
    return replace(script, elements=tuple(elements))


def as_recognised(lines, rng):
    """No punctuation, a fifth of the words wrong, and cues of eight words whoever says them."""
    timed = [(word, *span) for line in lines for word, span in zip(words(line.text), word_times(line), strict=True)]
    heard = [(rng.choice(timed)[0] if rng.random() < 0.2 else word, start, end) for word, start, end in timed]
    chunks = [heard[first : first + 8] for first in range(0, len(heard), 8)]
    return [Cue(chunk[0][1], chunk[-1][2], " ".join(word for word, _, _ in chunk)) for chunk in chunks]


def word_times(line):
    count = len(words(line.text))
    edges = [line.start + (line.end - line.start) * step / max(count, 1) for step in range(count + 1)]
    return list(pairwise(edges))


def by_word(lines):
    return [line for line in lines for _ in words(line.text)]


def drafts():
    """Simulated damage, scored by word against castlink's own lines for the undamaged episode."""
    for part, episodes in PARTS.items():
        pairs = {"draft": [], "speech recognition": [], "excerpts of 5 cues": []}
        for episode in episodes:
            script, cues = load(episode)
            rng, truth = random.Random(episode), time_script(script, cues).lines
            for _ in range(3):
                pairs["draft"] += zip(
                    by_word(time_script(as_draft(script, rng), cues).lines), by_word(truth), strict=True
                )
            recognised = time_script(script, as_recognised(truth, rng)).lines
            pairs["speech recognition"] += zip(by_word(recognised), by_word(truth), strict=True)
            for first in range(5, len(cues) - 10, 20):
                excerpt = cues[first : first + 5]
                inside = [line for line in truth if excerpt[0].start <= line.start < excerpt[-1].end]
                pairs["excerpts of 5 cues"] += zip(
                    by_word(time_script(script, excerpt).lines), by_word(inside), strict=False
                )
        for kind, compared in pairs.items():
            marks = [
                (line.confidence, line.speaker == true.speaker) for line, true in compared if true.confidence > 0.9
            ]
            named = [mark for mark in marks if mark[0]]
            right = sum(is_right for _, is_right in named)
            print(f"{part}, {kind}: {right / len(marks):.1%} right, {(len(named) - right) / len(marks):.1%} wrong")
            for low, high in ((0.0, 0.5), (0.5, 0.6), (0.6, 0.75), (0.75, 0.9), (0.9, 0.98), (0.98, 1.0)):
                if kind == "draft" and (band := [mark for mark in named if low < mark[0] <= high]):
                    stated, observed = (sum(column) / len(band) for column in zip(*band, strict=True))
                    print(f"    confidence {stated:.2f}: {observed:.0%} right, {len(band) / len(marks):.0%} of words")


def matching():
    """Each film with its own script, and each episode with the script of the next one of its series."""
    logging.disable(logging.WARNING)
    pairs = [(film, film) for film in FILMS]
    for _, group in groupby(sorted(DEVELOPMENT_EPISODES + HELD_OUT_EPISODES), lambda name: name.split("-")[0]):
        series = list(group)
        pairs += zip(series, series[1:] + series[:1], strict=True)
    for subtitles, script in pairs:
        dialogue = time_script(load(script)[0], load(subtitles)[1])
        named = sum(line.speaker is not None for line in dialogue.lines)
        print(
            f"{subtitles:19} {script:19} {dialogue.matched:4.0%} matched, {named} of {len(dialogue.lines)} lines named"
        )


def languages():
    """A French clip, and an episode's Korean subtitles against a script made of its English ones, a speaker a cue."""
    clip = DATA / "clips" / "angel-one"
    lines = time_script(read_script(clip / "script.txt"), read_subtitles(clip / "subtitles.fr.vtt")).lines
    with (clip / "gold-speakers.csv").open() as file:
        gold = [row["name"] for row in csv.DictReader(file)]
    print(f"French: {sum(line.speaker == name for line, name in zip(lines, gold, strict=False))} of {len(gold)} lines")

    both = DATA / "subtitles" / "forms" / "korean-english.smi"
    english, korean = read_subtitles(both, language="en"), read_subtitles(both, language="ko")
    speeches = [Element("speech", (1, 1), (0, 0), cue.text, 0, (f"P{index % 6}",)) for index, cue in enumerate(english)]
    script = Script("", tuple(speeches), Cast(tuple(Person(f"P{index}") for index in range(6))), "transcript")
    lines = time_script(script, korean).lines
    sources = [(line, english[line.element]) for line in lines if line.element is not None]
    right = sum(cue.start <= (line.start + line.end) / 2 <= cue.end for line, cue in sources)
    print(f"Korean: of {len(lines)} lines, {right} on the right speech and {len(sources) - right} on a wrong one")
    sure = [cue.start <= (line.start + line.end) / 2 <= cue.end for line, cue in sources if line.confidence > 0.9]
    print(f"Korean: of {len(sure)} lines with a confidence over 0.9, {sum(sure)} on the right speech")


def speed():
    """Wall time of a new process that reads and aligns both files. Ten times the length is ten copies in a row."""
    homes = {"time_script": "castlink.text.timing", "plain_alignment": "benchmarks.timing"}
    job = (
        "import sys, castlink as c; from {0} import {1}; {1}(c.read_script(sys.argv[1]), c.read_subtitles(sys.argv[2]))"
    )

    def seconds(function, *files):
        began, used = time.perf_counter(), sum(os.times()[2:4])
        subprocess.run(
            [sys.executable, "-c", job.format(homes[function], function), *files], check=True, stderr=subprocess.DEVNULL
        )
        return f"{time.perf_counter() - began:.2f} s ({sum(os.times()[2:4]) - used:.2f} s of CPU)"

    for film in FILMS:
        files = DATA / "films" / film / "script.txt", DATA / "films" / film / "subtitles.srt"
        print(f"{film:19} {seconds('time_script', *files)}   difflib {seconds('plain_alignment', *files)}")
    with tempfile.TemporaryDirectory() as folder:
        script, subtitles = Path(folder, "script.txt"), Path(folder, "subtitles.srt")
        script.write_text(10 * read_text(DATA / "films" / FILMS[0] / "script.txt", 10**7), encoding="utf-8")
        once = read_text(DATA / "films" / FILMS[0] / "subtitles.srt", 10**7)
        copies = (re.sub(r"\b0(\d)(?=:\d\d:\d\d,)", rf"{copy}\1", once) for copy in range(10))
        subtitles.write_text("\n".join(copies), encoding="utf-8")
        print(f"{FILMS[0]} ten times {seconds('time_script', script, subtitles)}")


if __name__ == "__main__":
    jobs = {job.__name__: job for job in (speakers, drafts, matching, languages, speed)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", nargs="?", choices=jobs, default="speakers")
    jobs[parser.parse_args().job]()
