"""Time and memory on looped copies of a real clip, beside the peers. Needs ffmpeg and a Unix.

python -m benchmarks.video_speed episode        five minutes of 720p, against PySceneDetect and every-frame faces
python -m benchmarks.video_speed film [MINUTES] 1080p, two hours by default, against ffmpeg's decoding
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pysubs2

from benchmarks import DATA, MODELS

CLIP = DATA / "clips" / "friends-phone"
CLIP_SECONDS = 29.363
FFMPEG = ["ffmpeg", "-v", "error", "-y"]
PEER_STEP = 8  # the every-frame peer is timed on one frame in this many of the clip, and scaled up
ANALYSE = """
import sys
from castlink import video
from castlink.models import Models
video.analyse(sys.argv[1], video.face_models(Models.at(sys.argv[2], download=False)))
"""


def measure(label, command):
    start = time.perf_counter()
    process = subprocess.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    seconds = time.perf_counter() - start
    if status:
        sys.exit(f"{label} failed: {command}")
    megabytes = usage.ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)
    print(
        f"{label:28} {seconds:6.1f} s, {usage.ru_utime + usage.ru_stime:6.1f} s of CPU, {megabytes:5.0f} MB", flush=True
    )
    return seconds


def looped(source, copies, folder):
    """The video played `copies` times, with subtitles to match."""
    video, subtitles = folder / "looped.mp4", folder / "looped.srt"
    subprocess.run([*FFMPEG, "-stream_loop", str(copies - 1), "-i", source, "-c", "copy", video], check=True)
    cues = pysubs2.SSAFile()
    for copy in range(copies):
        again = pysubs2.load(str(CLIP / "subtitles.srt"))
        again.shift(s=copy * CLIP_SECONDS)
        cues.extend(again)
    cues.save(str(subtitles))
    return video, subtitles


def whole_job(video, subtitles):
    inputs = [video, "--script", CLIP / "script.html", "--subtitles", subtitles, "--models", MODELS]
    return measure("castlink name", [sys.executable, "-m", "castlink", "name", *inputs, "-o", video.parent / "out"])


def video_stage(video):
    return measure("castlink, video stage only", [sys.executable, "-c", ANALYSE, video, MODELS])


def every_frame_seconds():
    """What OpenCV's YuNet, at half size, and SFace take for the clip's frames, leaving out their decoding."""
    import cv2

    from castlink.video.recognisers import SFACE, YUNET

    detector = cv2.FaceDetectorYN.create(str(MODELS / YUNET.filename), "", (640, 360), 0.7)
    recogniser = cv2.FaceRecognizerSF.create(str(MODELS / SFACE.filename), "")
    capture, seconds = cv2.VideoCapture(str(CLIP / "video.mp4")), 0.0
    while all(capture.grab() for _ in range(PEER_STEP)):
        frame = cv2.resize(capture.retrieve()[1], (640, 360))
        start = time.perf_counter()
        faces = detector.detect(frame)[1]
        for face in [] if faces is None else faces:
            recogniser.feature(recogniser.alignCrop(frame, face))
        seconds += time.perf_counter() - start
    return seconds * PEER_STEP


def episode(folder):
    copies = 10
    video, subtitles = looped(CLIP / "video.mp4", copies, folder)
    ours = {"video stage": video_stage(video), "whole job": whole_job(video, subtitles)}
    shots = measure("PySceneDetect", [sys.executable, "-m", "scenedetect", "-i", video, "detect-adaptive"])
    faces = every_frame_seconds() * copies
    print(f"{'YuNet and SFace, every frame':28} {faces:6.1f} s")
    for job, seconds in ours.items():
        print(f"{job}: {seconds / shots:.2f} of PySceneDetect's time, {faces / seconds:.1f} times every-frame speed")


def film(folder, minutes=120):
    source = folder / "1080p.mp4"
    encoding = ["-vf", "scale=1920:1080", "-preset", "veryfast", "-crf", "20", "-c:a", "copy"]
    subprocess.run([*FFMPEG, "-i", CLIP / "video.mp4", *encoding, source], check=True)
    video, subtitles = looped(source, round(float(minutes) * 60 / CLIP_SECONDS), folder)
    ours = {"video stage": video_stage(video), "whole job": whole_job(video, subtitles)}
    decoding = measure("ffmpeg, decoding only", [*FFMPEG, "-i", video, "-f", "null", "-"])
    for job, seconds in ours.items():
        print(f"{job}: {seconds / decoding:.2f} of ffmpeg's time")


if __name__ == "__main__":
    which, *arguments = sys.argv[1:] or ["episode"]
    with tempfile.TemporaryDirectory() as scratch:
        {"episode": episode, "film": film}[which](Path(scratch), *arguments)
