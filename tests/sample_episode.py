"""A made-up episode with known answers: a script, subtitles and face tracks, as files."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np

PEOPLE = {"Alice": "She", "Bruno": "He", "Clara": "She", "David": "He"}
WORDS = """harbour lantern copper winter garden engine letter bridge candle market pillow ladder rocket forest
basket mirror window tunnel silver button cellar meadow ticket barrel ribbon saddle orchard kettle""".split()
LINE, PAUSE = 2.5, 0.5  # seconds
LEFT, RIGHT, BACK = [0.15, 0.2, 0.2, 0.35], [0.6, 0.2, 0.2, 0.35], [0.45, 0.05, 0.05, 0.08]


@dataclass
class SampleEpisode:
    files: dict[str, Path]  # the arguments of castlink.name
    faces: list[str | None]  # the true name of each track, by id
    speakers: list[str]

    def accuracy(self, result):
        return np.mean([track.name == self.faces[track.id] for track in result.tracks])


def make_episode(
    folder, *, people=PEOPLE, scenes=8, turns=8, noise=0.5, descriptions=True, strangers=True, seed=0, series=None
):
    """Two people talk in each scene. The camera shows the speaker, the listener or both, and at times a stranger.

    Episodes with one `series` number have the same faces.
    """
    random, names = np.random.default_rng(seed), list(people)
    casting = random if series is None else np.random.default_rng([series, 1])
    looks = dict(zip([*names, None], casting.normal(size=(len(names) + 1, 64)), strict=True))
    script, cues, tracks, faces, speakers, now = [], [], [], [], [], 1.0

    def show(name, box, talking=False):
        times = np.arange(now, now + LINE, 0.25)
        mouth = random.random(len(times)) + 2 * talking
        embedding = looks[name] + noise * random.normal(size=64)
        track = {"times": times.tolist(), "boxes": [box] * len(times), "embedding": embedding.tolist()}
        tracks.append(json.dumps({"id": len(tracks), **track, "mouth": mouth.tolist()}))
        faces.append(name)

    for scene in range(scenes):
        pair = [names[scene % len(names)], names[(scene + 1 + scene // len(names) % 2) % len(names)]]
        script.append(f"INT. {WORDS[scene % len(WORDS)].upper()} - DAY\n")
        if descriptions:
            script.append(f"{pair[0]} opens the door. {people[pair[0]]} smiles at {pair[1]}.\n")
            show(pair[0], LEFT)
            now += LINE + PAUSE
        for turn in range(turns):
            speaker, listener = pair[turn % 2], pair[1 - turn % 2]
            call = f", {listener}" if turn % 3 == 0 and listener != speaker else ""
            text = "You have the {} and the {} of the {}{}.".format(*random.choice(WORDS, 3), call)
            script.append(f"{'':20}{speaker.upper()}\n{'':10}{text}\n")
            cues.append(f"{len(cues) + 1}\n{_clock(now)} --> {_clock(now + LINE)}\n{text}\n")
            speakers.append(speaker)
            framing = random.choice(["speaker", "listener", "both"], p=[0.5, 0.2, 0.3])
            if framing != "listener":
                show(speaker, (LEFT, RIGHT)[turn % 2], talking=True)
            if framing != "speaker" and listener != speaker:
                show(listener, (RIGHT, LEFT)[turn % 2])
            if strangers and framing == "both":
                show(None, BACK)
            now += LINE + PAUSE
        now += 8

    files = {"script": folder / "script.txt", "subtitles": folder / "subtitles.srt", "tracks": folder / "tracks.jsonl"}
    folder.mkdir(parents=True, exist_ok=True)
    for path, lines in zip(files.values(), (script, cues, tracks), strict=True):
        path.write_text("\n".join(lines), encoding="utf-8")
    return SampleEpisode(files, faces, speakers)


def _clock(seconds):
    return f"{int(seconds // 3600):02}:{int(seconds % 3600 // 60):02}:{seconds % 60:06.3f}".replace(".", ",")
