"""`castlink photos`."""

from pathlib import Path
from typing import Annotated

import typer

from castlink.cli.options import CastOption, GalleryOption, ModelsOption, OutOption, PortraitsOption

app = typer.Typer()


@app.command()
def photos(
    folder: Annotated[Path, typer.Argument(metavar="FOLDER", help="A folder of pictures.")],
    out: OutOption,
    captions: Annotated[
        Path | None, typer.Option(metavar="FILE", help="CSV or JSON of file and caption [default: the pictures' own].")
    ] = None,
    cast: CastOption = None,
    gallery: GalleryOption = None,
    portraits: PortraitsOption = None,
    models: ModelsOption = None,
) -> None:
    """Name the faces in pictures from the names in their captions."""
    from castlink.cli.summary import summarise
    from castlink.photos.running import name_photos

    result = name_photos(folder, captions, cast=cast, gallery=gallery, portraits=portraits, out=out, models=models)
    print(summarise(result, out))
