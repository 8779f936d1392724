"""What a file's name and place say: its kind, and the episode that it belongs to."""

import re
import unicodedata
from dataclasses import dataclass
from pathlib import PurePath
from typing import Literal

from castlink.pipeline.request import PLAIN_STEMS

Kind = Literal["video", "sound", "tracks", "script", "subtitles"]
Number = tuple[int | None, int]  # season, episode

SUFFIXES: dict[Kind, str] = {
    "video": "mp4 m4v mkv webm mov avi mpg mpeg ts m2ts mts vob wmv flv ogv mxf 3gp divx",
    "sound": "mp3 wav flac m4a aac ogg opus wma mka",
    "tracks": "jsonl jsonl.gz ndjson",
    "script": "txt fountain fdx pdf docx doc odt rtf html htm md",
    "subtitles": "srt vtt ass ssa sub sbv smi sami ttml dfxp xml scc mpl json",
}
_KINDS = {f".{suffix}": kind for kind, suffixes in SUFFIXES.items() for suffix in suffixes.split()}
_ROLES = PLAIN_STEMS | {"screenplay", "transcript", "subtitle", "subs", "sub", "captions"}
_MARKS = frozenset({"sdh", "cc", "hi", "forced", "default"})
_LANGUAGES = "english french german spanish italian portuguese dutch russian japanese chinese korean arabic"
_TAG = re.compile(rf"[a-z]{{2,3}}(?:[-_][a-z0-9]{{2,4}})?|{_LANGUAGES.replace(' ', '|')}")
_ENGLISH = re.compile(r"(?:en|eng|english)(?:[-_].*)?")
_SEASON = r"(?:season|series|saison|staffel|temporada|s)[ ._-]*(\d{1,4})"
_EPISODE = r"(?:episode|episodio|folge|ep|e)[ ._-]*(\d{1,4})(?!\d)"
_BOTH = re.compile(rf"(?<![a-z]){_SEASON}[ ._,x-]*{_EPISODE}|(?<![a-z\d])(\d{{1,2}})[x×](\d{{2,3}})(?!\d)")
_SEASON_ALONE = re.compile(rf"(?<![a-z]){_SEASON}(?!\d)")
_EPISODE_ALONE = re.compile(rf"(?<![a-z]){_EPISODE}|^(\d{{1,3}})(?![a-z\d])")


@dataclass(frozen=True, slots=True)
class Found:
    path: PurePath  # within the series' folder
    kind: Kind
    stem: str  # as written; for "video.mp4" or "script.txt" in a folder of their own, that folder's name
    keys: tuple[str, ...]  # the stem without case or punctuation, then also without ".en" or " script"
    is_plain: bool  # whether its name says only what it is
    number: Number | None
    rank: tuple[int, int]  # among subtitles that fit alike: English before other languages, whole before forced

    @property
    def words(self) -> set[str]:
        return set(re.findall(r"[^\W\d_]{2,}", _fold(self.path.with_suffix("").as_posix())))


def recognise(path: PurePath) -> Found | None:
    """None for a file that is no part of an episode."""
    suffix = "".join(path.suffixes[-2:]) if path.suffix.lower() == ".gz" else path.suffix
    if not (kind := _KINDS.get(suffix.lower())):
        return None
    stem = path.name.removesuffix(suffix)
    bare, tags = _fold(stem), []
    while kind == "subtitles" and "." in bare and (_TAG.fullmatch(tag := bare.rpartition(".")[2]) or tag in _MARKS):
        bare = bare.rpartition(".")[0]
        tags.append(tag)
    own = [word for word in _words(bare) if word not in _ROLES]
    keys: tuple[str, ...] = " ".join(_words(_fold(stem))), " ".join(_words(bare)), " ".join(own)
    if not own and path.parent.name:
        stem = path.parent.name
        keys = (" ".join(_words(_fold(stem))),)
    languages = [tag for tag in tags if tag not in _MARKS]
    foreign = bool(languages) and not any(map(_ENGLISH.fullmatch, languages))
    return Found(path, kind, stem, keys, not own, episode_number(path), ("forced" in tags, foreign))


def episode_number(path: PurePath) -> Number | None:
    """From the file's name, or else from the nearest folder that has one."""
    parts = [_fold(part) for part in reversed(path.with_suffix("").parts)]
    for depth, part in enumerate(parts):
        if both := _BOTH.search(part):
            season, episode = (int(digits) for digits in both.groups() if digits)
            return season, episode
        if alone := _EPISODE_ALONE.search(part):
            found = next(filter(None, map(_SEASON_ALONE.search, parts[depth:])), None)
            return found and int(found[1]), int(alone[1] or alone[2])
    return None


def _fold(text: str) -> str:
    return unicodedata.normalize("NFC", text).casefold()


def _words(text: str) -> list[str]:
    return [word for word in re.split(r"[\s._()\[\],-]+", text) if word]
