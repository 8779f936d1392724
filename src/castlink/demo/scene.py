"""The demo's scene: its shots, its lines, and the filming of them."""

import math
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

import av
import cv2
import numpy as np

from castlink.demo.puppets import Image, Puppet
from castlink.files import StrPath, replacing, write_file

WIDTH, HEIGHT, RATE = 768, 432, 24
VOWELS = {"a": 1.0, "o": 0.9, "e": 0.7, "u": 0.6, "i": 0.5}  # how far each opens a mouth

VANCE = Puppet("collins.jpg", lips=((204.5, 140.5), (223.0, 149.5), (243.5, 141.0)))
MARLOW = Puppet("hopper.jpg", lips=((229.0, 280.0), (266.0, 278.0), (303.0, 277.5)))


@dataclass(frozen=True, slots=True)
class View:
    """What one camera sees of a portrait, in its pixels."""

    puppet: Puppet
    centre: tuple[float, float]
    height: float


ON_VANCE = (View(VANCE, (250, 140), 264),)
ON_MARLOW = (View(MARLOW, (256, 218), 276),)
ON_BOTH = (View(VANCE, (226, 176), 336), View(MARLOW, (264, 240), 464))

# When each shot ends, and its views, side by side.
SHOTS = [
    (3.5, ON_VANCE),
    (7.0, ON_MARLOW),
    (9.25, ON_VANCE),
    (11.5, ON_MARLOW),
    (17.5, ON_BOTH),
    (21.5, ON_VANCE),
    (24.5, ON_MARLOW),
]
LINES = [
    (0.4, 3.2, VANCE, "Good morning, Admiral.\nAre we cleared for launch?"),
    (3.7, 6.8, MARLOW, "Not yet. We found a moth\nin the flight computer."),
    (7.3, 9.0, VANCE, "A real moth? With wings?"),
    (9.4, 11.3, MARLOW, "It has asked for a window seat."),
    (11.8, 14.4, VANCE, "Then tell it to buckle up.\nWe leave at noon."),
    (14.8, 17.3, MARLOW, "I'll put it on the crew list, Nora."),
    (17.7, 19.1, MARLOW, "Bring it home safely."),
    (19.5, 21.3, VANCE, "You have my word, Admiral."),
    (21.8, 24.1, MARLOW, "Then you're cleared. Enjoy the view."),
]


def make_scene(folder: StrPath) -> tuple[Path, Path, Path]:
    """Write the scene into `folder`, with its credits. Returns the video, the script and the subtitles."""
    video, script, subtitles = (Path(folder) / name for name in ("The Moth.mp4", "script.txt", "subtitles.srt"))
    for target in (script, Path(folder) / "CREDITS.txt"):
        write_file(target, (files("castlink.demo") / target.name).read_bytes())
    cues = (f"{n}\n{_stamp(start)} --> {_stamp(end)}\n{text}\n" for n, (start, end, _, text) in enumerate(LINES, 1))
    write_file(subtitles, "\n".join(cues))
    with replacing(video) as scratch:
        scratch.touch()  # A folder that cannot be written to then raises a plain OSError.
        _film(scratch)
    return video, script, subtitles


def _stamp(seconds: float) -> str:
    return f"00:00:{seconds:06.3f}".replace(".", ",")


def _film(path: Path) -> None:
    with av.open(f"file:{path}", "w", options={"movflags": "+faststart"}) as container:
        stream = container.add_stream("libx264", RATE, {"preset": "ultrafast", "crf": "25", "g": str(2 * RATE)})
        assert isinstance(stream, av.VideoStream)
        stream.codec_context.width, stream.codec_context.height = WIDTH, HEIGHT
        stream.codec_context.pix_fmt = "yuv420p"
        for number in range(round(SHOTS[-1][0] * RATE)):
            planes: Image = cv2.cvtColor(_picture(number / RATE), cv2.COLOR_BGR2YUV_I420)
            container.mux(stream.encode(av.VideoFrame.from_ndarray(planes, format="yuv420p")))
        container.mux(stream.encode())


def _picture(time: float) -> Image:
    views = next(views for end, views in SHOTS if time < end)
    return np.hstack([_shoot(view, time, WIDTH // len(views)) for view in views])


def _shoot(view: View, time: float, width: int) -> Image:
    """A view through a camera that sways a little, as if held by hand."""
    zoom = HEIGHT / view.height
    x, y = view.centre[0] + 3 * math.sin(0.9 * time), view.centre[1] + 2 * math.sin(1.3 * time)
    transform = np.array([[zoom, 0, width / 2 - zoom * x], [0, zoom, HEIGHT / 2 - zoom * y]])
    portrait = view.puppet.speaking(_opening(view.puppet, time))
    return cv2.warpAffine(portrait, transform, (width, HEIGHT), borderMode=cv2.BORDER_REFLECT)


def _opening(puppet: Puppet, time: float) -> float:
    """How far a mouth is open: it follows the vowels of the line that is being said."""
    for start, end, speaker, text in LINES:
        if speaker is puppet and start < time < end:
            vowels = [VOWELS.get(letter, 0.0) for letter in f" {text.lower()} "]
            openings = np.convolve(vowels, [0.5, 1, 0.5], "same").clip(max=1)
            return float(np.interp(time, np.linspace(start, end, len(openings)), openings))
    return 0.0
