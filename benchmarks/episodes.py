"""The labelled episodes and clips, as the naming benchmarks and the fitting commands read them."""

from dataclasses import fields, replace
from functools import cache

import numpy as np

from benchmarks import DATA, MODELS, ROOT
from castlink.cast import Cast, Person
from castlink.evaluate.mentions import read_gold_mentions
from castlink.evaluate.names import NameMatcher
from castlink.evaluate.scores import Marks, mark_tracks
from castlink.models import Models
from castlink.naming import rounding
from castlink.pipeline.correcting import corrected
from castlink.pipeline.stages import Job, gather, read_inputs
from castlink.pipeline.tracks_file import read_tracks
from castlink.result import Result
from castlink.span import Span
from castlink.tables import read_table

EPISODES = DATA / "episodes"
TRACKS = ("tracks", "tracks-weak")
CLIPS = {
    "friends-phone": ("video.mp4", "script.html", "subtitles.srt"),
    "angel-one": ("video.webm", "script.txt", "subtitles.vtt"),
}


@cache
def matcher():
    return NameMatcher.from_file(EPISODES / "aliases.csv")


@cache
def material(name, tracks="tracks", given="script"):
    """`given` is what there is beside tracks and subtitles: "script", "cast" or "nothing"."""
    folder = EPISODES / name
    if tracks != "tracks":
        return replace(material(name, "tracks", given), footage=read_tracks(folder / f"{tracks}.jsonl.gz"))
    job = Job(
        tracks=folder / "tracks.jsonl.gz",
        script=folder / "script.txt" if given == "script" else None,
        subtitles=folder / "subtitles.srt",
        models=Models.at(MODELS, download=False),
    )
    inputs = read_inputs(job)
    if given == "cast":
        inputs = replace(
            inputs, cast=Cast(tuple(Person(one.title()) for one in sorted(set(gold_names(name).values())) if one))
        )
    return gather(job, inputs)


@cache
def episode(name, tracks="tracks", given="script"):
    return corrected(material(name, tracks, given), [])[0]


def excerpts(name, tracks="tracks", given="script", seconds=60, every=130):
    """Short parts of an episode, as `--start` and `--end` would cut them."""
    whole = material(name, tracks, given)
    for start in range(100, int(whole.footage.tracks[-1].times[0]) - seconds, every):
        window = Span(start, start + seconds)
        part = replace(whole, footage=whole.footage.within(window), dialogue=whole.dialogue.within(window))
        if len(part.footage.tracks) > 5:
            yield corrected(part, [])[0]


@cache
def gold_names(name):
    """By track id; "" is somebody outside the cast."""
    return {int(row["id"]): row["name"] for row in read_table(EPISODES / name / "gold-tracks.csv", ["id", "name"])}


def right_answers(name, episode):
    """(n_tracks, n_names + 1): the columns that count as right for each track."""
    gold = gold_names(name)
    known = sorted(set(gold.values()))
    rows = {
        true: [matcher().translate(given, true, known) == true for given in (*episode.cast.names, None)]
        for true in known
    }
    return np.array([rows[gold[track.id]] for track in episode.tracks])


def track_marks(name, episode, beliefs):
    result = Result(tracks=rounding.named_tracks(episode, beliefs))
    return mark_tracks(result, EPISODES / name / "gold-tracks.csv", matcher())


def joined(marks):
    return Marks(*(np.concatenate([getattr(one, field.name) for one in marks]) for field in fields(Marks)))


def true_mentions(name, episode):
    """The model-labelled name of each subject mention that was found, by its index."""
    labels = read_gold_mentions(ROOT / "benchmarks" / "labels" / f"{name}.csv")
    return {
        index: next((one for one in episode.cast.names if label.name and matcher().same(one, label.name)), None)
        for index, mention in enumerate(episode.mentions)
        for label in labels
        if mention.span[0] < label.span[1] and label.span[0] < mention.span[1]
    }
