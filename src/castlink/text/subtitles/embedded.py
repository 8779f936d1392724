"""Text tracks inside a video."""

import logging
import re
from collections.abc import Iterator

import av
from av.container import InputContainer
from av.stream import Discard, Disposition, Stream
from av.subtitles.stream import SubtitleStream
from av.subtitles.subtitle import AssSubtitle

from castlink.dialogue import Cue
from castlink.errors import InputError
from castlink.files import StrPath
from castlink.media import find_tracks, is_same_language, open_media, start_time
from castlink.text.subtitles.blocks import read_text_and_voice
from castlink.text.subtitles.broadcast import CODECS, read_captions
from castlink.text.subtitles.reader import finish
from castlink.text.subtitles.rows import event_text
from castlink.text.subtitles.source import OPEN_END, PICTURES

log = logging.getLogger(__name__)

_SIDE_TRACK = Disposition.forced | Disposition.comment | Disposition.descriptions
_SIDE_TITLE = re.compile(r"forc|sign|song|comment|karaoke", re.IGNORECASE)


def read_embedded(video: StrPath, track: int | str | None = None) -> list[Cue]:
    """The cues of a text track. With no such track, and none asked for, the picture's own captions or else none.

    `track` is a number, counted from 1 among the subtitle tracks, or a language. The default is a full track, not
    one of signs or forced lines, in the language of the sound.
    """
    with open_media(video) as container:
        streams = find_tracks(container.streams.subtitles, track, "subtitle", video)
        texts = [stream for stream in streams if stream.codec_context and stream.codec_context.codec.text_sub]
        if not texts:
            if track is not None:
                raise InputError(video, f'track "{track}": {PICTURES}')
            cues = finish(_captions(container, video))
            if streams and not cues:
                log.warning("%s: %s", video, PICTURES)
            return cues
        sound = min(
            container.streams.audio, key=lambda audio: not audio.disposition & Disposition.default, default=None
        )
        spoken = sound.language if sound else None
        return finish(list(_decode(container, min(texts, key=lambda stream: _rank(stream, spoken)), video)))


def _rank(stream: SubtitleStream, spoken: str | None) -> tuple[bool, ...]:
    is_side = bool(stream.disposition & _SIDE_TRACK or _SIDE_TITLE.search(stream.metadata.get("title", "")))
    return is_side, not is_same_language(stream.language, spoken), not stream.disposition & Disposition.default


def _packets(container: InputContainer, stream: Stream, video: StrPath) -> Iterator[tuple[float, av.Packet]]:
    """A stream's packets with their times."""
    for other in container.streams:
        if other.index != stream.index:
            other.discard = Discard.all
    origin = start_time(container)
    try:
        for packet in container.demux(stream):
            if packet.pts is not None and packet.size:
                yield float(packet.pts * packet.time_base) - origin, packet
    except av.FFmpegError:
        log.warning("%s: the video is damaged, so its subtitles end early", video)


def _decode(container: InputContainer, stream: SubtitleStream, video: StrPath) -> Iterator[Cue]:
    for start, packet in _packets(container, stream, video):
        end = start + (float((packet.duration or 0) * packet.time_base) or OPEN_END)
        try:
            contents = list(_contents(packet, stream))
        except av.FFmpegError:
            log.warning("%s: the subtitle at %.1f s is damaged and left out", video, start)
            continue
        yield from (Cue(max(start, 0.0), max(end, 0.0), text, speaker) for text, speaker in contents if text)


def _captions(container: InputContainer, video: StrPath) -> list[Cue]:
    picture = container.streams.best("video")
    if picture is None or not picture.codec_context or picture.codec_context.name not in CODECS:
        return []
    try:
        return read_captions(((time, bytes(packet)) for time, packet in _packets(container, picture, video)), video)
    except InputError as error:  # The user may not know that the video has any.
        log.warning("%s", error)
        return []


def _contents(packet: av.Packet, stream: SubtitleStream) -> Iterator[tuple[str, str | None]]:
    """The text and the speaker of each cue in a packet."""
    if stream.codec_context.name in ("webvtt", "subrip", "srt"):  # stored as in a file; decoding would lose the voices
        yield read_text_and_voice(bytes(packet).decode(errors="replace").replace("\r", ""))
        return
    for subtitle in stream.decode(packet):
        if isinstance(subtitle, AssSubtitle):
            # Order, layer, style, actor, three margins, effect, text.
            fields = subtitle.ass.decode(errors="replace").split(",", 8)
            yield event_text(fields[-1]), (fields[3].strip() or None) if len(fields) == 9 else None
