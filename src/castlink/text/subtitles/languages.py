"""Choosing among the languages of one file."""

from collections.abc import Mapping

from castlink.errors import InputError
from castlink.text.subtitles.source import Numbered, Source


def choose_language(source: Source, tracks: Mapping[str, list[Numbered]]) -> list[Numbered]:
    """The cues in the language asked for, or in the first. A file with one language needs no choice."""
    if source.language is None or len(tracks) < 2:
        return next(iter(tracks.values()), [])
    from castlink.media import is_same_language  # It brings PyAV, which reading a file seldom needs.

    for tag in sorted(tracks, key=lambda tag: tag != source.language):
        if is_same_language(source.language, tag):
            return tracks[tag]
    raise InputError(source.path, f'there are no subtitles in "{source.language}"; the file has {", ".join(tracks)}')
