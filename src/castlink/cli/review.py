"""`castlink review`."""

import gc
import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer()


@app.command()
def review(
    folder: Annotated[Path, typer.Argument(metavar="OUT", help="A result's folder.")],
    port: Annotated[int, typer.Option(min=0, max=65535, show_default=False, help="[default: any free port]")] = 0,
    browser: Annotated[bool, typer.Option(help="Open the page, when run from a terminal.")] = True,
) -> None:
    """Check and correct a result in the browser. Each correction is saved at once."""
    from castlink.result import load

    folder = folder.parent if folder.is_file() else folder
    load(folder)  # refuses a folder that holds no result, before the solver and the server are imported

    from castlink.server.app import LOOPBACK, create_server, listen
    from castlink.server.desk import Desk

    with listen(port) as listener:
        server = create_server(Desk(folder))
        # Each correction makes a new result, and looking for cycles among the old objects took a tenth of its time.
        gc.freeze()
        gc.set_threshold(100_000)
        address = f"http://{LOOPBACK}:{listener.getsockname()[1]}/"
        typer.echo(f"Reviewing {folder} at {address} (Ctrl+C stops)")
        if browser and sys.stdout.isatty():
            typer.launch(address)
        with suppress(KeyboardInterrupt):
            server.run([listener])
