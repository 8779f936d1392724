"""Track accuracy from the dialogue alone, and what each kind of reference adds: `python -m benchmarks.no_script`."""

import logging
from dataclasses import replace

import numpy as np

from benchmarks import HALVES, episodes, print_table
from castlink.naming.methods import solve
from castlink.naming.mixture import Mixture

GIVEN = {"cast": "subtitles and a cast list", "nothing": "subtitles", "script": "subtitles and script"}
DROPPED = {"all": (), "no first person": ("first",), "no second": ("second",), "no third": ("third",)}


def figures(given, dropped):
    for names in HALVES.values():
        marks = []
        for name in names:
            episode = episodes.episode(name, given=given)
            kept = tuple(replace(one, **dict.fromkeys(dropped, 0.0)) for one in episode.dialogue.references)
            episode = replace(episode, dialogue=replace(episode.dialogue, references=kept))
            marks.append(episodes.track_marks(name, episode, solve(episode, Mixture())))
        whole = episodes.joined(marks)
        wrong = ~whole.right & (whole.predicted != "")
        yield f"{100 * np.mean([one.accuracy for one in marks]):.1f} / {100 * wrong.mean():.1f}"


def main():
    logging.disable()
    cases = [("cast", label, dropped) for label, dropped in DROPPED.items()]
    cases += [("nothing", "all", ()), ("script", "all", ())]
    cases += [(given, "none", ("first", "second", "third")) for given in ("cast", "script")]
    rows = ([GIVEN[given], label, *figures(given, dropped)] for given, label, dropped in cases)
    print_table(["Beside the tracks", "References", *(f"Right / wrong name, %, {half}" for half in HALVES)], rows)


if __name__ == "__main__":
    main()
