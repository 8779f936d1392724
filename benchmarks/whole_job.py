"""The whole job on the two real clips, with less and less to go on. Needs ffmpeg.

python -m benchmarks.whole_job [WORD...]      only the cases whose title has one of the words

CASTLINK_MODELS may name another folder of models. With no Whisper in it, the default one is fetched.
"""

import logging
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from unittest.mock import patch

import castlink
from benchmarks import DATA, MODELS, print_table
from castlink import video
from castlink.evaluate.report import evaluate

CLIPS = {
    "friends-phone": ("video.mp4", "script.html", "subtitles.srt"),
    "angel-one": ("video.webm", "script.txt", "subtitles.vtt"),
}


def files_of(clip):
    return [DATA / "clips" / clip / name for name in CLIPS[clip]]


def ffmpeg(source, options, target):
    subprocess.run(["ffmpeg", "-v", "error", "-y", "-i", source, *options.split(), target], check=True)
    return target


def scores(clip, result):
    """Face-point and speaker accuracy."""
    figures = evaluate(result, [DATA / "clips" / clip])
    return [f"{figures[kind]['accuracy']:.0%}" if found else "" for kind, found in _answers(result).items()]


def _answers(result):
    return {"faces": result.tracks, "speakers": result.lines}


def name(film, script=None, subtitles=None):
    return castlink.name(film, script, subtitles, models=os.environ.get("CASTLINK_MODELS", MODELS))


def without_face_models(film, script, subtitles, scratch):
    with patch.object(video, "face_models", lambda models: video.FaceModels()):
        return name(film, script, subtitles)


def translated(film, script, subtitles, scratch):
    french = subtitles.with_suffix(".fr.vtt")
    return name(film, script, french) if french.exists() else None


CASES = {
    "Video, script and subtitles": lambda film, script, subtitles, scratch: name(film, script, subtitles),
    "The same with no face models": without_face_models,
    "The same with no sound": lambda film, script, subtitles, scratch: name(
        ffmpeg(film, "-an -c copy", scratch / "silent.mkv"), script, subtitles
    ),
    "The same with French subtitles": translated,
    "Video and script (Whisper)": lambda film, script, subtitles, scratch: name(film, script),
    "Sound alone and script (Whisper)": lambda film, script, subtitles, scratch: name(
        ffmpeg(film, "-vn -c copy", scratch / "sound.mka"), script
    ),
}


def main(words):
    logging.disable(logging.WARNING)
    rows = []
    for title, case in CASES.items():
        if not words or any(word in title for word in words):
            rows.append([title])
            for clip in CLIPS:
                with tempfile.TemporaryDirectory() as scratch:
                    result = case(*files_of(clip), Path(scratch))
                rows[-1] += scores(clip, result) if result else ["", ""]
    print_table(["Given", *(f"{clip}, {kind}" for clip in CLIPS for kind in ("faces", "speakers"))], rows)


if __name__ == "__main__":
    main(sys.argv[1:])
