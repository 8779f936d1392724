"""A quick pass over a video that is already named, at a few frames a second."""

from collections.abc import Iterator
from pathlib import Path

from castlink.errors import InputError
from castlink.media import open_media
from castlink.progress import progress_bar
from castlink.span import Span
from castlink.video.container import picture_stream
from castlink.video.decoding import Decoded, Decoder
from castlink.video.picture import Display

EARLY = 0.25  # the share of an interval by which a frame may come before it is due


def skim(video: Path, span: Span, rate: float, title: str) -> Iterator[tuple[Decoded, Display]]:
    """About `rate` frames a second, each with the display that converts it, under a progress bar."""
    with open_media(video) as container, progress_bar(title, span.duration) as bar:
        if not (stream := picture_stream(container)):
            raise InputError(video, "this file has no picture")
        decoder = Decoder(container, stream)
        decoder.skipping = True
        display, due = Display(decoder.pixel_aspect), span.start
        for decoded in decoder.decode(span):
            if decoded.time > due - EARLY / rate:
                due = max(due, decoded.time - EARLY / rate) + 1 / rate
                yield decoded, display
                bar.update(decoded.time - span.start - bar.n)
