"""`castlink bitext project` and `parse`."""

from pathlib import Path
from typing import Annotated

import typer

from castlink.cli.bitext.shared import ThreadsOption, write
from castlink.errors import CastlinkError

app = typer.Typer()


@app.command()
def project(
    source: Annotated[str, typer.Option(metavar="FILE", help="Parsed sentences, in CoNLL-U.")],
    target: Annotated[str, typer.Option(metavar="FILE", help="Their translations, in CoNLL-U; only words are read.")],
    train: Annotated[
        str | None, typer.Option(metavar="FILE", help='More text to learn links from, as "source ||| target".')
    ] = None,
    links: Annotated[str | None, typer.Option(metavar="FILE", help="Use these links, and align nothing.")] = None,
    direct: Annotated[bool, typer.Option("--direct", help="Only carry the arcs over; learn no parser.")] = False,
    save: Annotated[Path | None, typer.Option(metavar="DIR", help="Save the target language's parser here.")] = None,
    threads: ThreadsOption = None,
) -> None:
    """Carry trees and parts of speech over to translations, and write them as CoNLL-U."""
    if train and links:
        raise CastlinkError("--links aligns nothing, so it cannot go with --train")
    if direct and save:
        raise CastlinkError("--direct learns no parser, so it cannot go with --save")
    from castlink import bitext
    from castlink.bitext.trees.conllu import check_parallel
    from castlink.bitext.trees.linking import read_matrices

    parsed, translations = bitext.read_conllu(source, parsed=True), bitext.read_conllu(target)
    check_parallel(parsed, source, translations, target)
    if save:
        save.mkdir(parents=True, exist_ok=True)  # Fail before training, not after.
    if links:
        matrices = read_matrices(links, parsed, translations)
    else:
        matrices = bitext.link_sentences(parsed, translations, bitext.read_corpus(train) if train else None, threads)
    given = [sentence.tree for sentence in parsed], [sentence.forms for sentence in translations], matrices
    if direct:
        trees = bitext.project_directly(*given)
    else:
        trees, parser = bitext.project_trees(*given)
        if save:
            parser.save(save)
    write(sentence.written(tree) for sentence, tree in zip(translations, trees, strict=True))


@app.command()
def parse(
    file: Annotated[str, typer.Argument(metavar="FILE", help='CoNLL-U, of which only words are read; "-" is stdin.')],
    load: Annotated[Path, typer.Option(metavar="DIR", help="A parser that `project` saved.")],
    plain: Annotated[bool, typer.Option("--plain", help="FILE has a tokenised sentence on each line.")] = False,
) -> None:
    """Tag and parse new sentences, and write them as CoNLL-U."""
    from castlink.bitext.trees.conllu import read_conllu, read_plain
    from castlink.bitext.trees.parser import Parser

    sentences = read_plain(file) if plain else read_conllu(file)
    trees = Parser.load(load).parse([sentence.forms for sentence in sentences])
    write(sentence.written(tree) for sentence, tree in zip(sentences, trees, strict=True))
