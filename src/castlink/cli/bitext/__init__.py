"""`castlink bitext`."""

import typer

from castlink.cli.bitext import aligning, phrases, scoring, subtitles, trees

app = typer.Typer(help="Align the words of parallel text, and put the links to work.", no_args_is_help=True)
for commands in (aligning, scoring, phrases, trees, subtitles):
    app.add_typer(commands.app)
