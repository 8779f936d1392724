"""Small films, made on the spot from the demo's portraits."""

from fractions import Fraction
from importlib.resources import files
from types import SimpleNamespace

import av
import cv2
import numpy as np
import pytest

from castlink import video

WIDTH, HEIGHT, RATE = 320, 180, 24
# Each portrait's face: its centre and its height, in the portrait's pixels.
FACES = {"collins": ((224, 121), 112), "hopper": ((265, 228), 216)}


def photograph(name):
    data = (files("castlink.demo") / f"{name}.jpg").read_bytes()
    return cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR)[..., ::-1].copy()


PHOTOGRAPHS = {name: photograph(name) for name in FACES}


def portrait(name, x=0.5, height=0.4, size=(WIDTH, HEIGHT)):
    """A frame with one face of the given height, centred at `x` across and half way down."""
    (centre_x, centre_y), face = FACES[name]
    zoom = height * size[1] / face
    transform = np.array([[zoom, 0, x * size[0] - zoom * centre_x], [0, zoom, size[1] / 2 - zoom * centre_y]])
    source = cv2.GaussianBlur(PHOTOGRAPHS[name], (0, 0), 0.4 / zoom) if zoom < 0.5 else PHOTOGRAPHS[name]
    return cv2.warpAffine(source, transform, size, borderValue=(90, 110, 100) if name == "collins" else (30, 40, 70))


def texture(seed, size=(WIDTH, HEIGHT)):
    """A frame with no face."""
    return cv2.resize(
        np.random.default_rng(seed).integers(20, 235, (9, 16, 3), np.uint8), size, interpolation=cv2.INTER_CUBIC
    )


def write(
    path, pictures, *, codec="libx264", pixels="yuv420p", numbers=None, rate=RATE, options=None, setup=None, muxer=None
):
    """Encode RGB pictures, which are shown at `numbers` / `rate` seconds."""
    defaults = {"preset": "superfast", "crf": "20", "threads": "1"} if codec == "libx264" else {"b": "2M", "bf": "2"}
    with av.open(str(path), "w", options=muxer or {}) as container:
        stream = container.add_stream(codec, rate, defaults | (options or {}))
        stream.codec_context.height, stream.codec_context.width = pictures[0].shape[:2]
        stream.codec_context.pix_fmt = pixels
        if setup:
            setup(stream)
        for number, picture in zip(numbers or range(len(pictures)), pictures, strict=True):
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(picture), format="rgb24")
            frame.pts, frame.time_base = number, Fraction(1, rate)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
    return path


@pytest.fixture(scope="session")
def studio():
    return SimpleNamespace(portrait=portrait, texture=texture, write=write)


@pytest.fixture(scope="session")
def exchange():
    """Shot, reverse shot, and back: cuts on frames 17 and 35 of 48."""
    return [portrait("collins", 0.35)] * 17 + [portrait("hopper", 0.65)] * 18 + [portrait("collins", 0.35)] * 13


@pytest.fixture(scope="session")
def pretrained(models):
    return video.face_models(models)
