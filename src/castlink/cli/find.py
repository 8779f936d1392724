"""`castlink find`, `castlink actions` and `castlink dictionary`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from castlink.cli.options import JsonOption, ModelsOption, PersonOption, ResultsArgument

if TYPE_CHECKING:
    from castlink.actions import Action

app = typer.Typer()

TABLE_ROWS = 20
MinConfidence = Annotated[float, typer.Option(min=0, max=1, help="Leave out what is less sure.")]


# A query may begin with a dash, so there are no short options and unknown ones are words.
@app.command(context_settings={"ignore_unknown_options": True})
def find(
    query: Annotated[str, typer.Argument(metavar="QUERY", help='"walks", "Kate grabs", "opens door", or "" for all.')],
    results: ResultsArgument,
    as_json: JsonOption = False,
    person: PersonOption = None,
    location: Annotated[str | None, typer.Option(metavar="WORDS", help="Where.")] = None,
    thing: Annotated[str | None, typer.Option("--object", metavar="WORDS", help="With or to what.")] = None,
    says: Annotated[str | None, typer.Option(metavar="WORDS", help="A phrase spoken around it.")] = None,
    min_confidence: MinConfidence = 0.0,
    limit: Annotated[int | None, typer.Option(min=1, help=f"[default: {TABLE_ROWS}, or all with --json]")] = None,
    clips: Annotated[Path | None, typer.Option(metavar="DIR", help="Write each hit as a clip.")] = None,
    reel: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the hits as one video.")] = None,
) -> None:
    """Find actions by what the script says."""
    import msgspec

    from castlink import actions

    limit = limit or (None if as_json else TABLE_ROWS)
    found = actions.find(
        query,
        results,
        person=person,
        location=location,
        object=thing,
        says=says,
        min_confidence=min_confidence,
        limit=limit and limit + 1,
    )
    hits = found[:limit]
    if hits and clips:
        actions.write_clips(hits, clips)
        typer.echo(f"Wrote {clips}", err=True)
    if hits and reel:
        actions.write_reel(hits, reel)
        typer.echo(f"Wrote {reel}", err=True)
    if as_json:
        typer.echo(msgspec.json.encode(hits))
    elif hits:
        typer.echo(_table(hits))
    if not hits:
        typer.echo(_no_hits(*actions.suggest(f"{query} {person or ''}", results)), err=as_json)
    elif len(found) > len(hits):
        typer.echo(f"These are the best {len(hits)}; --limit gives more.", err=True)


@app.command()
def actions(
    results: ResultsArgument,
    objects: Annotated[
        bool | None, typer.Option(help='Find the objects too [default: if the "objects" extra is installed].')
    ] = None,
    models: ModelsOption = None,
) -> None:
    """Look at the pictures again, to sharpen the actions' windows, locations and objects."""
    from castlink.actions import result_folders
    from castlink.pipeline.watching import watch

    for folder in result_folders(results):
        seen = watch(folder, objects=objects, models=models)
        boxes = sum(sighting.box is not None for sighting in seen)
        typer.echo(f"{folder}: {len(seen)} windows sharpened, {boxes} of them by an object", err=True)


@app.command()
def dictionary(
    results: ResultsArgument,
    output: Annotated[Path, typer.Option("-o", "--out", metavar="DIR", help="A new or empty folder.")],
    per_verb: Annotated[int, typer.Option(min=1, help="The most examples of one verb.")] = 10,
    min_confidence: MinConfidence = 0.5,
    clips: Annotated[bool, typer.Option(help="Cut the clips, where a result has a video.")] = True,
) -> None:
    """Write the action dictionary: a page of verbs with their clips, which is also a labelled data set."""
    from castlink.web.dictionary import write_dictionary

    entries = write_dictionary(results, output, per_verb=per_verb, min_confidence=min_confidence, clips=clips)
    examples = sum(map(len, entries.values()))
    typer.echo(f"Wrote {examples} examples of {len(entries)} verbs. Open {output / 'index.html'}", err=True)


def _no_hits(verbs: Sequence[str], names: Sequence[str]) -> str:
    if not verbs:
        return "No hits: there are no actions to search. They come from the descriptions of an English --script."
    return f"No hits.\nNearest verbs: {', '.join(verbs)}\nNearest names: {', '.join(names) or 'none'}"


def _table(hits: "Sequence[Action]") -> str:
    import shutil

    from castlink.appearances import clock

    sources = {hit.source: Path(hit.source).name for hit in hits}
    if len(set(sources.values())) < len(sources):
        sources = {source: source for source in sources}
    rows = [("Result", "Time", "Lasts", "Sure", "Action", "Location", "Script")]
    for hit in hits:
        when = clock(hit.start), f"{hit.span.duration:.1f} s", f"{hit.confidence:.0%}"
        told = hit.text or f"(seen by {hit.origin})"
        rows.append((sources[hit.source], *when, hit.label, (hit.location or "")[:28], told))
    first = 0 if len(sources) > 1 else 1
    shown = [column for column in range(first, len(rows[0])) if any(row[column] for row in rows[1:])]
    widths = {column: max(len(row[column]) for row in rows) for column in shown}
    widths[shown[-1]] = max(shutil.get_terminal_size((160, 0)).columns - sum(widths[c] + 2 for c in shown[:-1]), 30)
    lines = ("  ".join(row[column][: widths[column]].ljust(widths[column]) for column in shown) for row in rows)
    # A script may hold a terminal's control codes.
    return "\n".join("".join(c if c.isprintable() else " " for c in line).rstrip() for line in lines)
