"""Choosing among the languages of one file."""

from collections.abc import Mapping

from castlink.errors import InputError
from castlink.text.subtitles.source import Numbered, Source


def is_same_language(wanted: str, tag: str) -> bool:
    """Files write "fre", "fra" or "fr-FR" where people write "fr"."""
    from langcodes import Language, tag_is_valid

    if tag_is_valid(wanted) and tag_is_valid(tag):
        return Language.get(wanted).language == Language.get(tag).language
    return wanted.casefold() == tag.casefold()


def choose_language(source: Source, tracks: Mapping[str, list[Numbered]]) -> list[Numbered]:
    """The cues in the language asked for, or in the first. A file with one language needs no choice."""
    if source.language is None or len(tracks) < 2:
        return next(iter(tracks.values()), [])
    for tag in sorted(tracks, key=lambda tag: tag != source.language):
        if is_same_language(source.language, tag):
            return tracks[tag]
    raise InputError(source.path, f'there are no subtitles in "{source.language}"; the file has {", ".join(tracks)}')
