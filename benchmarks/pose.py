"""Body parsing on Buffy Stickmen, and the action models.

python -m benchmarks.pose [PART...]    buffy, joints, pixels, clips; all of them by default
"""

import json
import logging
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np

import castlink
from benchmarks import DATA, MODELS, episodes, print_table
from castlink.actions import read_actions
from castlink.evaluate.pose import score_poses
from castlink.pipeline.posing import learn_verbs, track_poses
from castlink.pose import PARTS, Body, Parser, train
from castlink.pose.body import joints_of_sticks
from castlink.pose.sticks import read_sticks
from tests import sample_figures

BUFFY = DATA / "pose" / "buffy"
VERB_HEADER = ["Film", "Verbs used", "Overlap before", "Overlap after", "Untold: precision", "Untold: recall"]


def command(*arguments, models=MODELS):
    """What `castlink pose` prints, and its seconds of wall time and of CPU."""
    began, used = time.perf_counter(), sum(os.times()[2:4])
    line = [sys.executable, "-m", "castlink", "pose", *arguments, "--models", models]
    done = subprocess.run(line, stdout=subprocess.PIPE, check=True, env=os.environ | {"HF_HUB_OFFLINE": "1"})
    return done.stdout, np.array([time.perf_counter() - began, sum(os.times()[2:4]) - used])


def predicted(model, *options, models=MODELS):
    """Scores of what the command prints for the test frames."""
    marked = [person for person in read_sticks(BUFFY) if person.split == "test"]
    output, seconds = command("predict", model, *(one.image for one in marked), "--json", *options, models=models)
    found = {Path(entry["image"]): list(map(body_of, entry["people"])) for entry in json.loads(output)}
    scores = score_poses(marked, found.get)
    pairs = np.reshape(list(scores.parts.values()), (3, 2)).mean(axis=1)
    shares = (f"{share:.1%}" for share in (scores.loose, scores.strict, scores.detected, *pairs))
    return *shares, f"{scores.people_per_image:.1f}", "{:.3f} ({:.3f})".format(*seconds / len(marked))


def body_of(person):
    joints = joints_of_sticks(np.reshape([person["parts"][part] for part in PARTS], (-1, 2, 2)))
    return Body(joints, np.ones(len(joints)))


def buffy(folder):
    (empty := folder / "no models").mkdir()
    model, plain = folder / "buffy.pose", folder / "plain.pose"
    for file, models, *options in ((model, MODELS), (plain, empty, "--no-pretrained")):
        seconds = command("train", BUFFY, "-o", file, *options, models=models)[1]
        print("Training {}: {:.0f} s ({:.0f} s of CPU)\n".format(file.name, *seconds))
    ways = {
        "BlazePose, with the CRF for doubtful arms": lambda: predicted(model),
        "BlazePose alone": lambda: predicted("pretrained"),
        "CRF for all joints, informed by BlazePose": lambda: predicted(model, "--all-joints"),
        "CRF, with YuNet to find faces": lambda: predicted(model, "--no-pretrained"),
        "CRF alone": lambda: predicted(plain, "--no-pretrained", models=empty),
        "CRF alone, no local parameters": lambda: predicted(plain, "--no-pretrained", "--no-local", models=empty),
    }
    header = "Parser, Loose, Strict, Detected, Head and torso, Upper arms, Lower arms, People, s a frame (CPU)"
    print_table(header.split(", "), ([name, *run()] for name, run in ways.items()))


def verbs_of_film(folder, seed, parser=None):
    """Film 0 is the one that the tests use, and that constants were chosen on."""
    film = sample_figures.make_film(folder / f"film{seed}", 80, seed=seed, video=parser is not None)
    result = castlink.name(**film.files, out=(out := folder / f"out{seed}"))
    before, *_ = sample_figures.action_scores(film, read_actions(out, observed=False))
    if parser:
        track_poses(out, parser)
    else:
        sample_figures.save_true_poses(film, result, out)
    used = ", ".join(sorted(verdict.lemma for verdict in learn_verbs(out)[0] if verdict.is_used))
    return seed, used, *(f"{x:.2f}" for x in (before, *sample_figures.action_scores(film, read_actions(out))))


def joints(folder):
    print_table(VERB_HEADER, (verbs_of_film(folder, seed) for seed in (1, 2, 3)))


def pixels(folder):
    """The parser learns from stills of the figures, and then follows them through a film."""
    model = train(sample_figures.make_marked_folder(folder / "stills"), effort=0.1, pretrained=False)
    print_table(VERB_HEADER, [verbs_of_film(folder, 1, Parser(model, None, None))])


def clips(folder):
    parser = Parser.load(models=MODELS)

    def row(name):
        video, script, subtitles = (DATA / "clips" / name / file for file in episodes.CLIPS[name])
        castlink.name(video, script=script, subtitles=subtitles, out=folder / name, models=MODELS)
        used = time.process_time()
        tracks = track_poses(folder / name, parser)
        used, shown = time.process_time() - used, [max(seen) > 0 for track in tracks for seen in track.visible]
        counts = len(tracks), len(shown), f"{np.mean(shown):.0%}", len(read_actions(folder / name))
        return f"`{name}`", *counts, f"{used:.1f}"

    print_table(["Clip", "Tracks", "Poses", "With a body seen", "Scripted actions", "CPU-s"], map(row, episodes.CLIPS))
    verdicts, sightings = learn_verbs([folder / name for name in episodes.CLIPS])
    print(f"{len(verdicts)} frequent verbs, {sum(map(len, sightings.values()))} sightings")


JOBS = {job.__name__: job for job in (buffy, joints, pixels, clips)}

if __name__ == "__main__":
    logging.disable()
    for part in sys.argv[1:] or JOBS:
        with tempfile.TemporaryDirectory() as scratch:
            JOBS[part](Path(scratch))
