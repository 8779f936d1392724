"""A clip saved again in each awkward way must give the same cuts and names. Needs ffmpeg.

With --worn, both clips lose some of their quality instead.
"""

import sys
import tempfile
from dataclasses import replace
from itertools import chain
from pathlib import Path

import numpy as np

from benchmarks import print_table
from benchmarks.whole_job import CLIPS, ffmpeg, files_of, name, scores
from castlink.evaluate.names import NameMatcher
from castlink.evaluate.scores import mark_faces

CLIP, SCRIPT, SUBTITLES = files_of("friends-phone")
X264 = "-an -c:v libx264 -preset superfast -crf 22"
BARS = 120  # pixels above and below the clip's 720
FORMS = {
    "late.mkv": "-c copy -output_ts_offset 600",
    "two-sound-tracks.mkv": "-map 0:v -map 0:a -map 0:a -c copy",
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
WEAR = {
    "Black and white": "-vf format=gray",
    "240 lines": "-vf scale=-2:240",
    "Dark": "-vf eq=brightness=-0.15:contrast=0.7",
    "Grainy": "-vf noise=alls=20:allf=t",
    "Heavily compressed": "-crf 36",
    "12 frames a second": "-r 12",
    "50 frames a second": "-r 50",
}


def save_again(form, folder):
    path = folder / form
    ffmpeg(CLIP, FORMS[form], path)
    if form == "rotated.mp4":
        sideways = path.rename(folder / "sideways.mp4")
        ffmpeg(sideways, "-c copy -metadata:s:v rotate=90", path)
    return path


def without_bars(track):
    stretch = 1 + 2 * BARS / 720
    boxes = np.array(track.boxes) * [1, stretch, 1, stretch] - [0, BARS / 720, 0, 0]
    return replace(track, boxes=tuple(map(tuple, boxes)))


def row(form, result, original):
    if form == "black-bars.mp4":
        result = replace(result, tracks=tuple(map(without_bars, result.tracks)))
    cuts, expected = (np.array([shot.start for shot in one.shots[1:]]) for one in (result, original))
    error = f"{abs(cuts - expected).max() * 1000:.0f} ms" if len(cuts) == len(expected) else "other cuts"
    return form, error, len(result.tracks), *scores("friends-phone", result)


def worn(clip, options):
    film, script, subtitles = files_of(clip)
    with tempfile.TemporaryDirectory() as folder:
        copy = ffmpeg(film, f"-preset ultrafast -crf 22 {options} -c:a copy", Path(folder) / "worn.mkv")
        marks = mark_faces(name(copy, script, subtitles), film.with_name("gold-faces.csv"), NameMatcher())
    return f"{marks.accuracy:.0%} / {np.mean(~marks.right & (marks.predicted != '')):.0%}"


def main(forms):
    original = name(CLIP, SCRIPT, SUBTITLES)
    with tempfile.TemporaryDirectory() as folder:
        results = ((form, name(save_again(form, Path(folder)), SCRIPT, SUBTITLES)) for form in forms or FORMS)
        rows = (row(form, result, original) for form, result in chain([("original", original)], results))
        print_table(["Saved as", "Worst cut", "Tracks", "Faces", "Speakers"], rows)


if __name__ == "__main__":
    if "--worn" in sys.argv:
        rows = ([title, *(worn(clip, options) for clip in CLIPS)] for title, options in WEAR.items())
        print_table(["Right / wrong name", *CLIPS], rows)
    else:
        main(sys.argv[1:])
