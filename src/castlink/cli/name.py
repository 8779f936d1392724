"""`castlink name`."""

import typer

app = typer.Typer()
