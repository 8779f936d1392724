"""Faces found, tracks kept pure, people told apart and speakers told from listeners, on the two real clips."""

import csv
from collections import Counter, defaultdict
from itertools import combinations

import numpy as np

from benchmarks import DATA, MODELS
from castlink import video
from castlink.models import Models

CLIPS = {"friends-phone": "video.mp4", "angel-one": "video.webm"}
NEAR = 0.3  # seconds from a gold point to a track's sample
LINE_SAMPLES = 3


def read_rows(clip, name):
    with (DATA / "clips" / clip / name).open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def tracks_at(tracks, row):
    """The tracks whose box holds a gold point."""
    time, point = float(row["time"]), np.array([float(row["x"]), float(row["y"])])
    for track in tracks:
        nearest = abs(track.times - time).argmin()
        box = track.boxes[nearest]
        if abs(track.times[nearest] - time) <= NEAR and (box[:2] <= point).all() and (point <= box[:2] + box[2:]).all():
            yield track


def gold_names(tracks, points):
    """The names of the gold points in each track, leaving out those that lie beyond its ends."""
    names = defaultdict(Counter)
    for row in points:
        for track in tracks_at(tracks, row):
            if track.span.start <= float(row["time"]) + 0.001 <= track.span.end:
                names[track][row["name"]] += 1
    return names


def auc(high, low):
    """The chance that one of `high` exceeds one of `low`."""
    return float(np.mean(np.array(high)[:, None] > np.array(low)))


def mouth_auc(person, lines):
    """Over each face's mean motion during each line that has one speaker."""
    speakers = Counter(line["start"] for line in lines)
    motions = {True: [], False: []}
    for track, name in person.items():
        for line in (line for line in lines if speakers[line["start"]] == 1):
            during = track.mouth[(track.times > float(line["start"])) & (track.times < float(line["end"]))]
            if np.isfinite(during).sum() >= LINE_SAMPLES:
                motions[line["name"] == name].append(np.nanmean(during))
    return auc(motions[True], motions[False]), len(motions[True]), len(motions[False])


def report(clip, models):
    tracks = video.analyse(DATA / "clips" / clip / CLIPS[clip], models).tracks
    points = read_rows(clip, "gold-faces.csv")
    found = sum(any(tracks_at(tracks, row)) for row in points)
    names = gold_names(tracks, points)
    person = {track: counts.most_common(1)[0][0] for track, counts in names.items()}
    purity = sum(names[track][name] for track, name in person.items()) / sum(c.total() for c in names.values())
    pairs = [(a, b, person[a] == person[b]) for a, b in combinations(person, 2)]
    same, different = ([a.embedding @ b.embedding for a, b, one in pairs if one == want] for want in (True, False))
    grouped = [one for a, b, one in pairs if a.group is not None and a.group == b.group]
    mouths, speaking, listening = mouth_auc(person, read_rows(clip, "gold-speakers.csv"))
    print(
        f"  {clip}: {len(tracks)} tracks, recall {found}/{len(points)}, purity {purity:.0%}, "
        f"grouped pairs right {sum(grouped)}/{len(grouped)}\n"
        f"    median cosine {np.median(same):.2f} for one person and {np.median(different):.2f} for two, "
        f"AUC {auc(same, different):.2f}; mouth AUC {mouths:.2f} ({speaking} speaking, {listening} listening)"
    )


def main():
    for models in (video.face_models(Models(MODELS, download=False)), video.FaceModels()):
        print(" and ".join(models.names.values()))
        for clip in CLIPS:
            report(clip, models)


if __name__ == "__main__":
    main()
