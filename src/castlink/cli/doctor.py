"""`castlink doctor`."""

import platform
from typing import TYPE_CHECKING, Annotated

import typer

from castlink.cli.options import ModelsOption
from castlink.errors import CastlinkError

if TYPE_CHECKING:
    from castlink.pipeline.inventory import Stock

app = typer.Typer()


@app.command()
def doctor(
    models: ModelsOption = None,
    download: Annotated[bool, typer.Option("--download", help="Fetch the missing models, for work offline.")] = False,
) -> None:
    """Say which models and extras are present, and how to get the rest."""
    from importlib.metadata import version

    from castlink.extras import EXTRAS
    from castlink.hardware import cores, onnx_providers
    from castlink.models import Models

    source = Models.at(models, download=download)

    from castlink.pipeline.inventory import take_stock

    typer.echo(f"castlink {version('castlink')}, Python {platform.python_version()}, {platform.platform()}")
    typer.echo(f"Cores: {cores()}. Networks run on: {', '.join(onnx_providers()).replace('ExecutionProvider', '')}")
    typer.echo(f"\nModels (folder: {source.folder or 'none; give one with --models or CASTLINK_MODELS'})")
    stocks = list(take_stock(source))
    for stock in stocks:
        typer.echo(_describe(stock))
    if not download and not all(stock.path or stock.fault for stock in stocks):
        typer.echo("  A missing model downloads when it is first needed, or now with: castlink doctor --download")
    typer.echo("\nExtras")
    for extra in EXTRAS:
        typer.echo(f"  {'present' if extra.installed else 'missing'}  {extra.name}: {extra.feature}")
    if missing := ",".join(extra.name for extra in EXTRAS if not extra.installed):
        typer.echo(f'  To add them, run in castlink\'s folder: pip install ".[{missing}]"')
    if faults := [stock.fault for stock in stocks if stock.fault]:
        raise CastlinkError("; ".join(faults))


def _describe(stock: "Stock") -> str:
    if stock.path or stock.fault:
        return f"  {'present' if stock.path else 'damaged'}  {stock.job}: {stock.path or stock.files}"
    return (
        f"  missing  {stock.job}: without it, {stock.otherwise}\n"
        f"           It is {stock.source}, and in the folder {stock.files}"
    )
