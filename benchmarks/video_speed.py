"""Time and memory of `castlink name` on looped copies of a real clip. Needs ffmpeg, scenedetect and a Unix.

python -m benchmarks.video_speed episode          five minutes of 720p, against PySceneDetect
python -m benchmarks.video_speed frames           YuNet and SFace on every frame of the same
python -m benchmarks.video_speed film [MINUTES]   1080p, two hours by default, against ffmpeg's decoding
python -m benchmarks.video_speed 4k               five seconds of 2160p, likewise
python -m benchmarks.video_speed crowd            ten seconds of 720p with nine copies of the picture, likewise
python -m benchmarks.video_speed memory           two minutes of 360p, and twenty
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pysubs2

from benchmarks import MODELS, run_measured
from benchmarks.whole_job import ffmpeg, files_of

VIDEO, SCRIPT, SUBTITLES = files_of("friends-phone")
CLIP_SECONDS = 29.363
PEER_STEP = 8  # the every-frame peer is timed on one frame in this many of the clip, and scaled up


def measure(label, command):
    usage = run_measured(command)
    print(f"{label:28} {usage}", flush=True)
    return usage.seconds


def filtered(filters, folder, seconds=60):
    return ffmpeg(
        VIDEO, f"-t {seconds} -filter_complex {filters} -preset veryfast -crf 20 -c:a copy", folder / "source.mp4"
    )


def copies_in(minutes):
    return max(round(float(minutes) * 60 / CLIP_SECONDS), 1)


def looped(source, minutes, folder):
    """The video played over and over, with subtitles to match."""
    video, subtitles = folder / f"{minutes}.mp4", folder / f"{minutes}.srt"
    copies = copies_in(minutes)
    loop = ["-stream_loop", str(copies - 1), "-i", source, "-c", "copy", video]
    subprocess.run(["ffmpeg", "-v", "error", "-y", *loop], check=True)
    cues = pysubs2.SSAFile()
    for copy in range(copies):
        again = pysubs2.load(str(SUBTITLES))
        again.shift(s=copy * CLIP_SECONDS)
        cues.extend(again)
    cues.save(str(subtitles))
    return video, subtitles


def whole_job(video, subtitles):
    with tempfile.TemporaryDirectory() as out:
        inputs = [video, "--script", SCRIPT, "--subtitles", subtitles, "--models", MODELS]
        return measure("castlink name", [sys.executable, "-m", "castlink", "name", *inputs, "-o", out])


def decoding(video):
    return measure("ffmpeg, decoding only", ["ffmpeg", "-v", "error", "-i", video, "-f", "null", "-"])


def against_ffmpeg(video, subtitles):
    print(f"{whole_job(video, subtitles) / decoding(video):.2f} of ffmpeg's time")


def episode(folder):
    video, subtitles = looped(VIDEO, 5, folder)
    ours = whole_job(video, subtitles)
    shots = measure("PySceneDetect", ["scenedetect", "-i", video, "-o", folder, "detect-adaptive"])
    print(f"{ours / shots:.2f} of PySceneDetect's time")


def frames(_folder):
    """What OpenCV's YuNet, at half size, and SFace take for the frames, leaving out their decoding."""
    import cv2

    from castlink.video.recognisers import SFACE, YUNET

    detector = cv2.FaceDetectorYN.create(str(MODELS / YUNET.filename), "", (640, 360), 0.7)
    recogniser = cv2.FaceRecognizerSF.create(str(MODELS / SFACE.filename), "")
    capture, seconds = cv2.VideoCapture(str(VIDEO)), 0.0
    while all(capture.grab() for _ in range(PEER_STEP)):
        frame = cv2.resize(capture.retrieve()[1], (640, 360))
        start = time.perf_counter()
        faces = detector.detect(frame)[1]
        for face in [] if faces is None else faces:
            recogniser.feature(recogniser.alignCrop(frame, face))
        seconds += time.perf_counter() - start
    print(f"YuNet and SFace on every frame of five minutes: {seconds * PEER_STEP * 10:.0f} s")


def film(folder, minutes=120):
    """ffmpeg decodes a twentieth of it, before and after, since every copy takes it as long."""
    source = filtered("scale=1920:1080", folder)
    part, _ = looped(source, float(minutes) / 20, folder)
    before, ours, after = decoding(part), whole_job(*looped(source, minutes, folder)), decoding(part)
    print(f"{ours / ((before + after) / 2 * copies_in(minutes) / copies_in(float(minutes) / 20)):.2f} of ffmpeg's time")


def four_k(folder):
    against_ffmpeg(filtered("scale=3840:2160", folder, 5), SUBTITLES)


def crowd(folder):
    tiles = "scale=426:240,split=3,hstack=3,split=3,vstack=3"
    against_ffmpeg(filtered(tiles, folder, 10), SUBTITLES)


def memory(folder):
    source = filtered("scale=640:360", folder)
    for minutes in (2, 20):
        whole_job(*looped(source, minutes, folder))


if __name__ == "__main__":
    which, *arguments = sys.argv[1:] or ["episode"]
    jobs = {"episode": episode, "frames": frames, "film": film, "4k": four_k, "crowd": crowd, "memory": memory}
    with tempfile.TemporaryDirectory() as scratch:
        jobs[which](Path(scratch), *arguments)
