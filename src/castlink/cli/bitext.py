"""`castlink bitext`."""

import typer

app = typer.Typer()
