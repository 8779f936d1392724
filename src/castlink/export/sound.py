"""A stretch of a film's sound, sample for sample, for putting under re-encoded pictures."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import av
import numpy as np
from numpy.typing import NDArray

from castlink.media import open_media, start_time
from castlink.span import Span

RATE = 48_000
DRIFT = RATE // 20  # timestamps are coarser than samples, so only a larger jump is a gap in the sound
LEAD = 1.0  # seconds decoded before a window, since seeking is inexact

Samples = NDArray[np.float32]  # (2, n)


def stereo(path: Path, window: Span) -> Iterator[Samples]:
    """Exactly the window's length of sound, with silence wherever the file has none."""
    done, last = round(window.start * RATE), round(window.end * RATE)
    for position, samples in _decoded(path, window.start):
        yield from _silence(min(position, last) - done)
        done = max(done, min(position, last))
        if done == last:
            return
        if (part := samples[:, done - position : last - position]).size:
            yield part
            done += part.shape[1]
    yield from _silence(last - done)


def _silence(length: int) -> Iterator[Samples]:
    for start in range(0, length, RATE):
        yield np.zeros((2, min(RATE, length - start)), np.float32)


def _decoded(path: Path, start: float) -> Iterator[tuple[int, Samples]]:
    """The sound from before `start` on, in pieces, each with the number of its first sample."""
    with open_media(path) as container:
        zero, stream = start_time(container), container.streams.best("audio")
        if not stream:
            return
        if start > LEAD:
            with suppress(av.FFmpegError):
                container.seek(round((zero + start - LEAD) * av.time_base))
        resamplers: dict[tuple[str, str, int], av.AudioResampler] = {}  # A broadcast changes its channels midway.
        position = None
        for packet in container.demux(stream):
            try:
                frames = [frame for frame in packet.decode() if isinstance(frame, av.AudioFrame)]
            except av.FFmpegError:  # A damaged packet becomes silence.
                continue
            for frame in frames:
                stamped = (position or 0) if frame.time is None else round((frame.time - zero) * RATE)
                if position is None or abs(stamped - position) > DRIFT + frame.samples * RATE / frame.rate:
                    position = stamped
                kind = frame.format.name, frame.layout.name, frame.rate
                resampler = resamplers.setdefault(kind, av.AudioResampler("fltp", "stereo", RATE))
                for piece in resampler.resample(frame):
                    yield position, np.asarray(piece.to_ndarray(), np.float32)
                    position += piece.samples
