"""Decoding a video into frames with the times that a player shows."""

import heapq
import logging
import math
from bisect import bisect_right, insort
from collections import deque
from collections.abc import Generator, Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from statistics import median

import av
from av.container import InputContainer

from castlink.files import StrPath
from castlink.hardware import cores
from castlink.media import open_media, start_time
from castlink.span import Span
from castlink.video.container import picture_stream, pixel_aspect
from castlink.video.picture import Display, Frame

log = logging.getLogger(__name__)

WHOLE = Span(0.0, math.inf)
RAW_FORMATS = {"h264", "hevc", "m4v", "mpegvideo"}  # these can only be read from their start
UNTIMED_FORMATS = {"avi", *RAW_FORMATS}  # these say when to decode a frame, but not when to show it
SKIPPING_RATE = 20  # below this many frames a second there are none to spare
AVI_LEAD = 0.5  # seconds by which a key frame there may be shown later than it is decoded
LEAP = 1.0  # seconds: no reordering of frames moves a time this far
STRAY = 10.0  # a time this far ahead of the packets around it is damaged
CUT_GROWTH, USUAL_GROUPS = 1.5, 5  # a packet this many times the median of the last few may hold a cut
FRAMES_AHEAD, MOST_THREADS = 4, 12  # Each thread holds a frame, so spare ones decode on while the caller is busy.
TICK = 1e-4  # times closer than this are one


@dataclass(frozen=True, slots=True, eq=False)
class Decoded:
    time: float
    frame: av.VideoFrame
    follows_gap: bool  # the frames just before it were skipped


class _CutForecast:
    """Whether a cut is likely among the frames being read, from the sizes of their packets.

    Frames are stored in groups, led by the one that is shown last. After a cut, little of the leader can be predicted.
    """

    def __init__(self) -> None:
        self.likely = False
        self._latest = -math.inf
        self._sizes: deque[int] = deque(maxlen=USUAL_GROUPS)

    def add(self, time: float, packet: av.Packet) -> None:
        if time > self._latest or packet.is_keyframe:
            self.likely = packet.is_keyframe or not self._sizes or packet.size > CUT_GROWTH * median(self._sizes)
            self._latest = time
            self._sizes.append(packet.size)


