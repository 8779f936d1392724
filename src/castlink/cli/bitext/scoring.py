"""`castlink bitext evaluate` and `plot`."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from castlink.cli.bitext.shared import LinksArgument, TextArgument, bad_options, check_same_length
from castlink.cli.options import JsonOption
from castlink.errors import InputError
from castlink.files import replacing

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from castlink.bitext.links import Links

app = typer.Typer()

FirstLineOption = Annotated[
    int | None,
    typer.Option(min=1, metavar="N", help="The line of LINKS that the gold file starts at, if it covers only a part."),
]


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
        check_same_length(text, len(corpus), links, len(predicted))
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
    rows: list[dict] = [{"words": name, "threshold": None} | score.figures() for name, score in scores.items()]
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
    text: TextArgument,
    links: LinksArgument,
    output: Annotated[Path, typer.Option("-o", "--out", metavar="IMAGE", help="PNG, SVG or PDF.")],
    line: Annotated[int, typer.Option(min=1, metavar="N", help="The pair to draw.")] = 1,
    gold: Annotated[str | None, typer.Option(metavar="FILE", help="Gold links to shade.")] = None,
    first_line: FirstLineOption = None,
) -> None:
    """Draw one pair's links, with their probabilities if they have any, over its gold links."""
    from castlink.bitext import read_corpus, read_gold, read_links
    from castlink.bitext.links import check_inside
    from castlink.evaluate.alignment_plots import plot_pair

    corpus, predicted = read_corpus(text), read_links(links)
    check_same_length(text, len(corpus), links, len(predicted))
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


def _gold_start(path: str, links: "Links", gold: str, n_gold: int, first_line: int | None) -> int:
    """The pair that the gold file starts at, from 0."""
    if first_line is None and len(links) > n_gold:
        cause = f"it has {n_gold:,} lines, and {path} has {len(links):,}; say with --first-line where it starts"
        raise InputError(gold, cause)
    first = (first_line or 1) - 1
    if first + n_gold > len(links):
        raise InputError(gold, f"{path} has no line for this one", max(len(links) - first, 0) + 1)
    return first


def _save(figure: "Figure", path: Path) -> None:
    with bad_options(), replacing(path) as scratch:
        figure.savefig(scratch, format=path.suffix[1:] or "png", dpi=110)
