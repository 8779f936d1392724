"""`castlink script`."""

import typer

app = typer.Typer()
