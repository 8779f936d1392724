"""Usual is 30 seconds of 360p, from `friends-phone` scaled and looped. Needs ffmpeg."""

import subprocess

from benchmarks.video_speed import CLIP_SECONDS, SCRIPT, filtered, looped


def jobs(size, folder):
    source = filtered("scale=640:360", folder, CLIP_SECONDS * min(size, 1))
    video, subtitles = looped(source, max(size, 1) * CLIP_SECONDS / 60, folder)
    sound, out = folder / "sound.m4a", folder / "out"
    subprocess.run(["ffmpeg", "-v", "error", "-i", video, "-vn", "-c", "copy", sound], check=True)
    yield "`name`", ["name", video, "--script", SCRIPT, "--subtitles", subtitles, "-o", out]
    yield "`name` with no script", ["name", video, "--subtitles", subtitles, "-o", folder / "no script"]
    yield "`name`, by `whisper-tiny`, of sound alone", ["name", sound, "--script", SCRIPT, "-o", folder / "heard"]
    yield "`export --format video`", ["export", out, "--format", "video", "-o", folder / "named.mp4"]
    yield (
        "`export --format supercut`",
        ["export", out, "--format", "supercut", "--name", "Monica", "-o", folder / "m.mp4"],
    )
    yield "`export --format faces`", ["export", out, "--format", "faces", "-o", folder / "faces"]
