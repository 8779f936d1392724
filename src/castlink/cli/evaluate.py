"""`castlink evaluate`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from castlink.cli.options import JsonOption

app = typer.Typer()


@app.command()
def evaluate(
    out: Annotated[Path, typer.Argument(metavar="OUT", help="A result's folder.")],
    gold: Annotated[
        list[Path], typer.Argument(metavar="GOLD...", help="CSV files of labels, or folders of gold*.csv.")
    ],
    aliases: Annotated[Path | None, typer.Option(metavar="FILE", help="CSV of name,in_script.")] = None,
    plots: Annotated[Path | None, typer.Option(metavar="DIR", help="Draw curves and confusion matrices here.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Score a result against gold labels."""
    from castlink.evaluate import report
    from castlink.result import load

    figures = report.evaluate(load(out), gold, aliases=aliases, plots=plots)
    lines = (f"{kind:9} {name:20} {value:7.1%}" for kind, values in figures.items() for name, value in values.items())
    print(json.dumps(figures, indent=2) if as_json else "\n".join(lines))
