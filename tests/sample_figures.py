"""Generated figures with known poses: a marked folder of stills, and a scripted film in which they act."""

import json
from dataclasses import dataclass
from pathlib import Path

import av
import cv2
import numpy as np

from castlink.actions.sightings import footage_stamp
from castlink.pose.body import PART_ENDS, PARTS
from castlink.pose.tracks import Poses, PoseTrack
from castlink.pose.window import AT_REST, FACE_CENTRE, FACE_HEIGHT
from castlink.span import Span

WIDTH, HEIGHT, UNIT, FPS = 320, 180, 26, 6
NAMES = "Alice", "Bruno"
SEEN_VERBS, UNSEEN_VERB = ("wave", "point", "walk", "sit"), "frown"  # Nothing in a body shows a frown.
LINE, PAUSE, LASTS = 2.0, 7.0, 2.0  # seconds
WORDS = "harbour lantern copper winter garden engine letter bridge candle market pillow ladder rocket forest".split()


def posed(angles):
    """A pose in units, from each upper and lower arm's angle outwards from hanging down."""
    pose = AT_REST.copy()
    for shoulder, outward, (upper, lower) in zip((4, 7), (-1, 1), np.reshape(angles, (2, 2)), strict=True):
        pose[shoulder + 1] = pose[shoulder] + 1.35 * np.array([outward * np.sin(upper), np.cos(upper)])
        pose[shoulder + 2] = pose[shoulder + 1] + 1.2 * np.array([outward * np.sin(lower), np.cos(lower)])
    return pose


def backdrop(random):
    image = cv2.resize(random.integers(40, 200, (3, 5, 3), np.uint8), (WIDTH, HEIGHT), interpolation=cv2.INTER_CUBIC)
    for x, y, width, height in random.integers(0, [WIDTH, HEIGHT, 70, 70], (8, 4)).tolist():
        cv2.rectangle(image, (x, y), (x + width, y + height), random.integers(30, 220, 3).tolist(), -1)
    return image


def paint(image, joints, unit, shirt):
    points, skin = joints.round().astype(int).tolist(), (226, 172, 140)

    def limb(start, end, width, colour):
        cv2.line(image, points[start], points[end], (20, 20, 20), round(width * unit) + 2, cv2.LINE_AA)
        cv2.line(image, points[start], points[end], colour, round(width * unit), cv2.LINE_AA)

    cv2.fillConvexPoly(
        image, np.int32([joints[4], joints[7], *(joints[3] + unit * np.array([[0.7, 0], [-0.7, 0]]))]), shirt
    )
    face = joints[1:3].mean(axis=0)
    cv2.ellipse(image, (face.tolist(), (0.85 * unit, 1.15 * unit), 0), skin, -1, cv2.LINE_AA)
    for eye in face + unit * np.array([[-0.17, -0.1], [0.17, -0.1]]):
        cv2.circle(image, eye.round().astype(int).tolist(), 2, (30, 20, 20), -1)
    for shoulder in (4, 7):
        limb(shoulder, shoulder + 1, 0.42, shirt)
        limb(shoulder + 1, shoulder + 2, 0.3, skin)


def still(random, places=(0.5,)):
    """A picture with a figure at each share of its width, and their joints."""
    image, people = backdrop(random), []
    for place in places:
        unit, upper = UNIT * random.uniform(0.8, 1.15), random.uniform(0, 1.3, 2)
        angles = np.column_stack([upper, upper + random.uniform(-1.8, 1.8, 2)])
        people.append(posed(angles) * unit + [WIDTH * place, 65] + random.normal(0, 6, 2))
        paint(image, people[-1], unit, random.integers(0, 200, 3).tolist())
    return image, people


def make_marked_folder(folder, n_train=40, n_test=12):
    random, rows = np.random.default_rng(0), ["image,split,part,x1,y1,x2,y2"]
    (folder / "images").mkdir(parents=True)
    for number in range(n_train + n_test):
        image, (joints,) = still(random, [random.uniform(0.3, 0.7)])
        cv2.imwrite(str(folder / "images" / f"{number:03}.jpg"), image[..., ::-1])
        for part, stick in zip(PARTS, joints[PART_ENDS], strict=True):
            ends = ",".join(map(str, random.permutation(stick).round(1).ravel()))
            rows.append(f"{number:03}.jpg,{'train' if number < n_train else 'test'},{part},{ends}")
    (folder / "sticks.csv").write_text("\n".join(rows) + "\n")
    return folder


@dataclass
class Deed:
    name: str
    lemma: str
    span: Span
    is_told: bool
    track: int


@dataclass
class Film:
    """Each shot is a line of dialogue and a pause, somewhere in which one of two figures does something."""

    files: dict[str, Path]  # the arguments of castlink.name
    deeds: list[Deed]  # one a shot
    times: np.ndarray  # (shots, frames)
    joints: np.ndarray  # (shots, 2, frames, joints, 2) in pixels; the track of a shot's figure is 2 * shot + figure


