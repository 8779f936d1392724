"""Which files of a folder make up which episode."""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePath

from castlink.errors import InputError
from castlink.files import files_under
from castlink.pipeline.folder import CACHE_FOLDER, PORTRAITS_FOLDER, SERIES_FILES, holds_results
from castlink.result import RESULT_FILE
from castlink.series.filenames import Found, Kind, recognise

CAST_FILES = ("cast.csv", "cast.txt")
RESERVED = frozenset({CACHE_FOLDER, PORTRAITS_FOLDER, RESULT_FILE, *SERIES_FILES})


@dataclass(frozen=True, slots=True)
class EpisodeFiles:
    """Paths within the series' folder."""

    name: str  # of its result's folder
    video: str | None = None
    tracks: str | None = None
    script: str | None = None
    subtitles: str | None = None

    @property
    def paths(self) -> list[str]:
        return [path for path in (self.video, self.tracks, self.script, self.subtitles) if path]


@dataclass(frozen=True, slots=True)
class Pairing:
    episodes: tuple[EpisodeFiles, ...]
    unused: tuple[str, ...]  # scripts and subtitles that found no episode, or lost to a better fit
    cast: str | None


def pair(folder: Path, earlier: Mapping[str, str] | None = None, *, ignore: Iterable[Path] = ()) -> Pairing:
    """`earlier` gives the names that videos and tracks files had in the last run, which they keep."""
    if not folder.is_dir():
        raise InputError(folder, "there is no such folder")
    ignored = {path.resolve() for path in ignore}

    def is_no_input(path: Path) -> bool:
        return path.resolve() in ignored or holds_results(path)

    paths = [path.relative_to(folder) for path in files_under(folder, is_no_input) if path.resolve() not in ignored]
    cast = next((path.name for path in paths if path.as_posix().lower() in CAST_FILES), None)
    found = [file for path in paths if path.as_posix() != cast and (file := recognise(path))]

    def of_kind(*kinds: Kind) -> list[Found]:
        return [file for file in found if file.kind in kinds]

    videos = of_kind("video")
    dubs = _match(videos, of_kind("sound")).values()
    media = videos + [sound for sound in of_kind("sound") if sound not in dubs]
    tracks = _match(media, of_kind("tracks"), shared=False)
    leads = {*media, *(set(of_kind("tracks")) - set(tracks.values()))}
    if not leads:
        raise InputError(folder, "this folder holds no video, sound file or tracks file (.jsonl or .jsonl.gz)")
    ordered = [file for file in found if file in leads]
    scripts, subtitles = _match(ordered, of_kind("script")), _match(ordered, of_kind("subtitles"))
    episodes = tuple(
        EpisodeFiles(
            name,
            _text(None if lead.kind == "tracks" else lead),
            _text(lead if lead.kind == "tracks" else tracks.get(lead)),
            _text(scripts.get(lead)),
            _text(subtitles.get(lead)),
        )
        for lead, name in zip(ordered, _names(ordered, earlier or {}), strict=True)
    )
    used = {path for episode in episodes for path in episode.paths}
    return Pairing(episodes, tuple(path for file in found if (path := file.path.as_posix()) not in used), cast)


def _match(leads: Sequence[Found], others: Sequence[Found], *, shared: bool = True) -> dict[Found, Found]:
    """Each lead's best file: by stem, or else by episode number. A file goes only to the leads that it fits best."""
    by_key, by_number = _index(leads, lambda lead: lead.keys), _index(leads, lambda lead: _episode(lead.number))
    by_folder = _index(leads, lambda lead: [lead.path.parent])
    offers = defaultdict(list)
    for other in others:
        near = [*(lead for key in other.keys for lead in by_key[key]), *by_number[_episode(other.number)[0]]]
        alone = by_folder[other.path.parent] if other.is_plain and len(by_folder[other.path.parent]) == 1 else []
        fits = {lead: fit for lead in near + alone if (fit := _fit(lead, other, lead in alone))}
        best = max(fits.values(), default=None)
        takers = [lead for lead, fit in fits.items() if fit == best]
        # Two copies of one episode may share their text. "Episode 2" that fits two seasons alike fits neither.
        if len(takers) == 1 or (shared and len({(lead.number, lead.path.parent) for lead in takers}) == 1):
            for lead in takers:
                offers[lead].append((other.rank, [-part for part in fits[lead]], other))
    return {lead: min(own, key=lambda offer: offer[:2])[2] for lead, own in offers.items()}


def _fit(lead: Found, other: Found, alone: bool) -> tuple[int, ...] | None:
    seasons = {number[0] for number in (lead.number, other.number) if number} - {None}
    if len(seasons) > 1:
        return None
    named = bool(set(lead.keys) & set(other.keys) - {""}) or alone
    if not named and not (lead.number and other.number and lead.number[1] == other.number[1]):
        return None
    beside = lead.path.parent == other.path.parent
    return named, lead.keys[0] == other.keys[0], beside, lead.number == other.number, len(lead.words & other.words)


def _episode(number: tuple[int | None, int] | None) -> list[int | None]:
    return [number and number[1]]


def _index(leads: Sequence[Found], keys: Callable[[Found], Iterable[Hashable]]) -> dict[Hashable, list[Found]]:
    index = defaultdict(list)
    for lead in leads:
        for key in set(keys(lead)) - {None, ""}:
            index[key].append(lead)
    return index


def _names(leads: Sequence[Found], earlier: Mapping[str, str]) -> list[str]:
    """The stem, or where two episodes have one stem, as much of the path as tells them apart."""
    names = {lead: earlier[path] for lead in leads if (path := lead.path.as_posix()) in earlier}
    taken = set(RESERVED) | {name.casefold() for name in names.values()}
    for spell in (_stem, _with_folders, _whole):
        wanted = {lead: spell(lead).rstrip(". ") for lead in leads if lead not in names}
        counts = Counter(name.casefold() for name in wanted.values())
        for lead, name in wanted.items():
            if name and counts[name.casefold()] == 1 and name.casefold() not in taken:
                names[lead] = name
                taken.add(name.casefold())
    return [names.get(lead) or f"{_whole(lead)} {number}" for number, lead in enumerate(leads, 1)]


def _stem(lead: Found) -> str:
    return lead.stem


def _with_folders(lead: Found) -> str:
    return " ".join([*lead.path.parent.parts, PurePath(lead.path.name.removesuffix(".gz")).stem])


def _whole(lead: Found) -> str:
    return " ".join(lead.path.parts)


def _text(file: Found | None) -> str | None:
    return file.path.as_posix() if file else None
