"""`castlink bitext subtitles`."""

import json
from pathlib import Path
from typing import Annotated

import typer

from castlink.cli.bitext.shared import lexicon_text, pair_line, write
from castlink.cli.options import JsonOption
from castlink.files import write_file

app = typer.Typer()


@app.command()
def subtitles(
    source: Annotated[Path, typer.Argument(metavar="A", help="Subtitles in one language.")],
    target: Annotated[Path, typer.Argument(metavar="B", help="Subtitles of the same video in another.")],
    lexicon: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write word translations, as tab-separated values.")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """Pair two languages' subtitles into sentences, as tokenised "source ||| target" lines."""
    from castlink.bitext import tokenise
    from castlink.pipeline.subtitle_pairs import pair_subtitles

    pairs = pair_subtitles(source, target)
    tokenised = [(tokenise(pair.source), tokenise(pair.target)) for pair in pairs]
    if lexicon:
        from castlink.bitext import Aligner

        write_file(lexicon, lexicon_text(Aligner().fit(tokenised).lexicon()))
    if as_json:
        write([json.dumps([pair._asdict() for pair in pairs], indent=2, ensure_ascii=False) + "\n"])
    else:
        write(map(pair_line, tokenised))
