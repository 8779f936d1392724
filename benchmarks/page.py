"""How quick the page is with a feature's 3,000 tracks, how long a correction takes, and the exports' speed.

python -m benchmarks.page [page] [review] [export]

It needs Playwright, and `chromium` and `ffmpeg` on PATH.
"""

import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from statistics import median

import cv2
import numpy as np
from playwright.sync_api import Page, sync_playwright

import castlink
from benchmarks import DATA, MODELS
from castlink.export import export
from castlink.export.encoding import H264
from castlink.result import Result
from castlink.web.page import write_page

EPISODE = DATA / "episodes" / "buffy-s05e01"
CLIP = DATA / "clips" / "friends-phone"
FEATURE_TRACKS = 3000
CORRECTIONS = 20

# Seconds from a click until the page has stopped being busy and has been painted.
CLICK = """async (selector) => {
  const painted = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  const start = performance.now();
  document.querySelector(selector).click();
  do await painted(); while (document.body.ariaBusy === "true");
  return (performance.now() - start) / 1000;
}"""
FRAMES_A_SECOND = """async () => {
  const start = performance.now();
  let frames = 0;
  for (; performance.now() - start < 3000; frames++) await new Promise(requestAnimationFrame);
  return frames / 3;
}"""


def seconds(job: Callable[[], object]) -> float:
    start = time.perf_counter()
    job()
    return time.perf_counter() - start


@contextmanager
def browser_tab() -> Iterator[Page]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        yield browser.new_page(viewport={"width": 1366, "height": 768})


def name_episode(out: Path) -> Result:
    texts = {"script": EPISODE / "script.txt", "subtitles": EPISODE / "subtitles.srt"}
    return castlink.name(tracks=EPISODE / "tracks.jsonl.gz", **texts, models=MODELS, out=out)


def as_feature(episode: Result, out: Path) -> Result:
    """The episode four times over, cut off at 3,000 tracks, each with a portrait of its own."""
    length, letters, count = episode.lines[-1].end + 60, len(episode.script.text), len(episode.script.passages)
    tracks, lines, mentions, passages = [], [], [], []
    for part in range(4):

        def later(item, part=part):
            shift = part * length
            return item if item.start is None else replace(item, start=item.start + shift, end=item.end + shift)

        def further(item, part=part):
            return replace(item, span=(item.span[0] + part * letters, item.span[1] + part * letters))

        tracks += [replace(track, times=[round(t + part * length, 3) for t in track.times]) for track in episode.tracks]
        lines += [later(replace(line, element=line.element and line.element + part * count)) for line in episode.lines]
        mentions += map(further, episode.mentions)
        passages += [later(further(passage)) for passage in episode.script.passages]
    tracks = [replace(track, id=n, portrait=f"{n}.jpg") for n, track in enumerate(tracks[:FEATURE_TRACKS])]
    out.mkdir()
    random = np.random.default_rng(0)
    for track in tracks:
        cv2.imwrite(str(out / track.portrait), cv2.resize(random.integers(0, 255, (8, 8, 3), np.uint8), (128, 128)))
    script = replace(episode.script, text=episode.script.text * 4, passages=tuple(passages))
    return replace(episode, tracks=tuple(tracks), lines=tuple(lines), mentions=tuple(mentions), script=script)


def page(work: Path) -> None:
    episode = name_episode(work / "episode")
    with browser_tab() as tab:
        for result, out in ((episode, work / "episode"), (as_feature(episode, work / "feature"), work / "feature")):
            writing = seconds(lambda result=result, out=out: write_page(result, out))
            print(f"{len(result.tracks)} tracks, {len(result.lines)} lines, {len(result.mentions)} mentions")
            print(f"  write the page   {writing:.2f} s, {(out / 'index.html').stat().st_size / 1e6:.1f} MB")
            opening = seconds(lambda out=out: (tab.goto((out / "index.html").as_uri()), tab.evaluate(CLICK, "h1")))
            print(f"  open it          {opening:.2f} s")
            print(f"  show all faces   {tab.evaluate(CLICK, '#faces-tab'):.2f} s")
            print(f"  select a face    {tab.evaluate(CLICK, '#faces section:nth-child(3) .tile:last-child'):.2f} s")
            tab.evaluate(CLICK, "#play")
            print(f"  play             {tab.evaluate(FRAMES_A_SECOND):.0f} frames a second")


def review(work: Path) -> None:
    episode = name_episode(work / "episode")
    command = [sys.executable, "-m", "castlink", "review", work / "episode"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server, browser_tab() as tab:
        try:
            tab.goto(next(word for word in server.stdout.readline().split() if word.startswith("http")))
            times = [tab.evaluate(CLICK, "#inspector .action") for _ in range(CORRECTIONS)]
        finally:
            server.terminate()
    print(f"{CORRECTIONS} corrections on {len(episode.tracks)} tracks, click to updated page")
    print(f"  median {median(times):.2f} s, slowest {max(times):.2f} s")


def exports(work: Path) -> None:
    name_episode(work / "episode")
    for format in ("srt", "vtt", "ass", "csv", "rttm", "eaf", "otio", "edl", "script"):
        took = seconds(lambda format=format: export(work / "episode", format, work / f"export.{format}", rate=25))
        print(f"{format:8} {took:.2f} s")
    video = CLIP / "video.mp4"
    castlink.name(video, CLIP / "script.html", CLIP / "subtitles.srt", models=MODELS, out=work / "clip")
    ours = seconds(lambda: export(work / "clip", "video", work / "named.mp4"))
    settings = [word for option, value in H264[1].items() for word in (f"-{option}", value)]
    peer = seconds(
        lambda: subprocess.run(["ffmpeg", "-v", "error", "-i", video, *settings, work / "plain.mp4"], check=True)
    )
    print(f"video    {ours:.1f} s, {ours / peer:.2f} times as long as ffmpeg with the same settings and nothing drawn")


if __name__ == "__main__":
    parts = {"page": page, "review": review, "export": exports}
    with tempfile.TemporaryDirectory() as folder:
        for part in sys.argv[1:] or parts:
            parts[part](Path(folder))
