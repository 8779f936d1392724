"""A clip saved again in each awkward way must give the same cuts and faces. Needs ffmpeg."""

import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np

from benchmarks import DATA, MODELS
from benchmarks.video_faces import gold_names, read_rows, tracks_at
from castlink import video
from castlink.models import Models

CLIP = DATA / "clips" / "friends-phone" / "video.mp4"
X264 = "-an -c:v libx264 -preset superfast -crf 22"
BARS = 120  # pixels above and below the clip's 720
FORMS = {
    "late.mkv": "-c copy -output_ts_offset 600",
    "stream.ts": "-c copy",
    "copied.avi": "-an -c copy -bsf:v h264_mp4toannexb",
    "xvid.avi": "-an -c:v mpeg4 -q:v 4 -bf 2 -r 24000/1001",
    "variable-rate.mp4": f"{X264} -vf select='lt(t,10)+mod(n,3)' -fps_mode vfr",
    "anamorphic.mp4": f"{X264} -vf scale=720:576,setsar=64/45",
    "rotated.mp4": f"{X264} -vf transpose=clock",
    "10-bit.mkv": f"{X264} -pix_fmt yuv420p10le",
    "interlaced.mpg": "-an -c:v mpeg2video -q:v 3 -bf 2 -flags +ildct+ilme -vf fps=50,interlace",
    "black-bars.mp4": f"{X264} -vf pad=iw:ih+{2 * BARS}:0:{BARS}",
    "no-key-on-cuts.mp4": f"{X264} -sc_threshold 0 -g 48",
}


def save_again(name, folder):
    path = folder / name
    ffmpeg = ["ffmpeg", "-v", "error", "-y"]
    subprocess.run([*ffmpeg, "-i", CLIP, *FORMS[name].split(), path], check=True)
    if name == "rotated.mp4":
        sideways = path.rename(folder / "sideways.mp4")
        subprocess.run([*ffmpeg, "-i", sideways, "-c", "copy", "-metadata:s:v", "rotate=90", path], check=True)
    return path


def without_bars(track):
    stretch = 1 + 2 * BARS / 720
    return replace(track, boxes=track.boxes * [1, stretch, 1, stretch] - [0, BARS / 720, 0, 0])


def report(name, footage, original, points):
    tracks = [without_bars(track) for track in footage.tracks] if name == "black-bars.mp4" else footage.tracks
    cuts, expected = (np.array([shot.start for shot in f.shots[1:]]) for f in (footage, original))
    error = f"{abs(cuts - expected).max() * 1000:.0f} ms" if len(cuts) == len(expected) else "differ"
    pairs = [(next(tracks_at(tracks, row), None), next(tracks_at(original.tracks, row), None)) for row in points]
    cosines = [a.embedding @ b.embedding for a, b in pairs if a and b]
    mixed = sum(len(names) > 1 for names in gold_names(tracks, points).values())
    print(
        f"{name:20} cuts {error:>6}, {len(tracks)} tracks ({mixed} mixed), "
        f"recall {sum(a is not None for a, _ in pairs)}/{len(points)}, cosine to original {np.median(cosines):.2f}"
    )


def main(names):
    models = video.face_models(Models(MODELS, download=False))
    points = read_rows("friends-phone", "gold-faces.csv")
    original = video.analyse(CLIP, models)
    report("original", original, original, points)
    with tempfile.TemporaryDirectory() as folder:
        for name in names or FORMS:
            report(name, video.analyse(save_again(name, Path(folder)), models), original, points)


if __name__ == "__main__":
    main(sys.argv[1:])
