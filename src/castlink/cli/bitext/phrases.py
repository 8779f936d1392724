"""`castlink bitext phrases`."""

from typing import Annotated

import typer

from castlink.bitext.choices import MAX_PHRASE_LENGTH
from castlink.cli.bitext.shared import TextArgument, ThreadsOption, check_same_length, write
from castlink.errors import InputError

app = typer.Typer()


@app.command()
def phrases(
    text: TextArgument,
    links: Annotated[
        str | None, typer.Argument(metavar="[LINKS]", help="Any aligner's links [default: align the text].")
    ] = None,
    max_length: Annotated[int, typer.Option(min=1, max=MAX_PHRASE_LENGTH, metavar="N", help="Words in a phrase.")] = 7,
    threads: ThreadsOption = None,
) -> None:
    """Write a scored phrase table in Moses' format."""
    from castlink.bitext import Aligner, extract_phrases, read_corpus, read_links
    from castlink.bitext.corpus import name_of
    from castlink.bitext.links import check_inside

    corpus = read_corpus(text)
    if not corpus.n_cells:
        raise InputError(name_of(text), "no pair has words on both sides")
    if links:
        alignment = read_links(links)
        check_same_length(text, len(corpus), links, len(alignment))
        check_inside(alignment, corpus, links)
    else:
        alignment = Aligner(threads=threads).fit(corpus).align_all(corpus)
    write(extract_phrases(corpus, alignment, max_length).lines(threads))
