"""`castlink demo`."""

import typer

app = typer.Typer()
