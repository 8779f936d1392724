"""`castlink name`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from castlink.cli.options import CastOption, GalleryOption, ModelsOption, OutOption, PortraitsOption
from castlink.errors import CastlinkError, InputError

app = typer.Typer()


def seconds(text: str) -> float:
    """`90`, `1:30` and `0:01:30,0` are the same time."""
    try:
        parts = [float(part) for part in text.replace(",", ".").split(":")]
    except ValueError as error:
        raise typer.BadParameter(f'"{text}" is no time; write seconds, or 1:30, or 1:02:30') from error
    return sum(part * 60**place for place, part in enumerate(reversed(parts)))


@app.command()
def name(
    out: OutOption,
    video: Annotated[
        Path | None, typer.Argument(metavar="[VIDEO]", help="A video, a sound file or a folder of episodes.")
    ] = None,
    script: Annotated[Path | None, typer.Option(metavar="FILE", help="Screenplay or transcript.")] = None,
    subtitles: Annotated[Path | None, typer.Option(metavar="FILE", help="[default: the video's own]")] = None,
    tracks: Annotated[Path | None, typer.Option(metavar="FILE", help="Face tracks from another tracker.")] = None,
    cast: CastOption = None,
    gallery: GalleryOption = None,
    portraits: PortraitsOption = None,
    method: Annotated[
        str, typer.Option(metavar="NAME", help="Or random, cour, boj, unidir, unidir-mouths, unicor, unif, bidir.")
    ] = "mixture",
    models: ModelsOption = None,
    start: Annotated[float | None, typer.Option(parser=seconds, metavar="TIME", help="Begin here, as in 1:30.")] = None,
    end: Annotated[float | None, typer.Option(parser=seconds, metavar="TIME", help="Stop here.")] = None,
    subtitle_track: Annotated[str | None, typer.Option(metavar="TRACK", help="Number (from 1) or language.")] = None,
    audio_track: Annotated[str | None, typer.Option(metavar="TRACK", help="Number (from 1) or language.")] = None,
    sync: Annotated[bool, typer.Option(help="Move subtitles that are out of step with the video.")] = True,
    voices: Annotated[bool, typer.Option(help="Tell speakers apart by their voices.")] = True,
    workers: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Episodes at once [default: by the cores].")
    ] = None,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run episodes on this Dask cluster.")] = None,
) -> None:
    """Name the faces, lines and mentions of a video, or of a folder of episodes."""
    import castlink
    from castlink.cli.summary import summarise

    settings: dict[str, Any] = {
        "cast": cast,
        "gallery": gallery,
        "portraits": portraits,
        "method": method,
        "models": models,
        "start": start,
        "end": end,
        "subtitle_track": subtitle_track,
        "audio_track": audio_track,
        "sync": sync,
        "voices": voices,
    }
    if video and video.is_dir():
        if script or subtitles or tracks:
            cause = (
                "this is a folder, whose episodes find their own files; leave out --script, --subtitles and --tracks"
            )
            raise InputError(video, cause)
        _name_series(video, out, workers=workers, scheduler=scheduler, **settings)
    elif workers or scheduler:
        raise CastlinkError("--workers and --scheduler are for a series; give the folder of its episodes")
    else:
        print(summarise(castlink.name(video, script, subtitles, tracks=tracks, out=out, **settings), out))


def _name_series(folder: Path, out: Path, **settings: Any) -> None:
    from castlink.cli.summary import describe_pairing, series_notes, summarise_series
    from castlink.pipeline.notes import repeat_notes
    from castlink.series.running import name_series

    series = name_series(folder, out, on_pairing=lambda pairing: typer.echo(describe_pairing(pairing)), **settings)
    repeat_notes(series_notes(series))
    typer.echo(summarise_series(series, out))
    if series.failures:
        causes = "".join(f"\n  {name}: {cause}" for name, cause in series.failures.items())
        raise CastlinkError(
            f"these episodes failed; mend them and run the same command again, which does only what is missing:{causes}"
        )
