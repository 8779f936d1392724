"""The experiments of Ramanathan et al. (2014, sec. 6) on the eight episodes, whose appearance vectors are simulated.

python -m benchmarks.naming              all of the parts
python -m benchmarks.naming PART...      tracks, mentions, rounds, cues, oracle
"""

import logging
import sys
from dataclasses import replace
from functools import cache

import numpy as np
from matplotlib.figure import Figure

from benchmarks import DEVELOPMENT_EPISODES, HALVES, HELD_OUT_EPISODES, ROOT, episodes, print_table
from castlink.evaluate.mentions import mark_mentions, read_gold_mentions
from castlink.evaluate.plots import draw_precision_recall
from castlink.naming import rounding
from castlink.naming.mention_block import MentionBlock
from castlink.naming.methods import METHODS, solve
from castlink.naming.mixture import Mixture, sightings

LABELLED = {"development": "buffy-s05e01", "held out": "buffy-s05e03"}  # their subject mentions are model-labelled
SURE = 0.9


@cache
def rounds(name, tracks, method):
    return list(method.rounds(episodes.episode(name, tracks)))


def marks(names, tracks, method, number=-1):
    return [
        episodes.track_marks(name, episodes.episode(name, tracks), after(rounds(name, tracks, method), number))
        for name in names
    ]


def after(history, number):
    return history[min(number, len(history) - 1)]


def track_figures(method, halves=HALVES):
    """Accuracy / average precision, for each kind of tracks and each half."""
    parts = [marks(names, tracks, method) for tracks in episodes.TRACKS for names in halves.values()]
    means = (100 * np.mean([(one.accuracy, one.average_precision) for one in part], axis=0) for part in parts)
    return [f"{accuracy:.1f} / {precision:.1f}" for accuracy, precision in means]


def mention_accuracy(name, beliefs):
    episode = episodes.episode(name)
    mentions = rounding.named_mentions(episode, beliefs, rounding.named_tracks(episode, beliefs))
    gold = read_gold_mentions(ROOT / "benchmarks" / "labels" / f"{name}.csv")
    return 100 * np.mean([right for _, right in mark_mentions(mentions, gold)])


def with_mentions(name, resolver, pull=None):
    mentions = MentionBlock(episodes.episode(name), resolver).solve(pull)[0]
    return replace(rounds(name, "tracks", Mixture())[-1], mentions=mentions)


def tracks_table():
    """The paper's table 1, and the default's calibration."""
    header = ["Accuracy / AP, %", *(f"`{tracks}`, {half}" for tracks in episodes.TRACKS for half in HALVES)]
    for_video = (name for name in METHODS if name != "captions")
    print_table(header, ([f"`{name}`", *track_figures(METHODS[name])] for name in for_video))
    everything = DEVELOPMENT_EPISODES + HELD_OUT_EPISODES
    for tracks in episodes.TRACKS:
        accuracies = (f"{one.accuracy:.1%}" for one in marks(everything, tracks, Mixture()))
        print(tracks, *map(" ".join, zip(everything, accuracies, strict=True)), sep="   ")
        for half, names in HALVES.items():
            whole = episodes.joined(marks(names, tracks, Mixture()))
            sure = whole.confidence >= SURE
            print(f"  {half}: confidence {SURE} or more on {sure.mean():.1%}, right {whole.right[sure].mean():.1%}")


def mentions_table():
    """The paper's table 2."""
    rows = [
        [
            f"`{resolver}`, text alone",
            *(f"{mention_accuracy(n, with_mentions(n, resolver)):.1f}" for n in LABELLED.values()),
        ]
        for resolver in ("sieve", "haghighi", "paper", "default")
    ]
    rows += [
        [
            f"`{name}`",
            *(f"{mention_accuracy(n, rounds(n, 'tracks', METHODS[name])[-1]):.1f}" for n in LABELLED.values()),
        ]
        for name in ("unif", "bidir", "mixture")
    ]
    print_table(["Subject mentions, %", *LABELLED], rows)


def curves():
    """The paper's figure 7, and precision against recall."""
    figure = Figure(figsize=(13, 4), layout="constrained")
    by_round, for_mentions, precision = figure.subplots(1, 3)
    numbers, labelled = range(6), LABELLED["development"]
    for name in ("bidir", "mixture"):
        parts = (marks(DEVELOPMENT_EPISODES, "tracks-weak", METHODS[name], number) for number in numbers)
        by_round.plot([100 * np.mean([one.average_precision for one in part]) for part in parts], "o-", label=name)
        history = rounds(labelled, "tracks-weak", METHODS[name])
        for_mentions.plot([mention_accuracy(labelled, after(history, number)) for number in numbers], "o-", label=name)
    by_round.set(title="Weak tracks, development", xlabel="Round", ylabel="Average precision, %")
    for_mentions.set(title="Subject mentions, development", xlabel="Round", ylabel="Accuracy, %")
    for axes in (by_round, for_mentions):
        axes.legend()
        axes.grid(alpha=0.3)
    shown = ("random", "cour", "boj", "bidir", "mixture")
    draw_precision_recall(
        precision, {name: episodes.joined(marks(HELD_OUT_EPISODES, "tracks-weak", METHODS[name])) for name in shown}
    )
    precision.set(title="Weak tracks, held out")
    figure.savefig(ROOT / "docs" / "images" / "naming.png", dpi=80)


def ablation():
    """The default without each of its cues in turn."""
    whole = Mixture()
    variants = {"nothing": whole}
    variants |= {cue.__name__: replace(whole, cues=tuple(c for c in whole.cues if c is not cue)) for cue in whole.cues}
    del variants["known_faces"]  # There is no gallery.
    for cue in whole.mention_cues:
        variants[cue.__name__] = replace(whole, mention_cues=tuple(c for c in whole.mention_cues if c is not cue))
    variants |= {
        "all mentions": replace(whole, mention_cues=()),
        "groups": replace(whole, use_groups=False),
        "refitted trust": replace(whole, refit_trust=False),
    }
    everything = {"all": DEVELOPMENT_EPISODES + HELD_OUT_EPISODES}
    rows = ([name.replace("_", " "), *track_figures(method, everything)] for name, method in variants.items())
    print_table(["Without", *(f"`{tracks}`, accuracy / AP" for tracks in episodes.TRACKS)], rows)


def oracle():
    """What each side would gain if the other were known."""
    rows = []
    for half, name in LABELLED.items():
        episode = episodes.episode(name)
        right = episodes.right_answers(name, episode)
        seen = sightings(episode, right / np.maximum(right.sum(axis=1, keepdims=True), 1))
        for resolver in ("paper", "default"):
            before, known = (mention_accuracy(name, with_mentions(name, resolver, pull)) for pull in (None, seen))
            rows.append([f"mentions by `{resolver}`, given the true tracks", half, f"{before:.1f}", f"{known:.1f}"])
        weak = episodes.episode(name, "tracks-weak")
        told = replace(weak, pinned_mentions=episodes.true_mentions(name, weak))
        for method in ("bidir", "mixture"):
            before, known = (episodes.track_marks(name, one, solve(one, METHODS[method])) for one in (weak, told))
            figures = (f"{100 * one.accuracy:.1f}" for one in (before, known))
            rows.append([f"weak tracks by `{method}`, given the true mentions", half, *figures])
    print_table(["Accuracy, %", "Episode", "Without", "With"], sorted(rows))


PARTS = {"tracks": tracks_table, "mentions": mentions_table, "rounds": curves, "cues": ablation, "oracle": oracle}

if __name__ == "__main__":
    logging.disable()
    for part in sys.argv[1:] or PARTS:
        PARTS[part]()
