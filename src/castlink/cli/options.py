"""Options that mean the same in every command."""

from pathlib import Path
from typing import Annotated

import typer

ModelsOption = Annotated[
    Path | None,
    typer.Option("--models", metavar="DIR", help="Folder of pretrained models [default: $CASTLINK_MODELS]."),
]
CastOption = Annotated[
    Path | None,
    typer.Option("--cast", metavar="FILE", help="Cast list: a name a line, or CSV with aliases and gender."),
]
PortraitsOption = Annotated[
    Path | None,
    typer.Option("--portraits", metavar="DIR", help="Reference pictures, named as in Ada.jpg or Ada/1.jpg."),
]
GalleryOption = Annotated[
    Path | None,
    typer.Option("--gallery", metavar="FILE", help="Known faces and voices: a gallery, or a series' results."),
]
OutOption = Annotated[Path, typer.Option("-o", "--out", metavar="OUT", help="Folder for the result.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]
PersonOption = Annotated[
    str | None, typer.Option("--person", "--name", metavar="NAME", help="Only this person, by name or alias.")
]
ResultsArgument = Annotated[list[Path], typer.Argument(metavar="OUT...", help="Results' folders, or a series' folder.")]
