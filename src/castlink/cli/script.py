"""`castlink script`."""

from collections import Counter, defaultdict
from pathlib import Path
from typing import Annotated

import typer

from castlink.cli.options import CastOption, JsonOption
from castlink.script import Script

JSON_FORMAT = 1
PEOPLE_SHOWN = 30
SCENES_SHOWN = 8

app = typer.Typer()


@app.command()
def script(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A screenplay, transcript or play, in any format.")],
    cast: CastOption = None,
    json: JsonOption = False,
) -> None:
    """Show how a script is read: its scenes and cast, or with --json every element and mention."""
    from castlink.text.scripts import read_script

    read = read_script(file, cast)
    typer.echo(_as_json(read) if json else _summary(read, file))


def _as_json(script: Script) -> bytes:
    import msgspec

    from castlink.pipeline.reading import resolve_script

    cast, mentions = resolve_script(script)
    elements = [msgspec.to_builtins(element) | {"speaker": element.speaker} for element in script.elements]
    return msgspec.json.encode(
        {"format": JSON_FORMAT, "form": script.form, "cast": cast.people, "mentions": mentions, "elements": elements}
    )


def _summary(script: Script, file: Path) -> str:
    speeches = sum(element.type == "speaker" for element in script.elements)
    counts = [
        _count(script.elements[-1].scene + 1, "scene", "scenes"),
        _count(speeches, "speech", "speeches"),
        _count(len(script.cast), "person", "people"),
    ]
    sections = [[f"{file.name}: a {script.form} with {', '.join(counts)}"], _cast_table(script), _first_scenes(script)]
    return "\n\n".join("\n".join(rows) for rows in sections if rows)


def _cast_table(script: Script) -> list[str]:
    speeches: Counter[str] = Counter()
    scenes = defaultdict(set)
    for element in script.elements:
        for name in element.speakers if element.type == "speaker" else ():
            speeches[name] += 1
            scenes[name].add(element.scene)
    shown = script.cast.people[:PEOPLE_SHOWN]
    width = max(len(name) for name in ("Name", *(person.name for person in shown)))
    rows = [f"{'Name':{width}}  Speeches  Scenes  Gender  Also called"] if shown else []
    for person in shown:
        counts = f"{speeches[person.name]:8}  {len(scenes[person.name]):6}"
        rows.append(f"{person.name:{width}}  {counts}  {person.gender or '':6}  {', '.join(person.aliases)}".rstrip())
    return rows + _and_more(len(script.cast) - len(shown))


def _first_scenes(script: Script) -> list[str]:
    headings = [element for element in script.elements if element.type == "heading"]
    rows = [f"{heading.lines[0]:5}  {heading.text[:70]}" for heading in headings[:SCENES_SHOWN]]
    return [" Line  Heading", *rows, *_and_more(len(headings) - len(rows))] if rows else []


def _and_more(count: int) -> list[str]:
    return [f"... and {count} more (--json lists all)"] if count else []


def _count(number: int, one: str, many: str) -> str:
    return f"{number:,} {one if number == 1 else many}"
