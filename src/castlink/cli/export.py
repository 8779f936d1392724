"""`castlink export`."""

from pathlib import Path
from typing import Annotated, get_args

import typer

from castlink.cli.options import PersonOption
from castlink.errors import InputError
from castlink.export.choices import Format, TableKind

app = typer.Typer()

FORMAT_OF_SUFFIX: dict[str, Format] = {".txt": "script", **{f".{format}": format for format in get_args(Format)}}


@app.command()
def export(
    folder: Annotated[Path, typer.Argument(metavar="OUT", help="A result's folder.")],
    output: Annotated[Path, typer.Option("-o", "--out", metavar="FILE", help="Where to write; a folder for faces.")],
    format: Annotated[
        Format | None, typer.Option("--format", case_sensitive=False, help="[default: as FILE's name ends]")
    ] = None,
    name: PersonOption = None,
    table: Annotated[TableKind, typer.Option(help="What a CSV file lists.")] = "appearances",
    min_confidence: Annotated[float, typer.Option(min=0, max=1, help="Take less sure names as unknown.")] = 0.0,
    rate: Annotated[float | None, typer.Option(help="Frames a second for otio and edl [default: the video's].")] = None,
    font: Annotated[Path | None, typer.Option(metavar="FILE", help="A font for the names drawn on a video.")] = None,
) -> None:
    """Take a result into other tools: subtitles, tables, ELAN, editors, video, a face data set."""
    from castlink.export import export

    if not (format := format or FORMAT_OF_SUFFIX.get(output.suffix.lower())):
        raise InputError(output, f"choose what to write with --format: {', '.join(get_args(Format))}")
    export(folder, format, output, name=name, table=table, min_confidence=min_confidence, rate=rate, font=font)
    typer.echo(f"Wrote {output}", err=True)
