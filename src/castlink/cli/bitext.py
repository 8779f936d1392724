"""`castlink bitext`."""

import json
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from castlink.bitext.choices import Decoder, Direction, Heuristic, ModelName
from castlink.cli.options import JsonOption
from castlink.errors import CastlinkError, InputError
from castlink.files import replacing

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from castlink.bitext.links import Links

app = typer.Typer(help="Align the words of parallel text.", no_args_is_help=True)

LinksArgument = Annotated[str, typer.Argument(metavar="LINKS", help='A line of i-j links for each pair, or "-".')]
FirstLineOption = Annotated[
    int | None,
    typer.Option(min=1, metavar="N", help="The line of LINKS that the gold file starts at, if it covers only a part."),
]


@app.command()
def align(
    file: Annotated[
        str, typer.Argument(metavar="FILE", help='Lines of "source ||| target", or the source side; "-" is stdin.')
    ] = "-",
    target: Annotated[str | None, typer.Argument(metavar="[TARGET]", help="The target side, line by line.")] = None,
    model: Annotated[ModelName | None, typer.Option(help="The model to train [default: agreement].")] = None,
    save: Annotated[Path | None, typer.Option(metavar="DIR", help="Save the trained model here.")] = None,
    load: Annotated[Path | None, typer.Option(metavar="DIR", help="Use a saved model, with no training.")] = None,
    direction: Annotated[
        Direction, typer.Option(help="forward gives each target word one link at most; reverse, each source word.")
    ] = "both",
    decode: Annotated[Decoder, typer.Option(help="How links are chosen.")] = "posterior",
    heuristic: Annotated[Heuristic | None, typer.Option(help="Decode each direction, and merge them so.")] = None,
    threshold: Annotated[float, typer.Option(metavar="P", help="Keep the links whose posterior is over this.")] = 0.5,
    probabilities: Annotated[bool, typer.Option("--probabilities", help="Write i-j:probability.")] = False,
    iterations: Annotated[int | None, typer.Option(min=1, metavar="N", help="Passes of a published model.")] = None,
    online: Annotated[bool, typer.Option("--online", help="Train a published model by stepwise EM.")] = False,
    threads: Annotated[int | None, typer.Option(min=1, metavar="N", help="[default: all cores]")] = None,
) -> None:
    """Write a line of i-j links for each pair: source position, then target position, from 0."""
    if load and (model or save or iterations or online):
        raise CastlinkError("--load trains nothing, so it cannot go with --model, --save, --iterations or --online")
    if file == target == "-" or (file == "-" and sys.stdin.isatty()):
        raise CastlinkError("name a file to align; standard input can stand for one file, from a pipe")
    from castlink.bitext import Aligner, Decoding, read_corpus
    from castlink.bitext.corpus import name_of

    with _bad_options():
        decoding = Decoding(decode, direction, heuristic, threshold, probabilities)
        aligner = Aligner(model or "agreement", iterations=iterations, online=online, threads=threads)
    if load:
        aligner = Aligner.load(load, threads=threads)
    corpus = read_corpus(file, target)
    if not corpus.n_cells:
        if save:
            raise InputError(name_of(file), "no pair has words on both sides, so there is no model to save")
        _write(["\n" * len(corpus)])
        return
    if save:
        save.mkdir(parents=True, exist_ok=True)  # Fail before training, not after.
    if not load:
        aligner.fit(corpus)
    if save:
        aligner.save(save)
    _write(links.text() for links in aligner.align_in_parts(corpus, decoding))


@app.command()
def symmetrise(
    forward: Annotated[str, typer.Argument(metavar="FORWARD")],
    reverse: Annotated[str, typer.Argument(metavar="REVERSE")],
    heuristic: Annotated[Heuristic, typer.Option(help="How to merge.")] = "grow-diag-final-and",
) -> None:
    """Merge two directions' links from any aligner. Both files have the source position first."""
    from castlink import bitext

    one, other = bitext.read_links(forward), bitext.read_links(reverse)
    _check_same_length(forward, len(one), reverse, len(other))
    _write([bitext.symmetrise(one, other, heuristic).text()])


app.command("symmetrize", hidden=True)(symmetrise)


@app.command()
def lexicon(
    model: Annotated[Path, typer.Argument(metavar="DIR", help="A saved model.")],
    min_probability: Annotated[float, typer.Option(min=0, max=1, metavar="P", help="In either direction.")] = 0.05,
) -> None:
    """Write a saved model's word translations, as tab-separated values."""
    from castlink.bitext.aligner import Aligner, Translation

    rows = Aligner.load(model).lexicon(min_probability)
    _write(["\t".join(Translation._fields) + "\n", *("{}\t{}\t{:.4f}\t{:.4f}\t{:.1f}\n".format(*row) for row in rows)])


