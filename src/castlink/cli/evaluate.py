"""`castlink evaluate`."""

import typer

app = typer.Typer()
