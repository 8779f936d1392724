"""`castlink export`."""

import typer

app = typer.Typer()
