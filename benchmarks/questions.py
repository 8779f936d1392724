"""How many errors the review queue's first answers remove, with the true names as the answers.

python -m benchmarks.questions [tracks] [tracks-weak]

The tracks are real and their appearance vectors simulated.
"""

import sys

import numpy as np

from benchmarks import DEVELOPMENT_EPISODES, HELD_OUT_EPISODES, print_table
from benchmarks.episodes import gold_names, matcher, material
from benchmarks.series import marks
from castlink.corrections import NameFaces
from castlink.naming.questions import rank_questions
from castlink.pipeline.anchors import mark_face
from castlink.pipeline.solving import solve_material

ANSWERS = (0, 5, 10, 20)


def errors(name, found):
    """After each number of answers. The answer is the cast's spelling of the true name, as a user would pick it."""
    gold, corrections, counts = gold_names(name), [], []
    known = sorted(set(gold.values()))
    for answered in range(max(ANSWERS) + 1):
        solution = solve_material(found, corrections)
        if answered in ANSWERS:
            counts.append(int((~marks(name, solution.result).right).sum()))
        index = rank_questions(solution.episode, solution.beliefs)[0]
        track, shown = solution.episode.tracks[index], solution.result.tracks[index].name
        true = gold[track.id]
        offered = (shown, *solution.episode.cast.names) if true else (shown,)
        fitting = (one for one in offered if matcher().translate(one, true, known) == true)
        corrections.append(NameFaces((mark_face(track),), next(fitting, true.title() or None)))
    return counts


def rows(tracks):
    for part, names in (("Development", DEVELOPMENT_EPISODES), ("Held out", HELD_OUT_EPISODES)):
        removed = []
        for name in names:
            counts = errors(name, material(name, tracks))
            removed.append(1 - counts[-1] / max(counts[0], 1))
            yield name, *counts, f"{removed[-1]:.0%}"
        yield f"**{part}**, mean", *[""] * len(ANSWERS), f"**{np.mean(removed):.0%}**"


if __name__ == "__main__":
    for tracks in sys.argv[1:] or ["tracks"]:
        print_table([f"Errors on `{tracks}`", *(f"{count} answers" for count in ANSWERS), "Removed"], rows(tracks))
