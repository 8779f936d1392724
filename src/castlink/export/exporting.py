"""One entry for every format: choose what to export, make sure that nothing is overwritten, and write."""

from dataclasses import replace
from pathlib import Path
from typing import get_args

from castlink.appearances import presences
from castlink.cast import Cast
from castlink.errors import CastlinkError, InputError
from castlink.export import eaf, edl, otio, rttm, script, subtitles, tables
from castlink.export.choices import Format, TableKind
from castlink.export.guard import check_target
from castlink.files import StrPath, remove_scratches, replacing, write_file
from castlink.result import RESULT_FILE, Result, load

NAMES_TO_SUGGEST = 20


def export(
    result_folder: StrPath,
    format: Format,
    path: StrPath,
    *,
    name: str | None = None,
    table: TableKind = "appearances",
    min_confidence: float = 0.0,
    rate: float | None = None,
    font: StrPath | None = None,
) -> None:
    """Write the result in `result_folder` to `path`, whole or not at all.

    `name` keeps one person alone, and names below `min_confidence` become unknown. `table` is for CSV, `rate`
    (frames a second) for OTIO and EDL, and `font` for names drawn on a video.
    """
    result, path = load(result_folder), Path(path)
    folder = Path(result_folder) if Path(result_folder).is_dir() else Path(result_folder).parent
    check_target(path, result, folder, is_folder=format == "faces")
    result = _without_doubtful(result, min_confidence)
    if name is not None:
        result = _one_person(result, name, folder)
    if lack := _lack(result, format, name):
        raise InputError(folder / RESULT_FILE, lack)

    remove_scratches(path)
    match format:
        case "srt":
            write_file(path, subtitles.srt(result.lines))
        case "vtt":
            write_file(path, subtitles.vtt(result.lines))
        case "ass":
            write_file(path, subtitles.ass(result.lines))
        case "csv":
            write_file(path, tables.csv_table(result, table))
        case "rttm":
            write_file(path, rttm.rttm(result))
        case "eaf":
            with replacing(path) as scratch:
                eaf.write_eaf(result, folder, scratch)
        case "otio":
            write_file(path, otio.otio(result, folder, rate))
        case "edl":
            write_file(path, edl.edl(result, folder, rate))
        case "script":
            write_file(path, script.resolved_script(result))
        case "video":
            from castlink.export.movies import write_named_video  # Text formats need not wait for the codecs to load.

            write_named_video(result, folder, path, font)
        case "supercut":
            from castlink.export.movies import write_supercut

            write_supercut(result, folder, path)
        case "faces":
            from castlink.export.faces import write_faces

            write_faces(result, folder, path)
        case _:
            raise CastlinkError(f"there is no format {format!r}; choose from {', '.join(get_args(Format))}")


def _lack(result: Result, format: Format, name: str | None) -> str | None:
    """Why this format cannot be made from this result, if it cannot."""
    if format in ("srt", "vtt", "ass", "rttm") and not result.lines:
        return "there are no spoken lines to export"
    if format == "script" and not result.script:
        return "this result was made without a script"
    if format in ("video", "supercut") and not (result.sources.video and result.media and result.media.width):
        return "this result was made without a video"
    if format == "supercut" and name is None:
        return f"a supercut shows one person; choose with --person from {_seen_or_heard(result)}"
    if format in ("supercut", "faces") and not result.tracks:
        return f"{name} is never seen" if name else "there are no faces to export"
    if format in ("eaf", "otio", "edl") and any(track.picture for track in result.tracks):
        return f"still pictures have no times to export as {format}"
    return None


def _without_doubtful(result: Result, least: float) -> Result:
    return replace(
        result,
        tracks=tuple(replace(track, name=None) if track.confidence < least else track for track in result.tracks),
        lines=tuple(replace(line, speaker=None) if line.confidence < least else line for line in result.lines),
        mentions=tuple(replace(one, name=None) if one.confidence < least else one for one in result.mentions),
    )


def _one_person(result: Result, name: str, folder: Path) -> Result:
    if person := Cast(result.cast).find(name):
        name = person.name
    elif all(track.stranger != name for track in result.tracks):
        raise InputError(folder / RESULT_FILE, f'nobody is called "{name}"; there are {_seen_or_heard(result)}')
    return replace(
        result,
        tracks=tuple(track for track in result.tracks if (track.name or track.stranger) == name),
        lines=tuple(line for line in result.lines if line.speaker == name),
        mentions=tuple(mention for mention in result.mentions if mention.name == name),
    )


def _seen_or_heard(result: Result) -> str:
    names = [person.label for person in presences(result) if person.name or person.stranger]
    return ", ".join(names[:NAMES_TO_SUGGEST]) + (" and others" if len(names) > NAMES_TO_SUGGEST else "")