class Decoder:
    """Reads the picture stream of an open file. Damaged packets are counted and passed over."""

    def __init__(self, container: InputContainer, stream: av.VideoStream) -> None:
        self._container, self._stream = container, stream
        self._zero = start_time(container)
        self._untimed = container.format.name in UNTIMED_FORMATS
        self._interval = 1 / float(stream.guessed_rate or stream.average_rate or 25)
        self._can_skip = not self._untimed and self._interval < 1 / SKIPPING_RATE
        self._at_start = True
        self.pixel_aspect: Fraction = pixel_aspect(stream)
        self.skipping = False  # whether to leave out the frames that no other is predicted from, away from cuts
        self._key_times: list[float] = []
        self.damaged: list[float] = []  # about when
        self.end = 0.0  # when the latest frame leaves the screen
        stream.codec_context.thread_type = "AUTO"
        stream.codec_context.thread_count = min(cores() + FRAMES_AHEAD, MOST_THREADS)

    def decode(self, window: Span) -> Generator[Decoded]:
        """The frames in `window`, in the order shown."""
        waiting: list[float] = []  # a heap of the times of packets whose frames have not come out
        time, cut = -self._interval, _CutForecast()
        for packet in self._packets(window.start):
            if (due := self._time(packet.dts if self._untimed else packet.pts)) is not None:
                heapq.heappush(waiting, due)
                cut.add(due, packet)
                if packet.is_keyframe:
                    insort(self._key_times, due)
            is_spare = due is not None and (due < window.start - TICK or (self.skipping and not cut.likely))
            self._stream.codec_context.skip_frame = "NONREF" if is_spare and self._can_skip else "DEFAULT"
            for frame in self._frames(packet, max(time, 0.0)):
                time = self._next_time(frame, time, waiting)
                follows_gap = self._can_skip and bool(waiting) and waiting[0] < time - TICK
                while waiting and waiting[0] < time + TICK:
                    heapq.heappop(waiting)
                self.end = max(self.end, time + self._duration(frame))
                if time >= window.end - TICK:
                    return
                if time >= window.start - TICK:
                    yield Decoded(max(time, 0.0), frame, follows_gap)

    def _next_time(self, frame: av.VideoFrame, last: float, waiting: list[float]) -> float:
        """A frame's own time, unless that is missing or absurd; then it simply follows the last."""
        stamp = self._shown_at(frame)
        if stamp is None:
            return last + self._interval
        if stamp < last - LEAP and last > 0:
            self._can_skip = False  # Recordings were joined, so from here on frames must be counted.
        is_stray = last > 0 and stamp > last + STRAY and any(last < due < last + LEAP for due in waiting)
        return stamp if stamp > last and not is_stray else last + self._interval

    def key_time_before(self, time: float) -> float:
        """Where decoding would have to start again to reach a time that it has passed."""
        place = bisect_right(self._key_times, time + TICK)
        return self._key_times[place - 1] if place else 0.0

    def _time(self, stamp: int | None) -> float | None:
        base = self._stream.time_base
        return None if stamp is None or base is None else stamp * base.numerator / base.denominator - self._zero

    def _shown_at(self, frame: av.VideoFrame) -> float | None:
        if not self._untimed:
            return self._time(frame.pts)
        # A frame carries the time of the packet that pushed it out of the decoder, a fixed number of frames late.
        pushed = self._time(frame.dts)
        return None if pushed is None else pushed - self._stream.video_delay * self._interval

    def _duration(self, frame: av.VideoFrame) -> float:
        base = self._stream.time_base
        if self._untimed or not frame.duration or not base:
            return self._interval
        return frame.duration * base.numerator / base.denominator

    def _frames(self, packet: av.Packet, time: float) -> list[av.VideoFrame]:
        try:
            frames = self._stream.decode(packet)
        except av.FFmpegError:
            self.damaged.append(time)
            return []
        if packet.is_corrupt or any(frame.is_corrupt for frame in frames):
            self.damaged.append(time)
        return frames

    def _packets(self, start: float) -> Iterator[av.Packet]:
        """The packets from a key frame at or before `start`, then the empty one that drains the decoder."""
        if (start > 0 or not self._at_start) and self._container.format.name not in RAW_FORMATS:
            self._seek(self._seek_target(start - AVI_LEAD if self._untimed else start))
        self._at_start = False
        try:
            yield from (packet for packet in self._container.demux(self._stream) if packet.size)
        except av.FFmpegError:
            self.damaged.append(self.end)
        yield av.Packet()

    def _seek_target(self, time: float) -> float:
        """Where to seek so that a key frame comes by `time`. Files with no index land anywhere, so look first."""
        lead = 0.0
        while lead < time:
            self._seek(time - lead)
            with suppress(av.FFmpegError):
                for packet in self._container.demux(self._stream):
                    due = self._time(packet.dts if packet.pts is None else packet.pts)
                    if due is None or due > time + TICK:
                        break
                    if packet.is_keyframe:
                        return time - lead
            lead = max(2 * lead, 1.0)
        return 0.0 if self._untimed else -1.0  # Where times are those of display, decoding starts before zero.

    def _seek(self, time: float) -> None:
        assert self._stream.time_base
        with suppress(av.FFmpegError):  # The frames' own times then say where it stands.
            self._container.seek(round((self._zero + time) / self._stream.time_base), stream=self._stream)

    def warn_of_damage(self, path: StrPath) -> None:
        if self.damaged:
            minutes, seconds = divmod(int(self.damaged[0]), 60)
            log.warning("%s: some frames are damaged, first near %d:%02d; the rest were read", path, minutes, seconds)


def frames(path: StrPath, window: Span | None = None) -> Generator[Frame]:
    """Every frame of a video, or of a window of it, as a player shows it. A sound file has none."""
    with open_media(path) as container:
        if (stream := picture_stream(container)) is None:
            return
        decoder = Decoder(container, stream)
        display = Display(decoder.pixel_aspect)
        for decoded in decoder.decode(window or WHOLE):
            yield Frame(decoded.time, display.picture(decoded.frame))
        decoder.warn_of_damage(path)
