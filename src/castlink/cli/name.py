"""`castlink name`."""

from pathlib import Path
from typing import Annotated

import typer

from castlink.cli.options import CastOption, ModelsOption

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
    out: Annotated[Path, typer.Option("-o", "--out", metavar="OUT", help="Folder for the result.")],
    video: Annotated[Path | None, typer.Argument(metavar="[VIDEO]", help="A video or a sound file.")] = None,
    script: Annotated[Path | None, typer.Option(metavar="FILE", help="Screenplay or transcript.")] = None,
    subtitles: Annotated[Path | None, typer.Option(metavar="FILE", help="[default: the video's own]")] = None,
    tracks: Annotated[Path | None, typer.Option(metavar="FILE", help="Face tracks from another tracker.")] = None,
    cast: CastOption = None,
    method: Annotated[
        str, typer.Option(metavar="NAME", help="Or random, cour, boj, unidir, unidir-mouths, unicor, unif, bidir.")
    ] = "mixture",
    models: ModelsOption = None,
    start: Annotated[float | None, typer.Option(parser=seconds, metavar="TIME", help="Begin here, as in 1:30.")] = None,
    end: Annotated[float | None, typer.Option(parser=seconds, metavar="TIME", help="Stop here.")] = None,
    subtitle_track: Annotated[str | None, typer.Option(metavar="TRACK", help="Number (from 1) or language.")] = None,
    audio_track: Annotated[str | None, typer.Option(metavar="TRACK", help="Number (from 1) or language.")] = None,
    sync: Annotated[bool, typer.Option(help="Move subtitles that are out of step with the sound.")] = True,
) -> None:
    """Name the faces, lines and mentions of a video."""
    import castlink
    from castlink.cli.summary import summarise

    result = castlink.name(
        video,
        script,
        subtitles,
        tracks=tracks,
        cast=cast,
        out=out,
        method=method,
        models=models,
        start=start,
        end=end,
        subtitle_track=subtitle_track,
        audio_track=audio_track,
        sync=sync,
    )
    print(summarise(result, out))