@app.command()
def evaluate(
    links: LinksArgument,
    gold: Annotated[str, typer.Argument(metavar="GOLD", help="Sure links as i-j, possible links as i?j.")],
    first_line: FirstLineOption = None,
    text: Annotated[
        str | None, typer.Option(metavar="FILE", help="The text that LINKS aligns, for the rare words' figures.")
    ] = None,
    plot: Annotated[Path | None, typer.Option(metavar="IMAGE", help="Draw precision against recall.")] = None,
    as_json: JsonOption = False,
) -> None:
    """Score links against gold links. Links with probabilities are also scored at each threshold."""
    from castlink.bitext import read_corpus, read_gold, read_links
    from castlink.bitext.links import check_inside
    from castlink.evaluate import alignment

    predicted, true = read_links(links), read_gold(gold)
    first = _gold_start(links, predicted, gold, len(true), first_line)
    subsets = {"all": (predicted.part(first, first + len(true)), true)}
    if text:
        corpus = read_corpus(text)
        _check_same_length(text, len(corpus), links, len(predicted))
        check_inside(predicted, corpus, links)
        check_inside(true.possible, corpus.part(first, first + len(true)), gold)
        subsets["rare"] = alignment.rare_only(*subsets["all"], corpus, first)
    scores = {name: alignment.score(*subset) for name, subset in subsets.items()}
    weighted = predicted.probabilities is not None
    curves = {name: alignment.curve(*subset) for name, subset in subsets.items()} if weighted else {}

    if plot:
        from castlink.evaluate.alignment_plots import plot_curves

        panels = {f"{name.title()} words": {Path(links).name: curves.get(name, {0: scores[name]})} for name in scores}
        _save(plot_curves(panels), plot)
    rows = [{"words": name, "threshold": None} | score.figures() for name, score in scores.items()]
    rows += [{"words": name, "threshold": p} | s.figures() for name, curve in curves.items() for p, s in curve.items()]
    if as_json:
        print(json.dumps(rows, indent=2))
        return
    print("words  threshold     AER  precision  recall    links")
    for row in rows:
        line = "{words:5}  {shown:>9}  {aer:6.2%}  {precision:9.2%}  {recall:6.2%}  {links:7}"
        print(line.format(shown=row["threshold"] or "", **row))


@app.command()
def plot(
    text: Annotated[str, typer.Argument(metavar="FILE", help='Lines of "source ||| target".')],
    links: LinksArgument,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="IMAGE", help="PNG, SVG or PDF.")],
    line: Annotated[int, typer.Option(min=1, metavar="N", help="The pair to draw.")] = 1,
    gold: Annotated[str | None, typer.Option(metavar="FILE", help="Gold links to shade.")] = None,
    first_line: FirstLineOption = None,
) -> None:
    """Draw one pair's links, with their probabilities if they have any, over its gold links."""
    from castlink.bitext import read_corpus, read_gold, read_links
    from castlink.bitext.links import check_inside
    from castlink.evaluate.alignment_plots import plot_pair

    corpus, predicted = read_corpus(text), read_links(links)
    _check_same_length(text, len(corpus), links, len(predicted))
    if line > len(corpus) or not (pair := corpus.part(line - 1, line)).n_cells:
        raise InputError(text, "there is no pair to draw here", line)
    shown, true = predicted.part(line - 1, line), None
    check_inside(shown, pair, links, line)
    if gold:
        all_true = read_gold(gold)
        gold_line = line - _gold_start(links, predicted, gold, len(all_true), first_line)
        if not 1 <= gold_line <= len(all_true):
            raise InputError(gold, f"it has no links for line {line} of {text}")
        true = all_true.part(gold_line - 1, gold_line)
        check_inside(true.possible, pair, gold, gold_line)
    source, target = ([side.words[token] for token in side.tokens] for side in pair.sides)
    _save(plot_pair(source, target, shown, true), output)


def _check_same_length(one: str, n_lines: int, other: str, n_other_lines: int) -> None:
    from castlink.bitext.corpus import unequal_lengths

    if n_lines != n_other_lines:
        longer, shorter = (one, other) if n_lines > n_other_lines else (other, one)
        raise unequal_lengths(longer, shorter, min(n_lines, n_other_lines))


def _gold_start(path: str, links: "Links", gold: str, n_gold: int, first_line: int | None) -> int:
    """The pair that the gold file starts at, from 0."""
    if first_line is None and len(links) > n_gold:
        cause = f"it has {n_gold:,} lines, and {path} has {len(links):,}; say with --first-line where it starts"
        raise InputError(gold, cause)
    first = (first_line or 1) - 1
    if first + n_gold > len(links):
        raise InputError(gold, f"{path} has no line for this one", max(len(links) - first, 0) + 1)
    return first


@contextmanager
def _bad_options() -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise CastlinkError(str(error)) from error


def _save(figure: "Figure", path: Path) -> None:
    with _bad_options(), replacing(path) as scratch:
        figure.savefig(scratch, format=path.suffix[1:] or "png", dpi=110)


def _write(pieces: Iterable[str]) -> None:
    """As bytes, so that other tools get UTF-8 and plain line ends on every system."""
    for piece in pieces:
        sys.stdout.buffer.write(piece.encode())
    sys.stdout.buffer.flush()
