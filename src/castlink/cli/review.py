"""`castlink review`."""

import typer

app = typer.Typer()
