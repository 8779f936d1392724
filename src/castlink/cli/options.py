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
JsonOption = Annotated[bool, typer.Option("--json", help="Print JSON.")]
