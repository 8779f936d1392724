"""A small result with its files, whose names are as awkward as users can make them."""

from fractions import Fraction

import av
import cv2
import numpy as np

from castlink.cast import Person
from castlink.dialogue import Line, Scene
from castlink.footage import Media, Shot
from castlink.result import Ambiguity, NamedMention, NamedTrack, Passage, Reason, Result, Sources, TimedScript

BOLD, FORMULA, PARENT = "<b>Al</b>", "=SUM(A1)", "../Al"
WIDTH, HEIGHT, RATE, SECONDS = 160, 90, 10, 8
VIDEO = "the film #1.mkv"

SCRIPT = (
    "INT. MILL - NIGHT\r\n\r\n"
    "A sign reads 🎬🎬. Ada enters. She greets her brother. </script><i>\r\n\r\n"
    "ADA\r\nIs it on?\r\n\r\n"
    "The guard nods. It is his turn.\r\n"
)


def span_of(text):
    begin = SCRIPT.index(text)
    return begin, begin + len(text)


def mention(text, kind, name, track=None):
    return NamedMention(span_of(text), text, kind, name, 0.9, track)


def track(number, name, start, end, x, **more):
    boxes = [(x, 0.2, 0.2, 0.4), (round(x + 0.1, 2), 0.2, 0.2, 0.4)]
    return NamedTrack(number, name, 0.97 - number / 10, [start, end], boxes, portrait=f"portraits/{number}.jpg", **more)


def sample_result():
    return Result(
        title="The <Mill>",
        cast=(Person("Ada", ("Dr. Byron",), "female"), Person(BOLD), Person(FORMULA), Person(PARENT)),
        scenes=(Scene(0.0, 8.0, "INT. MILL - NIGHT"),),
        shots=(Shot(0.0, 3.5, 0), Shot(3.5, 8.0, 1)),
        tracks=(
            track(0, "Ada", 0.0, 2.0, 0.1, evidence=(Reason("speech", 2.0), Reason("mouth", -0.5))),
            track(1, BOLD, 1.0, 3.0, 0.6),
            track(2, FORMULA, 3.5, 4.5, 0.1),
            track(3, PARENT, 4.0, 5.0, 0.6),
            track(4, "Ada", 6.0, 7.5, 0.1),
            track(5, None, 6.5, 7.0, 0.6, stranger="Unknown 1"),
        ),
        lines=(
            Line(0.5, 2.0, "Is it on?", "Ada", 0.99, element=3),
            Line(2.0, 3.0, "Salt & <i>pepper</i>,\nplease.", BOLD, 0.8),
            Line(3.5, 4.5, "-1 + 2", FORMULA, 0.7),
            Line(4.0, 5.0, "Ça va.", PARENT, 0.7),
            Line(6.0, 7.0, "Who is there?", None, 0.2),
        ),
        mentions=(
            mention("Ada", "name", "Ada"),
            mention("She", "pronoun", "Ada", track=0),
            mention("her brother", "nominal", BOLD, track=1),
            mention("her", "pronoun", "Ada"),
            mention("The guard", "nominal", None),
            mention("his", "pronoun", PARENT),
        ),
        ambiguity=(Ambiguity("Ada", BOLD, 0.5), Ambiguity(BOLD, "Ada", 1.0)),
        script=TimedScript(
            SCRIPT,
            (
                Passage("heading", span_of("INT. MILL - NIGHT"), None, 0.0, 0.0),
                Passage("description", (SCRIPT.index("A sign"), span_of("<i>")[1]), None, 0.0, 0.5),
                Passage("speaker", span_of("ADA"), "Ada", 0.5, 2.0),
                Passage("speech", span_of("Is it on?"), "Ada", 0.5, 2.0),
                Passage("description", span_of("The guard nods. It is his turn."), None, 4.0, 8.0),
            ),
            matched=0.9,
        ),
        sources=Sources(video=f"../{VIDEO}", script="../script.txt"),
        media=Media(SECONDS, WIDTH, HEIGHT, (RATE, 1), has_audio=True),
        method="default",
        notes=("No <b>models</b> were found.",),
    )


def write_video(path, codec="libvpx"):
    """A picture whose grey level is 30 times the time, over a tone whose loudness is a tenth of the time."""
    with av.open(path, "w") as container:
        picture = container.add_stream(codec, RATE, bit_rate=2_000_000, width=WIDTH, height=HEIGHT, pix_fmt="yuv420p")
        sound = container.add_stream("flac", 8000, layout="mono")
        for number in range(RATE * SECONDS):
            pixels = np.full((HEIGHT, WIDTH, 3), 30 * number // RATE, np.uint8)
            container.mux(picture.encode(av.VideoFrame.from_ndarray(pixels, "rgb24")))
        times = np.arange(8000 * SECONDS) / 8000
        tone = (3276 * times * np.sin(2 * np.pi * 440 * times)).astype(np.int16)
        frame = av.AudioFrame.from_ndarray(tone[None], "s16", "mono")
        frame.sample_rate, frame.time_base, frame.pts = 8000, Fraction(1, 8000), 0
        container.mux([*sound.encode(frame), *sound.encode(), *picture.encode()])


def write_sample(root, result=None):
    """Write the inputs into `root` and the result into `root/out`, which is returned."""
    result, folder = result or sample_result(), root / "out"
    write_video(root / VIDEO)
    (root / "script.txt").write_bytes(SCRIPT.encode())
    (folder / "portraits").mkdir(parents=True)
    for number in range(6):
        cv2.imwrite(str(folder / "portraits" / f"{number}.jpg"), np.full((32, 32, 3), 40 * number, np.uint8))
    result.save(folder)
    return folder
