"""The sound of a file as a stream of mono samples that keeps to the player's clock."""

import logging
from collections.abc import Iterable, Iterator

import av
import numpy as np
from av.audio.stream import AudioStream
from av.container import InputContainer
from av.stream import Discard, Disposition
from numpy.typing import NDArray

from castlink.files import StrPath
from castlink.media import find_tracks, open_media, start_time
from castlink.progress import progress_bar
from castlink.span import Span

log = logging.getLogger(__name__)

Samples = NDArray[np.float32]

SAMPLE_RATE = 16_000
BLOCK_SECONDS = 4  # Resampling frame by frame would cost more in calls than in arithmetic.
TOLERANCE = 0.04  # seconds by which timestamps may wander, as rounded ones do, before they mean a gap or an overlap
LONGEST_OVERLAP = 1.0  # A longer step back is a clock that started again, as in joined recordings.
LONGEST_GAP = 3600.0  # likewise for a step forward
SEEK_MARGIN = 1.0  # Decoders need a run-up.
SIDE_TRACK = Disposition.comment | Disposition.visual_impaired


def read_samples(
    path: StrPath, track: int | str | None = None, window: Span | None = None, task: str | None = None
) -> Iterator[Samples]:
    """Consecutive blocks at `SAMPLE_RATE`, from time zero or the window's start, with silence for what is missing.

    `track` is a number, counted from 1 among the audio tracks, or a language. A `task` shows a progress bar.
    """
    with open_media(path) as container:
        if (stream := min(find_tracks(container.streams.audio, track, "audio", path), key=_rank, default=None)) is None:
            return
        origin = start_time(container)
        start, end = (window.start, window.end) if window else (0.0, np.inf)
        if start > SEEK_MARGIN:
            container.seek(round((origin + start - SEEK_MARGIN) * av.time_base))
        duration = min(end, container.duration / av.time_base) - start if container.duration else None
        blocks = _lay_end_to_end(_resample(_decode(container, stream, path), origin), start, end)
        yield from _show_progress(blocks, task, duration) if task else blocks


def read_spans(blocks: Iterable[Samples], spans: Iterable[Span]) -> Iterator[Samples]:
    """The samples of each span, out of a stream that starts at zero. Spans come in order of their starts."""
    blocks = iter(blocks)
    held, position = np.empty(0, np.float32), 0
    for span in spans:
        first, last = (max(round(time * SAMPLE_RATE), 0) for time in (span.start, span.end))
        while position + len(held) < last and (block := next(blocks, None)) is not None:
            passed = min(first - position, len(held))
            held, position = np.concatenate([held[passed:], block]), position + passed
        yield held[first - position : max(first, last) - position]


def _show_progress(blocks: Iterable[Samples], task: str, duration: float | None) -> Iterator[Samples]:
    with progress_bar(task, duration) as bar:
        for block in blocks:
            yield block
            bar.update(min(len(block) / SAMPLE_RATE, (duration or np.inf) - bar.n))


def _rank(stream: AudioStream) -> tuple[bool, bool]:
    """What a player would play comes first; commentaries and audio description come last."""
    return bool(stream.disposition & SIDE_TRACK), not stream.disposition & Disposition.default


def _decode(container: InputContainer, stream: AudioStream, path: StrPath) -> Iterator[av.AudioFrame]:
    if stream.codec_context is None:
        log.warning("%s: its sound is in a format that cannot be decoded, so it goes unused", path)
        return
    for other in container.streams:
        if other is not stream:
            other.discard = Discard.all
    damaged = 0
    try:
        for packet in container.demux(stream):
            try:
                yield from packet.decode()
            except av.FFmpegError:
                damaged += 1
    except av.FFmpegError as error:
        log.warning("%s: the sound breaks off early (%s)", path, error.strerror)
    if damaged:
        log.warning("%s: %d damaged packets of sound count as silence", path, damaged)


class _Run:
    """Frames of one format that follow each other without a gap."""

    def __init__(self, start: float, frame: av.AudioFrame) -> None:
        self.end = start
        self.format = _format_of(frame)
        self._position = round(start * SAMPLE_RATE)
        self._waiting = av.AudioFifo()
        self._resampler = av.AudioResampler("flt", "mono", SAMPLE_RATE, threads=1)

    def add(self, frame: av.AudioFrame) -> bool:
        """Take a frame, and say whether a block is ready."""
        frame.pts = None  # The queue would insist on exact timestamps.
        self._waiting.write(frame)
        self.end += frame.samples / frame.sample_rate
        return self._waiting.samples >= BLOCK_SECONDS * frame.sample_rate

    def drain(self, *, last: bool = False) -> Iterator[tuple[int, Samples]]:
        waiting = self._waiting.read()
        frames = self._resampler.resample(waiting) if waiting else []
        for frame in frames + (self._resampler.resample(None) if last else []):
            # Damage can decode to any number at all.
            yield self._position, np.nan_to_num(frame.to_ndarray()[0]).clip(-4, 4)
            self._position += frame.samples


def _format_of(frame: av.AudioFrame) -> tuple[int, int, str]:
    return frame.sample_rate, frame.layout.nb_channels, frame.format.name


def _resample(frames: Iterable[av.AudioFrame], origin: float) -> Iterator[tuple[int, Samples]]:
    """Blocks at `SAMPLE_RATE`, each with the place of its first sample."""
    run = None
    last_lag = 0.0
    for frame in frames:
        time = frame.time
        if run is None:
            run = _Run(0.0 if time is None else time - origin, frame)
        lag = 0.0 if time is None else time - origin - run.end
        # One stray timestamp is damage; a jump is real once the next frame bears it out.
        jumped = abs(lag) > TOLERANCE and abs(lag - last_lag) < TOLERANCE
        last_lag = lag
        if jumped and not -LONGEST_OVERLAP < lag < LONGEST_GAP:
            origin, jumped = origin + lag, False
        if jumped or run.format != _format_of(frame):
            yield from run.drain(last=True)
            run = _Run(run.end + (lag if jumped else 0.0), frame)
        if run.add(frame):
            yield from run.drain()
    if run:
        yield from run.drain(last=True)


def _lay_end_to_end(blocks: Iterable[tuple[int, Samples]], start: float, end: float) -> Iterator[Samples]:
    """Fill the gaps between blocks with silence, and cut off what overlaps or lies outside the window."""
    position, stop = round(start * SAMPLE_RATE), np.round(end * SAMPLE_RATE)
    for first, block in blocks:
        while (gap := int(min(first - position, stop - position, BLOCK_SECONDS * SAMPLE_RATE))) > 0:
            yield np.zeros(gap, np.float32)
            position += gap
        if position >= stop:
            return
        if len(block := block[position - first : int(min(len(block), stop - first))]):
            yield block
            position += len(block)
