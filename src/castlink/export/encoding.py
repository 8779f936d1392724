"""Writing windows of a video one after another, with their sound, as a file that plays anywhere."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from itertools import chain
from pathlib import Path

import av
import numpy as np
from av.container import OutputContainer
from av.video.reformatter import VideoReformatter

from castlink.errors import InputError
from castlink.export import sound
from castlink.files import replacing
from castlink.footage import Media
from castlink.media import open_media, start_time
from castlink.span import Span
from castlink.video import Frame, frames
from castlink.video.container import picture_stream
from castlink.video.decoding import UNTIMED_FORMATS

TIME_BASE = Fraction(1, 90_000)  # frames keep their own times, so a varying rate stays in step with the sound
H264 = "libx264", {"preset": "veryfast", "crf": "20"}, "aac"
VP9 = "libvpx-vp9", {"deadline": "realtime", "cpu-used": "8", "row-mt": "1", "crf": "30", "b": "0"}, "libopus"
CODECS = {".mp4": H264, ".m4v": H264, ".mov": H264, ".mkv": H264, ".webm": VP9}
KEY_FRAME_SECONDS = 2  # for quick seeking
BT709 = 1  # FFmpeg's number for that colour space, and for its primaries and its transfer curve


def write_movie(
    source: Path,
    media: Media,
    windows: Sequence[Span],
    path: Path,
    *,
    report: Callable[[float], object],
    paint: Callable[[Frame], None] | None = None,
) -> None:
    """Encode at the size that `media` gives. `paint` draws on each frame, and `report` is told the seconds done."""
    write_joined([(source, window) for window in windows], media, path, report=report, paint=paint)


def write_joined(
    parts: Sequence[tuple[Path, Span]],
    media: Media,
    path: Path,
    *,
    report: Callable[[float], object],
    paint: Callable[[Frame], None] | None = None,
) -> None:
    """As `write_movie`, from windows of several videos. Those of another shape get black bars."""
    if path.suffix.lower() not in CODECS:
        raise InputError(path, f"a video's name must end in one of {', '.join(CODECS)}")
    picture_codec, options, sound_codec = CODECS[path.suffix.lower()]
    with replacing(path) as scratch, av.open(f"file:{scratch.absolute()}", "w") as output:
        picture = _add_picture(output, picture_codec, options, media) if media.width else None
        samples = chain.from_iterable(sound.stereo(source, window) for source, window in parts)
        soundtrack = _Soundtrack(output, sound_codec, samples) if media.has_audio else None
        reformatter = VideoReformatter()
        for time, frame in _joined(parts):
            assert picture
            if paint:
                paint(frame)
            image = av.VideoFrame.from_ndarray(_with_bars(frame.rgb, media), "rgb24")
            image = reformatter.reformat(image, *_even_size(media), "yuv420p", dst_colorspace="ITU709")
            image.pts, image.time_base = round(time / TIME_BASE), TIME_BASE
            output.mux(picture.encode(image))
            if soundtrack:
                soundtrack.write_until(time)
            report(time)
        if soundtrack:
            soundtrack.finish()
        if picture:
            output.mux(picture.encode())


def rewrap(source: Path, media: Media, path: Path, *, report: Callable[[float], object]) -> bool:
    """Copy the picture into an MP4 untouched, which is many times quicker than encoding. False if it cannot be done."""
    with open_media(source) as container:
        stream = picture_stream(container)
        if not stream or container.format.name in UNTIMED_FORMATS or not stream.time_base:
            return False
        if (stream.codec_context.name, stream.codec_context.pix_fmt) != ("h264", "yuv420p"):
            return False
        zero = round(start_time(container) / stream.time_base)
        try:
            with replacing(path) as scratch, av.open(f"file:{scratch.absolute()}", "w") as output:
                copy = output.add_stream_from_template(stream)
                samples = sound.stereo(source, Span(0.0, media.duration))
                soundtrack = _Soundtrack(output, "aac", samples) if media.has_audio else None
                for packet in (packet for packet in container.demux(stream) if packet.size):
                    packet.pts, packet.dts = (None if at is None else at - zero for at in (packet.pts, packet.dts))
                    time = float((packet.dts or 0) * stream.time_base)
                    packet.stream = copy
                    output.mux(packet)
                    if soundtrack:
                        soundtrack.write_until(time)
                    report(time)
                if soundtrack:
                    soundtrack.finish()
        except av.FFmpegError:  # An MP4 is stricter about timestamps than most containers.
            return False
    return True


def _add_picture(output: OutputContainer, codec: str, options: dict[str, str], media: Media) -> av.VideoStream:
    rate = Fraction(*media.frame_rate or (25, 1))
    stream = output.add_stream(codec, rate, options)
    assert isinstance(stream, av.VideoStream)
    context = stream.codec_context
    context.width, context.height, context.pix_fmt = *_even_size(media), "yuv420p"
    context.time_base, context.gop_size, context.thread_type = TIME_BASE, round(KEY_FRAME_SECONDS * rate), "AUTO"
    context.colorspace = context.color_primaries = context.color_trc = BT709
    return stream


def _even_size(media: Media) -> tuple[int, int]:
    """Colour is stored at half the size, so each side must be even."""
    return media.width + media.width % 2, media.height + media.height % 2


def _with_bars(rgb: np.ndarray, media: Media) -> np.ndarray:
    height, width, _ = rgb.shape
    rows = max(width * media.height // media.width - height, 0) // 2
    columns = max(height * media.width // media.height - width, 0) // 2
    return np.pad(rgb, ((rows, rows), (columns, columns), (0, 0))) if rows or columns else rgb


def _joined(parts: Sequence[tuple[Path, Span]]) -> Iterator[tuple[float, Frame]]:
    """The frames of all windows, each with its time in the new film."""
    offset = 0.0
    for source, window in parts:
        for frame in frames(source, window):
            yield max(offset + frame.time - window.start, 0.0), frame
        offset += window.duration


class _Soundtrack:
    """Encodes sound as far as the picture has come, which keeps the file interleaved and the memory flat."""

    def __init__(self, output: OutputContainer, codec: str, samples: Iterator[sound.Samples]) -> None:
        stream = output.add_stream(codec, sound.RATE, layout="stereo")
        assert isinstance(stream, av.AudioStream)
        self._output, self._stream, self._samples, self._written = output, stream, samples, 0

    def write_until(self, time: float) -> None:
        while self._written < time * sound.RATE and (samples := next(self._samples, None)) is not None:
            frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(samples), "fltp", "stereo")
            frame.sample_rate, frame.time_base, frame.pts = sound.RATE, Fraction(1, sound.RATE), self._written
            self._output.mux(self._stream.encode(frame))
            self._written += frame.samples

    def finish(self) -> None:
        self.write_until(np.inf)
        self._output.mux(self._stream.encode())
