"""Opening a video or sound file and finding its tracks, alike for the picture, the sound and the subtitles."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

import av
from av.container import InputContainer
from av.stream import Stream

from castlink.errors import InputError
from castlink.files import StrPath, check_file

AnyStream = TypeVar("AnyStream", bound=Stream)


@contextmanager
def open_media(path: StrPath) -> Iterator[InputContainer]:
    file = check_file(path).resolve()
    try:
        # A playlist may point anywhere, and only files may be followed.
        container = av.open(f"file:{file}", options={"protocol_whitelist": "file"})
    except av.FFmpegError as error:
        with file.open("rb") as data:
            is_mp4 = data.read(8).endswith(b"ftyp")
        cause = "the video is truncated: its index is missing" if is_mp4 else "this is not a video or sound file"
        raise InputError(path, cause) from error
    with container:
        yield container


def start_time(container: InputContainer) -> float:
    """The timestamp that a player shows as zero."""
    return (container.start_time or 0) / av.time_base


def find_tracks(streams: Sequence[AnyStream], track: int | str | None, kind: str, path: StrPath) -> list[AnyStream]:
    """The streams that a user's choice fits: a number counted from 1, a language, or None for any."""
    if track is None:
        return list(streams)
    wanted = str(track).strip()
    numbered = list(enumerate(streams, 1))
    found = [
        stream for number, stream in numbered if wanted == str(number) or is_same_language(wanted, stream.language)
    ]
    if not found:
        listed = ", ".join(f"{number} ({stream.language or 'und'})" for number, stream in numbered)
        raise InputError(path, f'there is no {kind} track "{track}"; the file has {listed or "none"}')
    return found


def is_same_language(one: str | None, other: str | None) -> bool:
    """Files write "fre", "fra" or "fr-FR" where people write "fr"."""
    if not one or not other:
        return False
    from langcodes import Language, tag_is_valid

    if tag_is_valid(one) and tag_is_valid(other):
        return Language.get(one).language == Language.get(other).language
    return one.casefold() == other.casefold()
