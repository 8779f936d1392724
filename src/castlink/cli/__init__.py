"""The command line: parse, call, print. Commands import the library inside their bodies, so `--help` is quick."""

import io
import logging
import sys

import typer

from castlink.cli import bitext, demo, doctor, evaluate, export, find, gallery, name, photos, pose, review, script
from castlink.errors import CastlinkError, explain

BAD_INPUT = 2

app = typer.Typer(
    help="Name the faces, speakers and pronouns of a film from its script and subtitles.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)
for command in (name, photos, demo, script, review, find, export, gallery, evaluate, doctor):
    app.add_typer(command.app)
app.add_typer(pose.app, name="pose")
app.add_typer(bitext.app, name="bitext")


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # A terminal may lack the letters of a name.
    handler = logging.StreamHandler()
    handler.setFormatter(logging.Formatter("castlink: %(message)s"))
    logging.getLogger("castlink").addHandler(handler)
    try:
        app(prog_name="castlink")
    except (CastlinkError, OSError) as error:
        print(f"castlink: {explain(error)}", file=sys.stderr)
        sys.exit(BAD_INPUT)
