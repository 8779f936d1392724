"""`castlink bitext tokenise`, `align`, `symmetrise` and `lexicon`."""

import logging
import sys
from pathlib import Path
from typing import Annotated

import typer

from castlink.bitext.choices import Decoder, Direction, Heuristic, ModelName
from castlink.cli.bitext.shared import ThreadsOption, bad_options, check_same_length, lexicon_text, pair_line, write
from castlink.errors import CastlinkError, InputError

log = logging.getLogger(__name__)
app = typer.Typer()

SourceArgument = Annotated[
    str, typer.Argument(metavar="FILE", help='Lines of "source ||| target", or the source side; "-" is stdin.')
]
TargetArgument = Annotated[str | None, typer.Argument(metavar="[TARGET]", help="The target side, line by line.")]


@app.command()
def tokenise(file: SourceArgument = "-", target: TargetArgument = None) -> None:
    """Set punctuation apart, and cut Chinese, Japanese or Thai into words. Writes "source ||| target" lines."""
    _check_standard_input(file, target)
    from castlink import bitext
    from castlink.bitext.corpus import read_pairs

    pairs = list(read_pairs(file, target))  # A bad line is refused before any is written.
    write(pair_line(bitext.tokenise(side.decode()) for side in pair) for pair in pairs)


app.command("tokenize", hidden=True)(tokenise)


@app.command()
def align(
    file: SourceArgument = "-",
    target: TargetArgument = None,
    model: Annotated[ModelName | None, typer.Option(help="The model to train [default: agreement].")] = None,
    save: Annotated[Path | None, typer.Option(metavar="DIR", help="Save the trained model here.")] = None,
    load: Annotated[Path | None, typer.Option(metavar="DIR", help="Use a saved model, with no training.")] = None,
    gold: Annotated[
        str | None, typer.Option(metavar="FILE", help="Gold links for the first pairs, to train a supervised model.")
    ] = None,
    direction: Annotated[
        Direction, typer.Option(help="forward gives each target word one link at most; reverse, each source word.")
    ] = "both",
    decode: Annotated[Decoder, typer.Option(help="How links are chosen.")] = "posterior",
    heuristic: Annotated[Heuristic | None, typer.Option(help="Decode each direction, and merge them so.")] = None,
    threshold: Annotated[
        float | None, typer.Option(metavar="P", help="Keep the links whose posterior is over this [default: 0.5].")
    ] = None,
    probabilities: Annotated[bool, typer.Option("--probabilities", help="Write i-j:probability.")] = False,
    iterations: Annotated[int | None, typer.Option(min=1, metavar="N", help="Passes of a published model.")] = None,
    online: Annotated[bool, typer.Option("--online", help="Train a published model by stepwise EM.")] = False,
    threads: ThreadsOption = None,
) -> None:
    """Write a line of i-j links for each pair: source position, then target position, from 0."""
    if load and (model or save or gold or iterations or online):
        raise CastlinkError(
            "--load trains nothing, so it cannot go with --model, --save, --gold, --iterations or --online"
        )
    _check_standard_input(file, target, gold)
    from castlink.bitext import Aligner, Decoding, read_corpus, read_gold
    from castlink.bitext.corpus import name_of
    from castlink.bitext.links import check_gold
    from castlink.bitext.tokens import is_uncut

    with bad_options():
        decoding = Decoding(decode, direction, heuristic, threshold, probabilities)
        aligner = Aligner(model or "agreement", iterations=iterations, online=online, threads=threads)
    if load:
        aligner = Aligner.load(load, threads=threads)
    corpus = read_corpus(file, target)
    true = None
    if gold:
        true = read_gold(gold)
        check_gold(true, corpus, gold)
    if not corpus.n_cells:
        if save:
            raise InputError(name_of(file), "no pair has words on both sides, so there is no model to save")
        write(["\n" * len(corpus)])
        return
    if any(map(is_uncut, corpus.sides)):
        log.warning("%s lacks spaces between its words. Cut it first, with: castlink bitext tokenise", name_of(file))
    if save:
        save.mkdir(parents=True, exist_ok=True)  # Fail before training, not after.
    if not load:
        aligner.fit(corpus, true)
    if save:
        aligner.save(save)
    write(links.text() for links in aligner.align_in_parts(corpus, decoding))


@app.command()
def symmetrise(
    forward: Annotated[str, typer.Argument(metavar="FORWARD")],
    reverse: Annotated[str, typer.Argument(metavar="REVERSE")],
    heuristic: Annotated[Heuristic, typer.Option(help="How to merge.")] = "grow-diag-final-and",
) -> None:
    """Merge two directions' links from any aligner. Both files have the source position first."""
    from castlink import bitext

    one, other = bitext.read_links(forward), bitext.read_links(reverse)
    check_same_length(forward, len(one), reverse, len(other))
    write([bitext.symmetrise(one, other, heuristic).text()])


app.command("symmetrize", hidden=True)(symmetrise)


@app.command()
def lexicon(
    model: Annotated[Path, typer.Argument(metavar="DIR", help="A saved model.")],
    min_probability: Annotated[float, typer.Option(min=0, max=1, metavar="P", help="In either direction.")] = 0.05,
) -> None:
    """Write a saved model's word translations, as tab-separated values."""
    from castlink.bitext import Aligner

    write([lexicon_text(Aligner.load(model).lexicon(min_probability))])


def _check_standard_input(*paths: str | None) -> None:
    if paths.count("-") > 1 or (paths[0] == "-" and sys.stdin.isatty()):
        raise CastlinkError("name a file to read; standard input can stand for one file, from a pipe")
