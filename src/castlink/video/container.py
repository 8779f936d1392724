"""What a media file holds, and refusing quickly what is not a whole one."""

from contextlib import suppress
from fractions import Fraction

import av
from av.container import InputContainer
from av.stream import Disposition

from castlink.errors import InputError
from castlink.files import StrPath
from castlink.footage import Media
from castlink.media import open_media, start_time

TEXT_FORMATS = {"tty", "bin", "xbin", "adf", "idf"}  # FFmpeg would draw these as a terminal's screen
PLAYLIST_FORMATS = {"hls", "dash", "concat", "imf"}
# These state their length in a header, so a file that ends sooner has lost its tail.
FORMATS_WITH_LENGTH = {"mov", "matroska", "avi", "flv", "asf", "mxf", "flac"}
MISSING_SECONDS, MISSING_SHARE = 1.0, 0.02  # a header may overstate the length by the larger of these
FORMATS_TIMED_FROM_ZERO = {"matroska", "flv"}  # their length may count from timestamp zero, not the first frame
SECOND_LOOK = 60  # seconds before the end; in some formats a seek to the very end finds nothing
MAX_PIXELS = 8192 * 4320
PACKETS_TO_FIRST_FRAME = 600  # a recording may begin well before its first key frame


def picture_stream(container: InputContainer) -> av.VideoStream | None:
    """The film itself: the largest picture that is not cover art."""
    films = [stream for stream in container.streams.video if not stream.disposition & Disposition.attached_pic]
    return max(
        films, key=lambda s: s.codec_context.width * s.codec_context.height if s.codec_context else 0, default=None
    )


def pixel_aspect(stream: av.VideoStream) -> Fraction:
    aspect = stream.sample_aspect_ratio
    return Fraction(aspect.numerator, aspect.denominator) if aspect else Fraction(1)


def displayed_size(frame: av.VideoFrame, aspect: Fraction) -> tuple[int, int]:
    width, height = round(frame.width * aspect), frame.height
    return (height, width) if round(frame.rotation / 90) % 2 else (width, height)


def probe(path: StrPath) -> Media:
    """What a video or sound file holds. Raises `InputError` for anything else, and for a truncated file."""
    with open_media(path) as container:
        _check_kind(container, path)
        stream = picture_stream(container)
        has_audio = bool(container.streams.audio)
        if stream is None:
            return Media(_duration(path), has_audio=has_audio)
        first = _first_frame(container, stream, path)
        rate = stream.guessed_rate or stream.average_rate
        duration = _duration(path)
        if not has_audio and rate and duration * rate < 1.5:
            raise InputError(path, "this is a still picture, not a video")
        width, height = displayed_size(first, pixel_aspect(stream))
        return Media(duration, width, height, (rate.numerator, rate.denominator) if rate else None, has_audio)


def _check_kind(container: InputContainer, path: StrPath) -> None:
    name = container.format.name
    if name in TEXT_FORMATS:
        raise InputError(path, "this is text, not a video")
    if name in PLAYLIST_FORMATS:
        raise InputError(path, "this is a playlist; give the video file itself")
    if name == "image2" or name.endswith("_pipe"):
        raise InputError(path, "this is a still picture, not a video")
    if picture_stream(container) is None and not container.streams.audio:
        subtitles = container.streams.subtitles
        raise InputError(path, "these are subtitles, not a video" if subtitles else "it holds no picture and no sound")


def _first_frame(container: InputContainer, stream: av.VideoStream, path: StrPath) -> av.VideoFrame:
    codec = stream.codec_context
    if codec is None:
        raise InputError(path, "its picture is encrypted or in a format that FFmpeg cannot decode")
    if codec.width * codec.height > MAX_PIXELS:
        raise InputError(path, f"the picture has {codec.width} x {codec.height} pixels, over the limit of 8K")
    with suppress(av.FFmpegError):
        for _, packet in zip(range(PACKETS_TO_FIRST_FRAME), container.demux(stream), strict=False):
            with suppress(av.FFmpegError):
                for frame in packet.decode():
                    return frame
    raise InputError(path, "no frame can be decoded: the video is truncated, damaged or encrypted")


def _duration(path: StrPath) -> float:
    """The length in seconds, once the file is seen to reach it."""
    with open_media(path) as container:
        if not container.duration:  # Raw streams and browsers' recordings state none.
            return _last_time(container)
        stated = container.duration / av.time_base
        kind = container.format.name.partition(",")[0]
        if kind not in FORMATS_WITH_LENGTH:
            return stated
        if kind == "avi" and (stream := picture_stream(container)) and stream.time_base:
            stated = max(stated, float(stream.frames * stream.time_base))  # FFmpeg shortens a truncated AVI's.
        zero = start_time(container)
        if kind in FORMATS_TIMED_FROM_ZERO and 0 < zero < stated:
            stated -= zero
    slack = max(MISSING_SECONDS, MISSING_SHARE * stated)
    reached = 0.0
    for lead in (0, SECOND_LOOK):
        with open_media(path) as container:
            if lead < stated:
                with suppress(av.FFmpegError):
                    container.seek(int((zero + stated - lead) * av.time_base))
            reached = max(reached, _last_time(container))
        if reached >= stated - slack:
            return reached if reached > stated + slack else stated
    where = f"at {reached:.0f} s of" if reached else "before the end of"
    raise InputError(path, f"the file is truncated: it stops {where} its {stated:.0f} s; copy or download it again")


def _last_time(container: InputContainer) -> float:
    """When the last of the packets that remain ends."""
    ends: dict[int, float] = {}
    zero = start_time(container)
    with suppress(av.FFmpegError):
        for packet in container.demux():
            if packet.size and packet.time_base:
                stamp = packet.dts if packet.pts is None else packet.pts
                before = ends.get(packet.stream_index, 0.0)
                start = before if stamp is None else float(stamp * packet.time_base) - zero
                ends[packet.stream_index] = max(before, start + float((packet.duration or 0) * packet.time_base))
    return max(ends.values(), default=0.0)