def make_film(folder, shots=60, untold=0.2, false=0.1, seed=0, video=False):
    """The script leaves out a share `untold` of the deeds, and a share `false` of those it tells never happen."""
    random, script, cues, tracks, deeds, joints = np.random.default_rng(seed), ["INT. STAGE - DAY\n"], [], [], [], []
    times = np.arange(round(shots * (LINE + PAUSE) * FPS)).reshape(shots, -1) / FPS
    verbs = np.concatenate([random.permutation([*SEEN_VERBS, UNSEEN_VERB]) for _ in range(shots)]).tolist()
    for shot, (clock, verb) in enumerate(zip(times, verbs, strict=False)):
        speaker, doer, start = shot % 2, random.integers(2), clock[0] + LINE + random.uniform(0, PAUSE - LASTS - 0.3)
        is_told = random.random() > untold
        done = UNSEEN_VERB if is_told and random.random() < false else verb
        deeds.append(Deed(NAMES[doer], done, Span(start, start + LASTS), is_told, 2 * shot + int(doer)))
        text = "You have the {} and the {} of the {}.".format(*random.choice(WORDS, 3))
        script += [f"{'':20}{NAMES[speaker].upper()}\n{'':10}{text}\n", *[f"{NAMES[doer]} {verb}s.\n"] * is_told]
        cues.append(f"{shot + 1}\n{_stamp(clock[0])} --> {_stamp(clock[0] + LINE)}\n{text}\n")
        joints.append([_moves(done if who == doer else None, (clock - start) / LASTS, who, random) for who in range(2)])
        for who, moves in enumerate(joints[-1]):
            centres = moves[:, 0] + UNIT * (FACE_CENTRE - AT_REST[0])
            sizes = np.full_like(centres, UNIT * FACE_HEIGHT)
            boxes = np.hstack([centres - sizes / 2, sizes]) / [WIDTH, HEIGHT, WIDTH, HEIGHT]
            mouth = random.random(len(clock)) + 2 * (who == speaker) * (clock < clock[0] + LINE)
            track = {"times": clock, "boxes": boxes, "mouth": mouth, "embedding": random.normal(np.eye(8)[who], 0.1)}
            tracks.append(json.dumps({"id": len(tracks)} | {key: row.tolist() for key, row in track.items()}))
    folder.mkdir(parents=True, exist_ok=True)
    files = {"script": folder / "script.txt", "subtitles": folder / "lines.srt", "tracks": folder / "tracks.jsonl"}
    for path, lines in zip(files.values(), (script, cues, tracks), strict=True):
        path.write_text("\n".join(lines))
    if video:
        _shoot(files.setdefault("video", folder / "film.mp4"), np.array(joints), random)
    return Film(files, deeds, times, np.array(joints))


def _moves(verb, progress, who, random):
    """Joints at each time. The deed runs while `progress` goes from 0 to 1, and the figure fidgets throughout."""
    during, done = np.clip(5 * np.minimum(progress, 1 - progress), 0, 1)[:, None], np.clip(progress, 0, 1)
    fidgets = np.sin(np.outer(progress, random.uniform(1, 4, 6)) + random.uniform(0, 7, 6))
    angles = [0.25, -0.3, 0.25, -0.3] + fidgets[:, :4] * [0.15, 0.6, 0.15, 0.6]
    origins = np.array([WIDTH * (0.27 + 0.46 * who), 55]) + 0.12 * UNIT * fidgets[:, 4:]
    arm, vigour = angles[:, 2:] if random.random() < 0.5 else angles[:, :2], random.uniform(0.75, 1.1)
    if verb == "wave":
        arm += during * (np.column_stack([np.full_like(done, vigour), 2.8 + 0.5 * np.sin(5 * np.pi * done)]) - arm)
    elif verb == "point":
        arm += during * (1.4 * vigour - arm)
    elif verb == "walk":
        origins[:, 0] += 1.5 * vigour * UNIT * done * random.choice([-1, 1])
    elif verb == "sit":
        origins[:, 1] += 1.3 * vigour * UNIT * done
    return np.array([posed(one) for one in angles]) * UNIT + origins[:, None]


def _shoot(path, joints, random):
    with av.open(str(path), "w") as container:
        stream = container.add_stream("libx264", FPS, width=WIDTH, height=HEIGHT, options={"preset": "ultrafast"})
        for shot in joints:
            scenery = backdrop(random)
            for figures in shot.swapaxes(0, 1):
                image = scenery.copy()
                for figure, shirt in zip(figures, [(170, 40, 50), (40, 80, 170)], strict=True):
                    paint(image, figure, UNIT, shirt)
                container.mux(stream.encode(av.VideoFrame.from_ndarray(image)))
        container.mux(stream.encode())


def _stamp(seconds):
    return f"00:{int(seconds // 60):02}:{seconds % 60:06.3f}".replace(".", ",")


def save_true_poses(film, result, folder):
    """Give a film's result its true joints, with two pixels of noise, in place of parsed ones."""
    random = np.random.default_rng(0)
    tracks = [
        PoseTrack(
            id=face.id,
            name=face.name,
            face=(face.start, face.end),
            times=face.times,
            joints=(random.normal(film.joints[divmod(face.id, 2)], 2) / [WIDTH, HEIGHT]).tolist(),
            visible=[[1] * 10] * len(face.times),
            pans=[(0, 0)] * len(face.times),
        )
        for face in result.tracks
    ]
    Poses(footage=footage_stamp(result), parser="true joints", tracks=tracks).save(folder)


def action_scores(film, actions):
    """The mean overlap (IoU) of the told deeds' windows; and the precision and recall of the untold ones."""

    def overlap(deed, action):
        shared = deed.span.overlap(action.span) * ((action.lemma, action.subject) == (deed.lemma, deed.name))
        return shared / (deed.span.duration + action.span.duration - shared)

    shown = [deed for deed in film.deeds if deed.lemma in SEEN_VERBS]
    told, found = ([one for one in actions if (one.origin == "script") == side] for side in (True, False))
    windows = [max((overlap(deed, one) for one in told), default=0) for deed in shown if deed.is_told]
    right = [any(overlap(deed, one) > 0.3 for deed in shown) for one in found]
    recalled = [any(overlap(deed, one) > 0.3 for one in found) for deed in shown if not deed.is_told]
    return np.mean(windows), np.mean(right) if right else np.nan, np.mean(recalled)
