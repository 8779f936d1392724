"""Naming on the two real clips, whose faces are model-labelled.

python -m benchmarks.clips            all of the parts
python -m benchmarks.clips PART...    inputs, ablation, mouths
"""

import logging
import sys
from dataclasses import replace
from functools import cache

import numpy as np
from scipy.stats import norm
from sklearn.metrics import roc_auc_score

from benchmarks import DATA, DEVELOPMENT_EPISODES, MODELS, episodes, print_table
from castlink.evaluate.scores import mark_faces, mark_speakers
from castlink.models import Models
from castlink.naming import rounding
from castlink.naming.cues import editing
from castlink.naming.cues.speech import mouth_activity
from castlink.naming.methods import METHODS, solve, solve_episode
from castlink.naming.mixture import Mixture
from castlink.pipeline.correcting import corrected
from castlink.pipeline.stages import Job, gather, read_inputs
from castlink.result import Result

HEADER = [f"`{name}`: faces / speakers, %" for name in episodes.CLIPS]
EDITING = (editing.shared_frames, editing.cuts)


@cache
def clip(name, without=None):
    files = dict(
        zip(("video", "script", "subtitles"), (DATA / "clips" / name / f for f in episodes.CLIPS[name]), strict=True)
    )
    files.pop(without, None)
    job = Job(**files, models=Models(download=False) if without == "models" else Models(MODELS))
    return corrected(gather(job, read_inputs(job)), [])[0]


def figures(name, episode, method=METHODS["mixture"]):
    beliefs, lines = solve_episode(episode, method)
    folder, result = DATA / "clips" / name, Result(tracks=rounding.named_tracks(episode, beliefs))
    faces = mark_faces(result, folder / "gold-faces.csv", episodes.matcher())
    speakers = mark_speakers(lines, folder / "gold-speakers.csv", episodes.matcher())
    return f"{100 * faces.accuracy:.0f} / {100 * speakers.accuracy:.0f}"


def inputs():
    missing = (None, "models", "subtitles", "script")
    rows = ([f"no {gap}" if gap else "all", *(figures(n, clip(n, gap)) for n in episodes.CLIPS)] for gap in missing)
    print_table(["Given", *HEADER], rows)
    rows = ([f"`{m}`", *(figures(n, clip(n), METHODS[m]) for n in episodes.CLIPS)] for m in ("cour", "boj", "bidir"))
    print_table(["Method", *HEADER], rows)


def without_voices(episode):
    lines = tuple(replace(line, voice=None) for line in episode.dialogue.lines)
    return replace(episode, dialogue=replace(episode.dialogue, lines=lines))


def ablation():
    unedited = Mixture(tuple(cue for cue in Mixture().cues if cue not in EDITING), use_groups=False)
    rows = []
    for gap in (None, "models", "subtitles", "script"):
        given = f"no {gap}" if gap else "all"
        rows.append([given, "editing", *(figures(n, clip(n, gap), unedited) for n in episodes.CLIPS)])
        rows.append([given, "voices", *(figures(n, without_voices(clip(n, gap))) for n in episodes.CLIPS)])
    print_table(["Given", "Without", *HEADER], rows)


def separation(episode, right):
    """How far the mouths of speakers stand from those of listeners: the area under the ROC curve, and d'."""
    activity = mouth_activity(episode).tocoo()
    speakers = np.array([episode.column(line.speaker) for line in episode.dialogue.lines])
    known = right[activity.col].any(axis=1)
    area = roc_auc_score(right[activity.col, speakers[activity.row]][known], activity.data[known])
    return f"{area:.2f}", f"{np.sqrt(2) * norm.ppf(area):.1f}"


def mouths():
    """On the clips, the names that castlink gives stand in for labels of whole tracks."""
    rows = []
    for name in DEVELOPMENT_EPISODES:
        episode = episodes.episode(name)
        rows.append([name, *separation(episode, episodes.right_answers(name, episode))])
    for name in episodes.CLIPS:
        tracks = rounding.named_tracks(clip(name), solve(clip(name), Mixture()))
        rows.append([name, *separation(clip(name), clip(name).name_rows([track.name for track in tracks]) > 0)])
    print_table(["Mouths of", "AUC", "d'"], rows)


PARTS = {"inputs": inputs, "ablation": ablation, "mouths": mouths}

if __name__ == "__main__":
    logging.disable()
    for part in sys.argv[1:] or PARTS:
        PARTS[part]()
