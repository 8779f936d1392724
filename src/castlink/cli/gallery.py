"""`castlink gallery`."""

from pathlib import Path
from typing import Annotated

import typer

from castlink.cli.options import ModelsOption, PortraitsOption

app = typer.Typer()


@app.command()
def gallery(
    output: Annotated[Path, typer.Option("-o", "--out", metavar="FILE", help="Where to write the gallery.")],
    sources: Annotated[
        list[Path] | None, typer.Argument(metavar="[OUT...]", help="Folders of results or series, or galleries.")
    ] = None,
    portraits: PortraitsOption = None,
    models: ModelsOption = None,
) -> None:
    """Save the faces and voices of results and portraits, for naming other videos with --gallery."""
    from castlink.pipeline.known.collecting import check_gallery_target, collect_gallery

    check_gallery_target(output)
    collected = collect_gallery(sources or [], portraits=portraits, models=models)
    collected.save(output)
    typer.echo(f"Wrote {output}, with {len(collected.people):,} people", err=True)
